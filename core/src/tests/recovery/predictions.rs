//! The commands and the next plan, against what the real tool then did.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::*;
use crate::report::{ApplyOutcome, BrokenKind, Certainty, NextChange};
use crate::tests::recorded::cases_with;

/// What the recorder had to run before it had a plan again, and that plan's changes.
#[derive(Deserialize)]
struct Recorded {
    commands: Vec<String>,
    next_plan: Vec<String>,
}

/// Visits each log of each case, joined to each form of its plan.
fn for_each_run(mut visit: impl FnMut(&str, &str, Recovery, &Recorded)) {
    for folder in cases_with("recover", "outcome.json") {
        let case = folder.file_name().unwrap().to_str().unwrap();
        let logs: BTreeMap<String, Recorded> =
            serde_json::from_slice(&file(case, "outcome.json")).unwrap();
        for (log, recorded) in &logs {
            for form in PLANS {
                let run = format!("{case}: {form} with {log}");
                let report = join(&file(case, form), file(case, log));
                visit(&run, form, report.expect(&run).recovery.expect(&run), recorded);
            }
        }
    }
}

fn spelt<'a>(changes: impl Iterator<Item = &'a NextChange>) -> Vec<String> {
    let spell = |it: &NextChange| {
        let deposed = if it.deposed { " (deposed)" } else { "" };
        format!("{} {}{deposed}", it.action.as_str(), it.address)
    };
    let mut changes: Vec<_> = changes.map(spell).collect();
    changes.sort();
    changes
}

#[test]
fn the_predicted_next_plan_is_the_one_that_was_then_made() {
    for_each_run(|run, form, recovery, recorded| {
        let is_stale = recovery.broken.iter().any(|it| it.kind == BrokenKind::StalePlan);
        if is_stale || recovery.outcome == ApplyOutcome::Unfinished {
            return assert_within_bounds(run, &recovery, recorded);
        }
        // Only the order tells an update that had nothing to do from one that never started.
        let lacks_order = matches!(form, "plan.txt" | "plan.jsonl");
        if lacks_order && run.starts_with("update-not-needed-beside-failure") {
            let expected = ["replace terraform_data.server", "update terraform_data.label"];
            return assert_eq!(spelt(recovery.next_plan.iter()), expected, "{run}");
        }
        assert_eq!(spelt(recovery.next_plan.iter()), recorded.next_plan, "{run}");
    });
}

/// No log shows what a killed run had saved, or what another run did. Nothing may be called certain
/// then, and every object of the next plan must be named.
fn assert_within_bounds(run: &str, recovery: &Recovery, recorded: &Recorded) {
    assert!(recovery.next_plan.iter().all(|it| it.certainty < Certainty::Certain), "{run}");
    for change in &recorded.next_plan {
        assert!(
            recovery.next_plan.iter().any(|it| change.ends_with(&it.address)),
            "{run}: {change}"
        );
    }
    for change in recovery.next_plan.iter().filter(|it| it.certainty == Certainty::Likely) {
        let is_made = recorded.next_plan.iter().any(|it| it.ends_with(&change.address));
        assert!(is_made, "{run}: {}", change.address);
    }
}

#[test]
fn the_commands_are_those_that_led_to_that_plan() {
    for_each_run(|run, form, recovery, recorded| {
        // The other forms do not show -destroy, nor does text always name its tool.
        if recovery.is_needless() || !matches!(form, "plan.json" | "tfplan") {
            return;
        }
        let (unlocks, others): (Vec<_>, Vec<_>) =
            recorded.commands.iter().partition(|command| command.contains("force-unlock"));
        let commands = recovery.commands.iter().filter_map(|it| it.command.as_deref());
        let expected = others.into_iter().map(String::as_str).chain(["planlens check next.tfplan"]);
        let words = |command| shlex::split(command).unwrap();
        assert_eq!(
            Vec::from_iter(commands.map(words)),
            Vec::from_iter(expected.map(words)),
            "{run}"
        );

        let unlock =
            recovery.commands.iter().position(|it| it.description.contains("force-unlock"));
        let first = recovery.commands.iter().position(|it| it.command.is_some());
        assert!(unlocks.is_empty() || unlock.is_some() && unlock < first, "{run}");
    });
}

#[test]
fn each_kind_of_damage_is_named_the_most_pressing_first() {
    for (case, expected) in [
        ("not-recreated", "deleted server, tainted network"),
        ("backend-lost-tofu", "unsaved-state, lock, deleted server, tainted network"),
        ("create-first-fails", "tainted server, deposed server"),
        ("old-one-protected", "deposed aws_dynamodb_table.sessions"),
        ("half-renamed", "half-moved web api, tainted gate"),
        ("created-in-part", "untracked aws_iam_role.reader"),
        ("provider-killed", "untracked aws_sqs_queue.jobs"),
        ("interrupted-while-waiting", "tainted aws_sqs_queue.jobs"),
        ("delete-and-update-refused", "half-changed aws_iam_role.worker"),
        ("precondition-fails", "deleted server"),
        ("killed", "unsaved-state, lock, untracked server"),
        ("lock-held", "lock"),
        ("stale-plan", "stale-plan"),
        ("name-taken", ""),
        ("destroy-fails", ""),
    ] {
        let broken = recovery(case)
            .broken
            .into_iter()
            .map(|it| format!("{} {}", it.kind.as_str(), it.addresses.join(" ")).trim().to_owned());
        let broken = broken.collect::<Vec<_>>().join(", ").replace("terraform_data.", "");
        assert_eq!(broken, expected, "{case}");
    }
}

#[test]
fn only_the_lock_of_the_apply_itself_is_released_without_a_decision() {
    let unlocks = |recovery: Recovery| {
        let commands = recovery.commands.into_iter().filter_map(|it| it.command);
        commands.filter(|command| command.contains("force-unlock")).collect::<Vec<_>>()
    };
    let held = recovery("lock-held");
    assert!(held.commands[0].description.contains("`terraform force-unlock 0c5ad1f2-7a3e-"));
    assert_eq!(unlocks(held), [""; 0]);

    let case = "lock-not-released";
    for (id, expected) in [("4f1c-77", &["terraform force-unlock 4f1c-77"][..]), ("$(x)", &[])] {
        let cause = format!("failed to retrieve lock info for lock ID \"{id}\": denied");
        let log = text(case, "apply.txt").replace("Unexpected HTTP response code 403", &cause);
        assert_eq!(
            unlocks(join(&file(case, "plan.json"), log).unwrap().recovery.unwrap()),
            expected
        );
    }
}
