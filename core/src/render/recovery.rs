//! What the formats share in telling of an apply.

use crate::report::{Certainty, Finding, NextChange, PlanReport, Recovery, Severity};

pub(super) const BROKEN: &str = "Broken now";
pub(super) const ERRORS: &str = "Errors";
pub(super) const COMMANDS: &str = "What to do";
pub(super) const NEXT_PLAN: &str = "The next plan will show";
pub(super) const MOST_FINDINGS: usize = 5;

/// The findings that may tell why a step failed, or what was lost.
pub(super) fn findings(plan: &PlanReport) -> impl Iterator<Item = &Finding> {
    plan.findings.iter().filter(|it| it.severity == Severity::Error)
}

/// Each error's place and text. Steps that fail alike are told once.
pub(super) fn errors<'a>(plan: &'a PlanReport, recovery: &'a Recovery) -> Vec<(String, &'a str)> {
    let failed = plan.steps.iter().filter_map(|step| Some((step, step.error.as_deref()?)));
    let failed: Vec<_> = failed.collect();
    let of_steps = failed
        .chunk_by(|a, b| a.1 == b.1)
        .map(|alike| (crate::wording::list(alike.iter().map(|(step, _)| &step.id)), alike[0].1));
    of_steps.chain(recovery.errors.iter().map(|error| (String::new(), error.as_str()))).collect()
}

/// The object that the change is to.
pub(super) fn subject(change: &NextChange) -> String {
    [change.address.as_str(), if change.deposed { " (deposed)" } else { "" }].concat()
}

/// Why the change is there, and any doubt of that.
pub(super) fn reason(change: &NextChange) -> String {
    match change.certainty {
        Certainty::Certain => change.reason.clone(),
        Certainty::Likely => format!("likely: {}", change.reason),
        Certainty::Possible => format!("possible: {}", change.reason),
    }
}

/// What the list of the next plan's changes does not say by itself.
pub(super) fn next_plan_remark(recovery: &Recovery) -> Option<&'static str> {
    match (recovery.without_plan, recovery.next_plan.is_empty()) {
        _ if recovery.is_needless() => None,
        (true, true) => Some("whatever never started, which only the plan can tell"),
        (true, false) => Some("and whatever never started, which only the plan can tell"),
        (false, is_empty) => is_empty.then_some("no change to any resource"),
    }
}
