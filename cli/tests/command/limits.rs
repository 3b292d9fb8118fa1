//! Source and plans past their limits.

use planlens_core::limits::{MAX_RESOURCES, MAX_SOURCE_TOKENS};

use crate::support::Folder;

#[test]
fn source_past_the_limit_is_refused_before_it_is_parsed() {
    let half = format!("# {}\n", ",".repeat(MAX_SOURCE_TOKENS / 2));
    let folder = Folder::with_plan([]).with("root/a.tf", &half);
    assert_eq!(folder.run("check plan.json --source root").code, 0);
    let folder = folder.with("root/b.tf", &half);
    folder.run("check plan.json --source root").assert_refused("more than 5 million words");
}

#[test]
fn a_plan_of_too_many_resources_is_refused() {
    let change = |n| format!(r#"{{"address":"a_b.c[{n}]","change":{{"actions":["no-op"]}}}}"#);
    let changes = Vec::from_iter((0..=MAX_RESOURCES).map(change)).join(",");
    let plan = format!(r#"{{"format_version":"1.2","resource_changes":[{changes}]}}"#);
    Folder::new().with("plan.json", plan).run("check plan.json").assert_refused("250000 resources");
}
