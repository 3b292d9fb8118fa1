//! A part of a team's rule that cannot match is remarked on, and a sound one is not.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, change, plan, repository, rule};

fn instance() -> Value {
    let values = json!({
        "instance_type": "t3.small", "subnet_id": "subnet-1", "key_name": null, "monitoring": false,
        "root_block_device": [{"volume_size": 8, "iops": null}], "ebs_block_device": [],
        "tags": {"Env": "prod"}, "user_data": "{\"Steps\": [{\"Run\": \"make\"}]}",
    });
    change("aws_instance.web", json!({"actions": ["create"], "before": null, "after": values}))
}

fn notices(folder: &Folder, inputs: &str) -> String {
    let report = folder.run(&format!("check {inputs} --format json")).json();
    report.get("notices").map(Value::to_string).unwrap_or_default()
}

#[test]
fn what_cannot_match_is_named_with_its_line() {
    let typed = |rest| format!("when.type = 'aws_instance'\nwhen.{rest}");
    for (body, remark) in [
        (typed("after.instance_tpye = 'x'"), "did you mean `instance_type`?"),
        (typed("after.subnet_ids = 'x'"), "did you mean `subnet_id`?"),
        (typed("after.flavour = 'x'"), "its type has no `flavour`"),
        (typed("after.'root_block_device.size' = 8"), "its type has no `size`"),
        (typed("after.'root_block_device.0.volume_size' = 8"), "takes no index"),
        (typed("after.'instance_type.family' = 't3'"), "holds no JSON"),
        (typed("forced_by = 'subnet_di'"), "did you mean `subnet_id`?"),
        ("when.after.InstanceType = 'x'".into(), "did you mean `instance_type`?"),
        ("when.after.'root_block_device[0].iops' = 1".into(), "no index or wildcard"),
        ("when.after.'user_data.steps.Run' = 'make'".into(), "`steps` only in another case"),
        ("when.tags.env = 'prod'".into(), "only in another case"),
        ("when.type = 'aws_instnace'".into(), "did you mean `aws_instance`?"),
        ("when.type = 'aws_instance.web'".into(), "one type's name"),
        ("when.address = 'aws_instance'".into(), "no resource's or module's address"),
        ("when.address = 'aws_instance.Web'".into(), "differs in case from aws_instance.web"),
        ("when.address = 'aws_instnace.*'".into(), "did you mean `aws_instance`?"),
        ("when.plan = 'Plan.json'".into(), "differs in case from plan.json"),
        ("when.plan = '.'".into(), "names no folder"),
        ("when = { action = 'create', before.a = 1 }".into(), "has no old values"),
        ("when = { action = 'delete', after.a = 1 }".into(), "has no planned values"),
        ("when = { action = 'update', forced_by = 'a' }".into(), "only a `replace` is forced"),
        ("when.action = 'update'\nunless.action = 'move'".into(), "does nothing else"),
        ("when = {}\nunless.tags = {}".into(), "it is empty, and exempts nothing"),
    ] {
        let notices =
            notices(&Folder::with_plan([instance()]).with_policy(&rule(&body)), "plan.json");
        assert_has(&notices, "the rule ours (policy line 2), at ");
        assert_has(&notices, remark);
    }
}

#[test]
fn a_sound_rule_that_this_plan_does_not_meet_gets_no_remark() {
    for body in [
        "when.after.subnet_ids = 'x'",
        "when = { type = 'aws_*', after.storage_encrypted = false }",
        "when = { type = ['aws_instance', 'aws_db_instance'], after.engine = 'mysql' }",
        "when = { type = 'aws_db_instance', after.engine = 'mysql' }",
        "when = { type = 'aws_instance', after.key_name = 'x', after.'tags.team' = 'x' }",
        "when = { type = 'aws_instance', after.'ebs_block_device.iops' = 1 }",
        "when = { type = 'aws_instance', after.'user_data.Steps.Shell' = 'sh' }",
        "when = { type = 'aws_instance', forced_by = ['root_block_device[0].*', 'subnet_*'] }",
        "when = { type = ['acme_ledger', 'aws_alb', 'google_sql_*'], tags.owner = '*' }",
        "when.address = ['module.db', 'module.*', '*aws_db_instance.*', 'aws_vpc.main[0]', 'data.aws_ami.x']",
        "when.plan = 'envs/prod'",
        "when = {}\nunless.type = 'aws_iam_policy_document'",
    ] {
        let folder = Folder::with_plan([instance()]).with_policy(&rule(body));
        assert_eq!(notices(&folder, "plan.json"), "", "{body}");
    }
}

#[test]
fn one_plan_that_has_the_attribute_clears_it_for_the_run() {
    let mut newer = instance();
    newer["change"]["after"]["force_destroy"] = Value::Null;
    let policy = rule("when = { type = 'aws_instance', after.force_destroy = true }");
    let folder =
        Folder::with_plan([instance()]).with("newer.json", plan([newer])).with_policy(&policy);
    assert_has(&notices(&folder, "plan.json"), "force_destroy");
    assert_eq!(notices(&folder, "plan.json newer.json"), "");
    assert_eq!(notices(&folder, "newer.json plan.json"), "");
}

#[test]
fn the_example_policy_gets_no_remark_on_its_rules_from_any_recorded_plan() {
    let example = std::fs::read_to_string(repository().join("examples/planlens.toml")).unwrap();
    let request = json!({"policy": example}).to_string();
    let options = planlens_core::Request::from_json(request.as_bytes()).unwrap().options;
    let cases =
        std::fs::read_dir(crate::support::case("")).unwrap().map(|case| case.unwrap().path());
    let files = cases.flat_map(|case| ["plan.json", "plan.txt"].map(|file| case.join(file)));
    let files = Vec::from_iter(files.filter(|file| file.is_file()));
    assert!(files.len() > 100);
    for file in files {
        let report = planlens_core::check(&std::fs::read(&file).unwrap(), &options).unwrap();
        assert!(
            !report.notices.iter().any(|it| it.starts_with("the rule")),
            "{file:?}: {:?}",
            report.notices
        );
    }
}
