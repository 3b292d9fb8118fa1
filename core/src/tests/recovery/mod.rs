//! Applies that failed, as `tests/recover/record.py` recorded them.

mod advice;
mod jobs;
mod joining;
mod predictions;
mod telling;

use std::sync::Arc;

use super::recorded::tests_dir;
use crate::report::{PlanReport, Recovery};
use crate::{Error, Log, Options, check};

const PLANS: [&str; 4] = ["plan.json", "tfplan", "plan.txt", "plan.jsonl"];

fn file(case: &str, name: &str) -> Vec<u8> {
    std::fs::read(tests_dir().join("recover").join(case).join(name)).unwrap()
}

fn text(case: &str, name: &str) -> String {
    String::from_utf8(file(case, name)).unwrap()
}

fn options(log: impl Into<Vec<u8>>) -> Options {
    let log = Log { name: "apply.log".into(), bytes: log.into() };
    Options { log: Some(Arc::new(log)), ..Options::default() }
}

fn join(plan: &[u8], log: impl Into<Vec<u8>>) -> Result<PlanReport, Error> {
    let mut plans = check(plan, &options(log))?.plans;
    assert_eq!(plans.len(), 1);
    Ok(plans.remove(0))
}

/// A case's plan JSON with its text log, or with its stream if it has only that.
fn joined(case: &str) -> PlanReport {
    let has_text = tests_dir().join("recover").join(case).join("apply.txt").exists();
    let log = file(case, if has_text { "apply.txt" } else { "apply.jsonl" });
    join(&file(case, "plan.json"), log).unwrap()
}

fn recovery(case: &str) -> Recovery {
    joined(case).recovery.unwrap()
}

/// Each step as `ID: status`, without the type that most share.
fn statuses(report: &PlanReport) -> Vec<String> {
    let told = report.steps.iter().filter_map(|step| {
        Some(format!("{}: {}", step.id.replace("terraform_data.", ""), step.status?.words()))
    });
    let mut told: Vec<_> = told.collect();
    told.sort();
    told
}
