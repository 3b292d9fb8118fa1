//! The log of a whole CI job, in which not every error is the apply's.

use super::*;
use crate::report::{ApplyOutcome, BrokenKind};

fn from(case: &str, log: String) -> Recovery {
    join(&file(case, "plan.json"), log).unwrap().recovery.unwrap()
}

fn kinds(recovery: &Recovery) -> Vec<BrokenKind> {
    recovery.broken.iter().map(|it| it.kind).collect()
}

#[test]
fn what_comes_before_the_apply_and_the_notice_of_its_exit_change_nothing() {
    let refused = text("lock-held", "apply.txt");
    for case in ["not-recreated", "backend-lost-tofu", "killed", "interrupted"] {
        let log = text(case, "apply.txt");
        for job in [
            format!("$ npm ci\nError: flaky mirror\n{log}"),
            format!("{refused}$ terraform apply tfplan\n{log}"),
            format!("{log}Error: Terraform exited with code 1.\n"),
            log.lines()
                .map(|it| format!("2026-01-05T09:30:00.123Z \x1b[1m{it}\x1b[0m\n"))
                .collect(),
        ] {
            assert_eq!(from(case, job.clone()), recovery(case), "{job}");
        }
    }
}

#[test]
fn a_later_error_does_not_make_a_killed_apply_look_finished() {
    for later in ["Error: Cannot find module slack".to_owned(), text("lock-held", "apply.txt")] {
        let found = from("killed", text("killed", "apply.txt") + "$ next\n" + &later);
        assert_eq!(found.outcome, ApplyOutcome::Unfinished);
        assert_eq!(kinds(&found), kinds(&recovery("killed")));
    }
}

#[test]
fn a_retry_that_finds_the_plan_stale_leaves_the_next_plan_as_it_is() {
    let case = "not-recreated";
    let found =
        from(case, text(case, "apply.txt") + "$ retry\n" + &text("stale-plan", "apply.txt"));
    assert_eq!(found.next_plan, recovery(case).next_plan);
}

#[test]
fn what_a_provisioner_prints_is_not_taken_for_the_applys_own() {
    let case = "provisioner-prints-errors";
    let log = text(case, "apply.txt");
    let (steps, error) = log.split_once("\nError: local-exec").unwrap();
    let error = format!("Error: local-exec{error}");
    let boxed: String = error.lines().map(|line| format!("│ {line}\n")).collect();
    for log in [log.clone(), format!("{steps}╷\n{boxed}╵\n")] {
        let found = from(case, log);
        assert_eq!((kinds(&found), found.errors), (vec![BrokenKind::Tainted], vec![]));
    }
    let found = from(case, log + "\nError: Failed to save state\n");
    assert_eq!(kinds(&found), [BrokenKind::UnsavedState, BrokenKind::Tainted]);
}

#[test]
fn a_step_without_an_end_in_a_log_that_has_one_is_a_gap() {
    let case = "not-recreated";
    let log = text(case, "apply.txt");
    let kept = log.lines().filter(|line| !line.contains("Modifications complete"));
    let summary = from(case, kept.collect::<Vec<_>>().join("\n")).summary;
    assert!(summary.contains("seems to lack lines"), "{summary}");
}

#[test]
fn an_apply_that_completes_at_the_second_attempt_has_not_failed() {
    let case = "update-not-needed";
    let job = text("lock-held", "apply.txt") + "$ retry\n" + &text(case, "apply.txt");
    let report = join(&file(case, "plan.json"), job).unwrap();
    assert_eq!(report.caveats, joined(case).caveats);
    assert!(report.recovery.unwrap().is_needless());
}
