//! Which log goes with which plan, and what it shows of each step.

use super::*;
use crate::report::{ApplyOutcome, CaveatCode, Certainty, Verdict};
use crate::tests::recorded::{cases_with, report_on};

#[test]
fn every_step_has_a_status_whatever_the_forms() {
    let not_recreated = [
        "create network: failed",
        "create server: never started",
        "delete network: done",
        "delete server: done",
        "update banner: done",
        "update dns: never started",
    ];
    let stopped =
        ["create dns: never started", "create network: done", "create server: interrupted"];
    for (case, outcome, expected) in [
        ("not-recreated", ApplyOutcome::Failed, &not_recreated[..]),
        ("not-recreated-tofu", ApplyOutcome::Failed, &not_recreated),
        ("interrupted", ApplyOutcome::Interrupted, &stopped),
        ("interrupted-twice", ApplyOutcome::Unfinished, &stopped),
        ("killed", ApplyOutcome::Unfinished, &stopped),
        (
            "update-not-needed",
            ApplyOutcome::Complete,
            &["update label: done", "update settings: done"],
        ),
        (
            "postcondition-fails",
            ApplyOutcome::Failed,
            &["create dns: never started", "create server: done"],
        ),
    ] {
        for (plan, log) in PLANS.into_iter().flat_map(|it| [(it, "apply.txt"), (it, "apply.jsonl")])
        {
            let (plan, log) = (file(case, plan), file(case, log));
            for report in [report_on([&plan[..], &log].concat()), join(&plan, log).unwrap()] {
                assert_eq!(statuses(&report), expected, "{case}");
                assert_eq!(
                    report.verdict == Verdict::Pass,
                    outcome == ApplyOutcome::Complete && !report.caveats.iter().any(|it| it.blocks)
                );
                assert_eq!(report.recovery.unwrap().outcome, outcome, "{case}");
            }
        }
    }
}

#[test]
fn every_reference_case_fits_its_own_log() {
    for case in cases_with("cases", "apply.txt") {
        let log = std::fs::read(case.join("apply.txt")).unwrap();
        for plan in PLANS.iter().filter_map(|form| std::fs::read(case.join(form)).ok()) {
            let joined = join(&plan, log.clone());
            assert!(
                joined.is_ok() || check(&plan, &Options::default()).is_err(),
                "{case:?}: {joined:?}"
            );
        }
    }
}

#[test]
fn a_stream_that_runs_to_its_end_is_not_cut_short() {
    let is_cut =
        |log: &str| report_on(log).caveats.iter().any(|it| it.code == CaveatCode::Incomplete);
    for case in ["update-not-needed", "not-recreated", "interrupted", "stale-plan", "state-printed"]
    {
        assert!(!is_cut(&text(case, "apply.jsonl")), "{case}");
    }
    let log = text("update-not-needed", "apply.jsonl");
    let without_end: Vec<_> = log.lines().take_while(|it| !it.contains("change_summary")).collect();
    assert!(is_cut(&without_end.join("\n")) && is_cut(&text("killed", "apply.jsonl")));
}

#[test]
fn the_log_of_another_plan_is_refused() {
    for (plan, log, form, why) in [
        ("not-recreated", "deposed-left", "apply.txt", "the delete of terraform_data.rollout"),
        // The same configuration, in another environment.
        ("not-recreated", "not-recreated-tofu", "apply.txt", "has another id"),
        ("postcondition-fails", "output-fails", "apply.jsonl", "other changes"),
    ] {
        for plan in ["plan.json", "tfplan", "plan.txt"].map(|form| file(plan, form)) {
            let refusal = join(&plan, file(log, form)).unwrap_err().message;
            assert!(
                refusal.contains("not the log of this plan") && refusal.contains(why),
                "{refusal}"
            );
        }
    }
    let complete = "Apply complete! Resources: 0 added, 0 changed, 0 destroyed.";
    let refusal = join(&file("not-recreated", "plan.json"), complete).unwrap_err().message;
    assert!(refusal.contains("completes without"), "{refusal}");
}

#[test]
fn another_plans_log_in_the_same_input_blocks_or_stays_apart() {
    let log = file("update-not-needed", "apply.txt");
    let report = report_on([file("output-fails", "plan.txt"), log.clone()].concat());
    assert!(
        report.caveats.iter().any(|it| it.blocks && it.message.contains("not that of the plan"))
    );
    assert_eq!(report.recovery, None);
    let both = [file("output-fails", "plan.json"), log].concat();
    assert_eq!(check(&both, &Options::default()).unwrap().plans.len(), 2);
}

#[test]
fn what_is_no_log_is_named() {
    let plan = file("killed", "plan.json");
    for (log, why) in
        [(vec![], "no step and no error"), (file("killed", "plan.txt"), "it is a plan")]
    {
        let refusal = join(&plan, log).unwrap_err().message;
        assert!(refusal.starts_with("the log apply.log: ") && refusal.contains(why), "{refusal}");
    }
}

#[test]
fn a_log_that_lacks_its_start_makes_nothing_certain_that_it_does_not_show() {
    let log = text("not-recreated", "apply.txt");
    let end = &log[log.find("terraform_data.network: Creating").unwrap()..];
    let report = join(&file("not-recreated", "tfplan"), end).unwrap();
    assert!(statuses(&report).contains(&"delete server: done".to_owned()));
    let recovery = report.recovery.unwrap();
    assert!(recovery.summary.contains("seems to lack lines"), "{}", recovery.summary);
    let banner = recovery.next_plan.iter().find(|it| it.address.ends_with("banner")).unwrap();
    assert_eq!(banner.certainty, Certainty::Possible);
}

#[test]
fn a_log_alone_does_not_count_what_never_started() {
    for (form, is_unknown) in [("apply.txt", true), ("apply.jsonl", false)] {
        let log = file("not-recreated", form);
        let recovery = join(&log, log.clone()).unwrap().recovery.unwrap();
        assert_eq!(recovery.without_plan, is_unknown);
        assert_eq!(recovery.summary.contains("2 never started"), !is_unknown);
    }
}

#[test]
fn of_several_units_in_a_log_the_one_that_fits_is_taken() {
    let unit = |name: &str, case| {
        let lines = text(case, "apply.txt");
        let line = |line| format!("10:00:00.000 STDOUT [{name}] terraform: {line}\n");
        lines.lines().map(line).collect::<String>()
    };
    let log = unit("app", "deposed-left") + &unit("net", "not-recreated");
    let report = join(&file("not-recreated", "plan.json"), log).unwrap();
    assert_eq!(statuses(&report), statuses(&joined("not-recreated")));
    assert!(report.notices[0].contains("also holds 1 other run"), "{:?}", report.notices);
}

#[test]
fn an_apply_that_was_refused_has_started_nothing() {
    for case in ["stale-plan", "lock-held"] {
        let report = joined(case);
        assert!(statuses(&report).iter().all(|it| it.ends_with("never started")), "{case}");
        assert_eq!(report.recovery.unwrap().next_plan.len(), 2, "{case}");
    }
}
