//! The two reports that GitLab shows on a merge request.

use serde_json::{Value, json};

use super::style::Style;
use super::{annotation, markdown, words};
use crate::report::{Counts, InputForm, PlanReport, Report, Severity};

/// For `artifacts:reports:codequality`.
pub(super) fn code_quality(report: &Report, style: &Style) -> Value {
    let issues = annotation::all(report).into_iter().map(|annotation| {
        let (path, line) = annotation.place(style);
        json!({
            "description": annotation.title(),
            "content": {"body": markdown::explanation(&annotation)},
            "check_name": annotation.rule,
            "fingerprint": annotation.fingerprint(),
            "severity": match annotation.level() {
                _ if annotation.blocks => "blocker",
                Severity::Error => "critical",
                Severity::Warning => "major",
                Severity::Note => "info",
            },
            "location": {"path": path, "lines": {"begin": line}},
        })
    });
    issues.collect()
}

/// For `artifacts:reports:terraform`, where a replacement is a create and a delete.
pub(super) fn terraform(report: &Report) -> Value {
    let total = |count: fn(&Counts) -> usize| -> usize {
        report.plans.iter().map(|plan| count(&plan.counts)).sum()
    };
    let create = total(|counts| counts.create + counts.replace);
    let update = total(|counts| counts.update);
    let delete = total(|counts| counts.delete + counts.replace);
    let is_whole = report.errors.is_empty() && !report.plans.iter().any(words::was_cut_short);
    // GitLab shows a report without counts as one that failed, and three zeros as no changes.
    match create + update + delete {
        0 if !is_whole => json!({"error": words::CHANGES_UNKNOWN}),
        // All that a refresh-only plan does is to record its drift in the state.
        0 => {
            let may_be_one = |it: &&PlanReport| it.refresh_only || it.input == InputForm::Stream;
            let recorded = report.plans.iter().filter(may_be_one).flat_map(PlanReport::drifted);
            json!({"create": 0, "update": recorded.count(), "delete": 0})
        }
        _ => json!({"create": create, "update": update, "delete": delete}),
    }
}
