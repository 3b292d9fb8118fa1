//! Source at and past its limit.

use planlens_core::limits::MAX_SOURCE_TOKENS;

use crate::support::Folder;

#[test]
fn source_past_the_limit_is_refused_before_it_is_parsed() {
    let half = format!("# {}\n", ",".repeat(MAX_SOURCE_TOKENS / 2));
    let folder = Folder::with_plan([]).with("root/a.tf", &half);
    assert_eq!(folder.run("check plan.json --source root").code, 0);
    let folder = folder.with("root/b.tf", &half);
    folder.run("check plan.json --source root").assert_refused("more than 5 million words");
}
