//! Rules, waivers and baselines find a plan however its path is spelt.

use std::fs::File;

use crate::support::{Folder, NO_DESTROYS, Run, assert_has, instance_deletes, plan, rule};

fn repository(policy: &str) -> Folder {
    let deletes = plan(instance_deletes(1));
    let folder = Folder::new().with(".git/HEAD", "").with_policy(policy);
    let folder = folder.with("envs/prod/plan.json", &deletes).with("envs/dev/plan.json", &deletes);
    #[cfg(unix)]
    std::os::unix::fs::symlink("envs/prod", folder.path("current")).unwrap();
    folder
}

/// The exit code for the production plan, by each way of reaching it.
fn codes(folder: &Folder, flags: &[&str]) -> Vec<i32> {
    let absolute = folder.path("envs/prod/plan.json");
    let mut ways = vec![
        ("", "envs/prod/plan.json"),
        ("", "./envs//prod/plan.json"),
        ("", "envs/dev/../prod"),
        ("", absolute.to_str().unwrap()),
        ("envs", "prod/plan.json"),
        ("envs/prod", "plan.json"),
        ("envs/prod", "."),
        ("envs/dev", "../prod/plan.json"),
    ];
    if cfg!(unix) {
        ways.extend([("", "current/plan.json"), ("current", "plan.json")]);
    }
    let run = |(inside, path)| {
        Run::of(folder.command("check").arg(path).args(flags).current_dir(folder.path(inside))).code
    };
    let mut codes: Vec<_> = ways.into_iter().map(run).collect();
    codes.dedup();
    codes
}

#[test]
fn a_rule_holds_for_its_plans_and_no_others() {
    for pattern in ["envs/prod", "./envs/prod/", "envs\\prod", "*/prod/*", "**/prod"] {
        assert_eq!(
            codes(&repository(&rule(&format!("when.plan = '{pattern}'"))), &[]),
            [1],
            "{pattern}"
        );
    }
    assert_eq!(codes(&repository(&rule("when.plan = 'envs/dev'")), &[]), [0]);
}

#[test]
fn a_waiver_holds_for_its_plans_and_no_others() {
    for (pattern, code) in [("envs/prod", 0), ("envs/dev", 1)] {
        let policy = format!(
            "{NO_DESTROYS}[[waiver]]\nrule = 'no-destroys'\nreason = 'r'\nplan = '{pattern}'"
        );
        assert_eq!(codes(&repository(&policy), &[]), [code], "{pattern}");
    }
}

#[test]
fn a_baseline_holds_for_its_plans_and_no_others() {
    for (inside, code) in [("envs/prod", 0), ("envs/dev", 1)] {
        let folder = repository(NO_DESTROYS);
        let mut write = folder.command("check plan.json --output baseline=../../known");
        Run::of(write.current_dir(folder.path(inside)));
        assert_has(&folder.read("known"), &format!("\"{inside}/plan.json\""));
        assert_eq!(codes(&folder, &["--baseline", folder.path("known").to_str().unwrap()]), [code]);
    }
}

#[test]
fn a_pattern_may_start_from_the_folder_of_the_policy() {
    let folder = repository("").with("envs/planlens.toml", rule("when.plan = 'prod'"));
    let policy = folder.path("envs/planlens.toml");
    assert_eq!(codes(&folder, &["--config", policy.to_str().unwrap()]), [1]);
    std::fs::remove_dir_all(folder.path(".git")).unwrap();
    assert_eq!(codes(&folder, &["--config", policy.to_str().unwrap()]), [1]);
}

#[test]
fn a_piped_plan_is_in_the_current_folder_and_a_name_replaces_the_path() {
    let folder = repository(&rule("when.plan = 'envs/prod'"));
    for (inside, code) in [("envs/prod", 1), ("envs/dev", 0)] {
        let plan = File::open(folder.path("envs/dev/plan.json")).unwrap();
        assert_eq!(
            Run::of(folder.command("check").stdin(plan).current_dir(folder.path(inside))).code,
            code
        );
    }
    assert_eq!(folder.run("check envs/dev/plan.json --name envs/prod").code, 1);
}

#[test]
fn a_plan_outside_the_repository_does_not_escape_a_rule_in_silence() {
    let (folder, elsewhere) = (repository(&rule("when.plan = 'envs/prod'")), Folder::with_plan([]));
    let run = Run::of(folder.command("check").arg(elsewhere.path("plan.json")));
    assert_has(&run.stdout, "is outside the repository; place it with --name");
}
