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

#[test]
fn a_second_run_changes_nothing() {
    for form in ["tfplan", "plan.json --source ."] {
        let folder = planned("renamed-without-move");
        assert_eq!(folder.run(&format!("fix {form} --write")).code, 0);
        let once = folder.read("main.tf");
        assert_has(&folder.run(&format!("fix {form} --write")).stderr, "already");
        assert_eq!(folder.read("main.tf"), once);
    }
}

#[test]
fn from_json_too_the_second_stage_comes_after_the_first_and_only_then() {
    for (case, main) in [("detach-volume-swap", "after.tf"), ("detach-on-destroy", "before.tf")] {
        let folder = Folder::with_case(case).with_copy("main.tf", &format!("{case}/{main}"));
        let stage =
            |number| folder.run(&format!("fix plan.json --source . --write --stage {number}"));
        stage(2).assert_refused("the stage before");
        assert_eq!([stage(1).code, stage(2).code], [0, 0], "{case}");
        assert_has(&folder.read("main.tf"), "stop_instance_before_detaching = true");
        assert!(!folder.read("main.tf").contains("lifecycle"));
    }
}

/// A repository whose root module `prod` has a shifted list.
fn repository_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with_case("count-shift").with_copy("prod/main.tf", "count-shift/after.tf");
    files.iter().fold(folder.with(".git/HEAD", ""), |folder, (name, text)| folder.with(name, text))
}

#[track_caller]
fn assert_needs_flag(folder: &Folder, why: &str) {
    let run = folder.run("fix plan.json --source prod --write");
    assert_eq!(run.code, 1, "{}", run.stderr);
    assert_has(&run.stderr, why);
    assert!(!folder.read("prod/main.tf").contains("for_each"));
    assert_has(&folder.run("fix plan.json --source prod --write --shared").stderr, why);
    assert_has(&folder.read("prod/main.tf"), "for_each");
}

const PLANNED: &str = "services = [\"cart\", \"pay\", \"ship\"]";
const OTHER: &str = "services = [\"pay\"]";
const UNIT: &str = "terraform { source = \"../..//prod\" }";

#[test]
fn source_that_other_states_use_is_edited_only_on_request() {
    for files in [
        &[("prod/prod.tfvars", PLANNED), ("prod/staging.tfvars", OTHER)][..],
        &[("prod/a.tfvars", PLANNED), ("prod/b.tfvars", PLANNED)],
        &[("prod/envs/dev/terraform.tfvars", OTHER)],
        &[("envs/dev.tfvars.json", "{\"services\": []}")],
        &[("prod/a.s3.tfbackend", ""), ("prod/b.s3.tfbackend", "")],
        &[("live/dev/main.tf", "module \"m\" { source = \"../../prod\" }")],
        &[("live/a/terragrunt.hcl", UNIT), ("live/b/terragrunt.hcl", UNIT)],
        &[("prod/name.tf", "locals { env = terraform.workspace }")],
    ] {
        assert_needs_flag(
            &repository_with(files),
            files[files.len() - 1].0.trim_start_matches("prod/"),
        );
    }
    let workspaces =
        [("prod/terraform.tfstate", ""), ("prod/terraform.tfstate.d/dev/terraform.tfstate", "")];
    assert_needs_flag(&repository_with(&workspaces), "other workspaces");
}

#[test]
fn the_plans_own_files_and_those_of_other_roots_are_no_obstacle() {
    let folder = repository_with(&[
        ("prod/prod.tfvars", PLANNED),
        ("prod/terraform.tfvars", OTHER),
        ("prod/prod.tfbackend", ""),
        ("live/a/terragrunt.hcl", UNIT),
        ("other/main.tf", "module \"m\" { source = \"./prod\" }"),
        ("other/dev.tfvars", OTHER),
        ("envs/other.tfvars", "size = 1\nservices = []"),
    ]);
    assert_eq!(folder.run("fix plan.json --source prod --write").code, 0);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_shared_by_a_link_is_edited_only_on_request() {
    use std::os::unix::fs::symlink;

    let folder = repository_with(&[("dev/backend.tf", "")]);
    symlink("../prod/main.tf", folder.path("dev/main.tf")).unwrap();
    assert_needs_flag(&folder, "dev/main.tf is a link");

    let folder = repository_with(&[]);
    std::fs::rename(folder.path("prod/main.tf"), folder.path("common.tf")).unwrap();
    symlink("../common.tf", folder.path("prod/main.tf")).unwrap();
    assert_needs_flag(&folder, "main.tf lies outside");
    assert!(folder.path("prod/main.tf").is_symlink());
}
