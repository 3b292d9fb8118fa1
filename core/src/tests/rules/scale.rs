//! A hazard is found however many objects stand around it. Where a search has to stop, the plan
//! is blocked.

use crate::report::{CaveatCode, Verdict};
use serde_json::{Value, json};

use super::written::{
    Change, QUIET, alarms, create, delete, keep, only, read, replace, report, report_under, update,
};

const MANY: usize = 600;

fn many(change: impl Fn(usize) -> Change, last: impl IntoIterator<Item = Change>) -> Vec<Change> {
    (0..MANY).map(change).chain(last).collect()
}

fn subnet(range: &str) -> Value {
    json!({"vpc_id": "vpc-1", "cidr_block": range})
}

fn range(n: usize) -> String {
    format!("10.{}.{}.0/24", n / 256, n % 256)
}

fn in_region(n: usize, mut values: Value) -> Value {
    values["region"] = format!("region-{n}").into();
    values
}

#[test]
fn an_overlap_is_found_among_many_subnets() {
    let existing = |n| keep(&format!("aws_subnet.old[{n}]"), subnet(&range(n)));
    let with = |range| many(existing, [create("aws_subnet.new", subnet(range))]);
    for (range, rival) in [("10.2.87.0/24", 599), ("10.2.87.128/25", 599), ("10.2.86.0/23", 598)] {
        assert_eq!(only("name-clash", &with(range)).related, [format!("aws_subnet.old[{rival}]")]);
    }
    assert_eq!(alarms(&with("10.2.88.0/24")), QUIET);
}

#[test]
fn thousands_of_separate_subnets_are_all_compared() {
    let plan: Vec<_> =
        (0..3000).map(|n| create(&format!("aws_subnet.new[{n}]"), subnet(&range(n)))).collect();
    assert_eq!(report(&plan).verdict, Verdict::Pass);
}

#[test]
fn ipv6_ranges_overlap_too() {
    let beside = |range| {
        let old = keep("aws_subnet.old", subnet("2001:db8:0:100::/56"));
        alarms(&[old, create("aws_subnet.new", subnet(range))])
    };
    assert_eq!(beside("2001:DB8:0:1ff::/64"), ["error name-clash aws_subnet.new"]);
    assert_eq!(beside("2001:db8:0:200::/64"), QUIET);
}

#[test]
fn a_shared_element_is_found_at_the_end_of_long_lists() {
    let rule = |ranges: std::ops::Range<usize>| {
        json!({"security_group_id": "sg-1", "type": "ingress", "protocol": "tcp",
            "cidr_blocks": Vec::from_iter(ranges.map(range))})
    };
    let old = keep("aws_security_group_rule.old", rule(0..MANY));
    let new = create("aws_security_group_rule.new", rule(MANY - 1..2 * MANY));
    assert!(only("name-clash", &[old.clone(), new]).message.contains("10.2.87.0/24"));
    let edits = rule(MANY - 1..2 * MANY);
    let widened = update("aws_security_group_rule.new", rule(MANY..2 * MANY), edits);
    assert_eq!(alarms(&[old, widened]), ["error name-clash aws_security_group_rule.new"]);
}

#[test]
fn a_name_is_compared_in_every_place() {
    let named = |n| in_region(n, json!({"name": "app"}));
    let existing = |n| keep(&format!("aws_lb_target_group.old[{n}]"), named(n));
    let with = |n| many(existing, [create("aws_lb_target_group.new", named(n))]);
    assert_eq!(only("name-clash", &with(599)).related, ["aws_lb_target_group.old[599]"]);
    assert_eq!(alarms(&with(MANY)), QUIET);
}

#[test]
fn a_reserved_name_is_found_among_many_claims() {
    let secret = |n| in_region(n, json!({"name": "api", "recovery_window_in_days": 30}));
    let new = |n| create(&format!("aws_secretsmanager_secret.new[{n}]"), secret(n));
    let plan = many(new, [delete("aws_secretsmanager_secret.old", secret(599))]);
    assert_eq!(only("name-reserved", &plan).address, "aws_secretsmanager_secret.new[599]");
}

fn group(n: usize, region: usize) -> Change {
    let values = in_region(region, json!({"launch_configuration": "agent"}));
    keep(&format!("aws_autoscaling_group.x[{n}]"), values)
}

