//! Names that clash or stay reserved, and those that only look so.

use serde_json::{Value, json};

use super::written::*;

fn group(edits: Value) -> Change {
    let values = json!({"id": "sg-1", "name": "web", "vpc_id": "vpc-1", "description": "old"});
    replace("aws_security_group.web", values, edits).created_first()
}

#[test]
fn a_scope_that_is_merely_computed_again_still_clashes() {
    let change = group(json!({"description": "new"})).planning(json!({"vpc_id": "?"}));
    assert_eq!(
        code(&only("name-clash", &[change])),
        "- name        = \"web\"\n+ name_prefix = \"web-\""
    );
}

#[test]
fn another_name_or_scope_is_safe() {
    for edits in [
        json!({"name": "web-2"}),
        json!({"name": "?"}),
        json!({"vpc_id": "vpc-2"}),
        json!({"vpc_id": "?"}),
    ] {
        assert_eq!(alarms(&[group(edits.clone())]), QUIET, "{edits}");
    }
}

#[test]
fn labels_and_versioned_names_do_not_clash() {
    let instance =
        replace("aws_instance.web", json!({"tags": {"Name": "web"}}), json!({"ami": "ami-2"}));
    let task =
        replace("aws_ecs_task_definition.web", json!({"family": "web"}), json!({"cpu": "512"}));
    assert_eq!(alarms(&[instance.created_first(), task.created_first()]), QUIET);
}

#[test]
fn a_prefix_is_cut_to_what_the_provider_takes() {
    let change =
        replace("aws_alb_target_group.app", json!({"name": "checkout"}), json!({"port": 81}));
    assert!(code(&only("name-clash", &[change.created_first()])).ends_with("\"check-\""));
}

#[test]
fn a_name_with_underscores_gets_the_prefix_that_the_fix_writes() {
    let change = replace("aws_iam_role.app", json!({"name": "my_app"}), json!({"path": "/a/"}));
    assert!(code(&only("name-clash", &[change.created_first()])).ends_with("\"my_app_\""));
}

#[test]
fn two_resources_clash_only_in_one_region() {
    let function = |address| create(address, json!({"function_name": "job"}));
    let [first, second] =
        ["module.a.aws_lambda_function.job", "module.b.aws_lambda_function.job"].map(function);
    assert_eq!(
        alarms(&[first.clone(), second.clone()]),
        ["error name-clash module.b.aws_lambda_function.job"]
    );
    assert_eq!(alarms(&[first, second.through("aws.us")]), QUIET);
}

#[test]
fn subnets_clash_where_their_ranges_meet() {
    let subnet = |range| json!({"vpc_id": "vpc-1", "cidr_block": range});
    let plan = |range| {
        alarms(&[
            keep("aws_subnet.a", subnet("10.0.0.0/23")),
            create("aws_subnet.b", subnet(range)),
        ])
    };
    assert_eq!(plan("10.0.1.0/24"), ["error name-clash aws_subnet.b"]);
    assert_eq!(plan("10.0.2.0/24"), QUIET);
}

#[test]
fn firewall_rules_clash_on_an_equal_source_only() {
    let rule = |sources| json!({"security_group_id": "sg-1", "type": "ingress", "protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": sources});
    let old = keep("aws_security_group_rule.a", rule(json!(["10.0.0.0/8"])));
    let plan = |sources| alarms(&[old.clone(), create("aws_security_group_rule.b", rule(sources))]);
    assert_eq!(
        plan(json!(["1.1.1.1/32", "10.0.0.0/8"])),
        ["error name-clash aws_security_group_rule.b"]
    );
    assert_eq!(plan(json!(["10.1.0.0/16"])), QUIET);
}

#[test]
fn a_slot_that_is_given_up_in_no_fixed_order_may_clash() {
    let rule = |name, old, new| {
        update(
            &format!("aws_lb_listener_rule.{name}"),
            json!({"listener_arn": "arn:l", "priority": old}),
            json!({"priority": new}),
        )
    };
    assert_eq!(
        alarms(&[rule("a", 10, 20), rule("b", 20, 30)]),
        ["warning name-clash aws_lb_listener_rule.a"]
    );
}

#[test]
fn a_name_is_reserved_only_if_it_is_wanted_again() {
    let secret = json!({"name": "api", "recovery_window_in_days": 30});
    let is_refused =
        |plan: &[Change]| alarms(plan).iter().any(|line| line.contains("name-reserved"));
    let old = delete("aws_secretsmanager_secret.old", secret.clone());
    assert!(is_refused(&[old.clone(), create("aws_secretsmanager_secret.new", secret.clone())]));
    assert!(!is_refused(&[old]));
    assert!(!is_refused(&[replace(
        "aws_secretsmanager_secret.api",
        secret,
        json!({"name": "api-2"})
    )]));
}

#[test]
fn a_bucket_that_stays_in_its_region_frees_its_name() {
    let bucket = json!({"bucket": "logs", "region": "eu-west-1", "force_destroy": true});
    let change = replace("aws_s3_bucket.logs", bucket, json!({"object_lock_enabled": true}))
        .planning(json!({"region": "?"}));
    assert_eq!(alarms(&[change]), ["error data-loss aws_s3_bucket.logs"]);
}

#[test]
fn a_namesake_in_another_region_does_not_hide_a_reserved_name() {
    let secret = |note| json!({"name": "api", "recovery_window_in_days": 30, "description": note});
    let arn = "arn:aws:secretsmanager:eu-west-1:123456789012:secret:api";
    let old = delete(
        "aws_secretsmanager_secret.old",
        json!({"name": "api", "recovery_window_in_days": 30, "arn": arn}),
    );
    for (here, abroad) in [("a", "b"), ("b", "a")] {
        let [here, abroad] = [here, abroad].map(|name| format!("aws_secretsmanager_secret.{name}"));
        let plan = [
            old.clone(),
            create(&here, secret("here")),
            create(&abroad, secret("abroad")).through("aws.us"),
        ];
        assert_eq!(only("name-reserved", &plan).address, here);
    }
}
