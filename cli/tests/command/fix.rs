//! `planlens fix` and `--source`.

use std::process::Command;

use crate::support::{Folder, Run, assert_has};

/// A case's plans beside the source that they were made from.
fn planned(case: &str) -> Folder {
    let folder = Folder::with_case(case).with_copy("tfplan", &format!("{case}/tfplan"));
    folder.with_copy("main.tf", &format!("{case}/after.tf"))
}

#[test]
fn the_diff_and_write_give_the_same_file() {
    for case in ["launch-config-in-use", "count-shift", "inline-disk-added", "role-name-clash"] {
        let written = planned(case);
        assert_eq!(written.run("fix tfplan --write").code, 0);
        let Run { stdout: diff, stderr, .. } = planned(case).run("fix tfplan");
        let advised = stderr.split('`').find_map(|quoted| quoted.strip_prefix("git ")).unwrap();
        let patched = planned(case).with("fix.diff", &diff);
        let git = Run::of(
            Command::new("git")
                .args(advised.split(' '))
                .arg("fix.diff")
                .current_dir(patched.path("")),
        );
        assert_eq!(git.code, 0, "{}{diff}", git.stderr);
        assert_eq!(patched.read("main.tf"), written.read("main.tf"));
    }
}

#[test]
fn a_file_that_changed_since_the_plan_is_not_written() {
    let folder = planned("launch-config-in-use");
    let edited = folder.read("main.tf") + "# later\n";
    let folder = folder.with("main.tf", &edited);
    folder.run("fix tfplan --write").assert_refused("differs from the file that was planned");
    assert_eq!(folder.read("main.tf"), edited);
}

#[test]
fn stages_are_written_in_order() {
    let folder = planned("detach-volume-swap");
    folder.run("fix tfplan --write --stage 2").assert_refused("the stage before");
    assert_has(&folder.run("fix tfplan --write").stderr, "--stage 2");
    assert_has(&folder.read("main.tf"), "ignore_changes");
    assert_eq!(folder.run("fix tfplan --write --stage 2").code, 0);
    assert!(!folder.read("main.tf").contains("ignore_changes"));
    folder.run("fix tfplan --stage 3").assert_refused("no stage 3");
}

#[test]
fn a_json_plan_needs_the_source() {
    let folder = planned("launch-config-in-use");
    folder.run("fix plan.json").assert_refused("--source");
    assert_eq!(folder.run("fix plan.json --source .").stdout, folder.run("fix tfplan").stdout);
    assert_has(&folder.run("check plan.json --source .").stdout, "main.tf:1");
    folder.run("check plan.json --source nowhere").assert_refused("needs a folder");
}

#[test]
fn findings_that_cannot_be_fixed_give_exit_1() {
    assert_eq!(planned("database-encrypted").run("fix tfplan").code, 1);
    assert_eq!(planned("launch-config-fixed").run("fix tfplan").code, 0);
}
