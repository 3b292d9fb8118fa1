//! Counts what stands between a run and a clean pass, and words the decision.

use super::annotation::{self, Annotation};
use super::words::count;
use crate::report::{CaveatCode, Look, PlanReport, Report, Severity};

/// `blocked`, `passed with` or `passed`, and what comes between that and the [`outcome`].
pub(super) fn opening(look: Look) -> (&'static str, &'static str) {
    match look {
        Look::Blocked => ("blocked", ": "),
        Look::Warnings => ("passed with", " "),
        Look::Clean => ("passed", ": "),
    }
}

/// `blocked: 1 error`, `passed with 2 warnings` or `passed: no findings`.
pub(super) fn decision(report: &Report) -> String {
    let (word, gap) = opening(report.look());
    [word, gap, &outcome(report)].concat()
}

/// `Blocked by 2 errors`, `Passes with 1 warning` or `Clean`.
pub fn verdict_line(report: &Report) -> String {
    let all = annotation::all(report);
    let kinds = |is_meant: fn(&&Annotation) -> bool| {
        crate::wording::list_if_any(by_kind(all.iter().filter(is_meant)))
    };
    match report.look() {
        Look::Blocked => match kinds(|each| each.blocks && !each.is_caveat()) {
            Some(reasons) => format!("Blocked by {reasons}"),
            None if report.plans.iter().any(has_failed_apply) => "Blocked by a failed apply".into(),
            None => "Blocked by what is not understood".into(),
        },
        Look::Warnings => {
            let reasons = kinds(|each| each.severity > Severity::Note);
            format!("Passes with {}", reasons.as_deref().unwrap_or("warnings"))
        }
        Look::Clean => "Clean".into(),
    }
}

/// The tally of a whole run, with its plans counted, and those that it lacks.
pub(super) fn outcome(report: &Report) -> String {
    let mut parts = Vec::new();
    let missing = report.errors.iter().filter(|failure| failure.is_missing()).count();
    if let unread @ 1.. = report.errors.len() - missing {
        parts.push(format!("{} could not be analysed", count(unread, "input")));
    }
    if missing > 0 {
        parts.push(count(missing, "missing plan"));
    }
    match report.plans.len() {
        0 => {}
        1 if report.errors.is_empty() => parts.push(of_plans(&report.plans)),
        plans => parts.push(format!("{} in {}", of_plans(&report.plans), count(plans, "plan"))),
    }
    parts.join("; ")
}

/// `1 error, 2 notes, 1 waived finding`.
pub(super) fn of_plans(plans: &[PlanReport]) -> String {
    let all: Vec<_> = plans.iter().flat_map(annotation::of_plan).collect();
    let counts = |it: &&Annotation| !it.is_caveat() || (!it.blocks && it.severity > Severity::Note);
    let mut parts = by_kind(all.iter().filter(counts));
    let failed = plans.iter().filter(|plan| has_failed_apply(plan)).count();
    let unclear =
        plans.iter().filter(|plan| plan.caveats.iter().any(|c| c.blocks)).count() - failed;
    parts.extend((failed > 0).then(|| format!("{} whose apply failed", count(failed, "plan"))));
    parts.extend((unclear > 0).then(|| format!("{} not fully understood", count(unclear, "plan"))));
    if parts.is_empty() { "no findings".into() } else { parts.join(", ") }
}

/// Whether it is blocked for an apply that ended in an error.
fn has_failed_apply(plan: &PlanReport) -> bool {
    plan.recovery.as_ref().is_some_and(|recovery| !recovery.is_needless())
        && plan.caveats.iter().any(|it| it.blocks && it.code == CaveatCode::Errored)
}

/// How many there are of each kind, worst first.
pub(super) fn by_kind<'a>(annotations: impl Iterator<Item = &'a Annotation<'a>>) -> Vec<String> {
    const KINDS: [&str; 8] = [
        "unreadable input",
        "missing plan",
        "error",
        "warning",
        "failed check",
        "caveat",
        "note",
        "waived finding",
    ];
    let mut numbers = [0; KINDS.len()];
    for each in annotations {
        let kind = match each.finding {
            Some(_) if each.waiver().is_some() => "waived finding",
            Some(_) => each.severity.as_str(),
            None => each.kind(),
        };
        KINDS.iter().zip(&mut numbers).for_each(|(it, number)| *number += usize::from(*it == kind));
    }
    let given = KINDS.into_iter().zip(numbers).filter(|(_, number)| *number > 0);
    given.map(|(kind, number)| count(number, kind)).collect()
}
