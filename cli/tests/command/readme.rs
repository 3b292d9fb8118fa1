//! The README and the page for a new team do what they say.

use std::fs;

use crate::support::{Folder, Run, assert_has, repository};

fn page(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

fn in_checkout(arguments: &str) -> Run {
    Run::of(Folder::new().command(arguments).current_dir(repository()))
}

#[test]
fn the_comment_is_what_the_example_plan_gets() {
    let comment = in_checkout("check examples/shop.tfplan --format markdown").stdout;
    let readme = page("README.md");
    let quoted = Vec::from_iter(readme.lines().filter_map(|line| line.strip_prefix("> ")));
    assert!(quoted.len() > 3);
    quoted.iter().for_each(|line| assert_has(&comment, line.trim_start_matches("▸ ")));
}

#[test]
fn every_command_in_the_table_answers() {
    let readme = page("README.md");
    let commands = readme.split("| `planlens ").skip(1).filter_map(|rest| rest.split('`').next());
    let runs = Vec::from_iter(commands.map(|arguments| (arguments, in_checkout(arguments))));
    assert!(runs.len() > 5);
    for (arguments, run) in runs {
        assert!(run.code < 2 && !run.stdout.is_empty(), "{arguments}: {}", run.stderr);
    }
}

#[test]
fn a_new_team_watches_first_then_waives_then_blocks() {
    let start = page("docs/start.md");
    let policies = start.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next());
    let [watching, waiver] = <[&str; 2]>::try_from(Vec::from_iter(policies)).unwrap();
    let plan = fs::read(repository().join("examples/shop.tfplan")).unwrap();
    let code = |policy| {
        let folder = Folder::new().with("tfplan", &plan).with_policy(policy);
        folder.run("check tfplan --today 2030-01-01").code
    };
    assert_eq!([watching, waiver, ""].map(code), [0, 0, 1]);
}