fn agent(n: usize, region: usize) -> Change {
    let values = in_region(region, json!({"name": "agent"}));
    delete(&format!("aws_launch_configuration.x[{n}]"), values)
}

#[test]
fn a_holder_is_found_among_many_namesakes() {
    let plan = many(|n| group(n, n), [agent(0, 599)]);
    assert_eq!(only("in-use-delete", &plan).related, ["aws_autoscaling_group.x[599]"]);
    let plan = many(|n| group(n, 0), [agent(0, 0)]);
    assert_eq!(only("in-use-delete", &plan).related.len(), MANY);
}

#[test]
fn a_search_that_has_to_stop_blocks_until_it_is_waived() {
    let plan: Vec<_> = (0..1000).flat_map(|n| [group(n, 0), agent(n, 0)]).collect();
    let limit = |policy: &str| {
        let report = report_under(&format!("severity.in-use-delete = 'note'\n{policy}"), &plan);
        let caveat = report.caveats.iter().find(|it| it.code == CaveatCode::LimitReached).unwrap();
        assert!(caveat.message.contains("aws_launch_configuration.x["), "{}", caveat.message);
        report.verdict
    };
    assert_eq!(limit(""), Verdict::Blocked);
    assert_eq!(limit("[[waiver]]\nrule = 'limit-reached'\nreason = 'known'"), Verdict::Pass);
}

#[test]
fn a_rename_is_found_however_many_ways_a_type_is_written() {
    let values = |n| json!({format!("setting_{n}"): "on"});
    let renamed = (0..MANY).map(|n| create(&format!("acme_thing.new[{n}]"), values(n)));
    let finding = only(
        "missing-move",
        &many(|n| delete(&format!("acme_thing.old[{n}]"), values(n)), renamed),
    );
    assert_eq!(finding.instances.len(), MANY - 1);
}

#[test]
fn a_rename_is_found_among_many_look_alikes() {
    let new = |n| create(&format!("acme_thing.new[{n}]"), json!({"name": "app"})).through("aws.us");
    let local = create("acme_thing.zz", json!({"name": "app"}));
    let old = delete("acme_thing.old", json!({"name": "app", "region": "eu-west-1"}));
    let plan = many(new, [local, old]);
    assert_eq!(only("missing-move", &plan).related, ["acme_thing.zz"]);
}

#[test]
fn a_deferred_read_is_followed_along_a_long_chain() {
    let waiting = read("data.acme_zone.z0", "read_because_dependency_pending");
    let chain = (1..40).map(|n| {
        read(&format!("data.acme_zone.z{n}"), "read_because_config_unknown")
            .referring("parent", &format!("data.acme_zone.z{}.id", n - 1))
    });
    let host = replace("acme_host.x", json!({"zone": "a"}), json!({"zone": "?"}))
        .referring("zone", "data.acme_zone.z39.id");
    let finding = only("unknown-replace", &Vec::from_iter(chain.chain([waiting, host])));
    assert!(finding.fix.unwrap().summary.contains("data.acme_zone.z0"));
}

#[test]
fn a_deferred_read_is_found_behind_more_causes_than_are_listed() {
    let names = Vec::from_iter((0..30).map(|n| format!("zone_{n:02}")));
    let all = |value: &str| names.iter().map(|name| (name.clone(), json!(value))).collect();
    let host = replace("acme_host.x", Value::Object(all("a")), Value::Object(all("?")))
        .referring("zone_29", "data.acme_zone.z.id");
    let plan = [read("data.acme_zone.z", "read_because_dependency_pending"), host];
    assert_eq!(only("unknown-replace", &plan).related, ["data.acme_zone.z"]);
}

#[test]
fn the_forcing_field_is_found_among_many_changed_elements() {
    let rules = |size| {
        let rule = |n| json!({"port": n, "zone": "a", "size": size});
        json!({"rule": Vec::from_iter((0..80).map(rule))})
    };
    let forced_by =
        report(&[replace("acme_wall.x", rules(1), rules(2))]).changes.remove(0).forced_by;
    assert_eq!(forced_by, Vec::from_iter((0..80).map(|n| format!("rule[{n}].size"))));
}
