//! The two reports that GitLab shows on a merge request.

use serde_json::{Value, json};

use super::annotation;
use super::style::Style;
use crate::report::{Counts, Report, Severity};

/// For `artifacts:reports:codequality`.
pub(super) fn code_quality(report: &Report, style: &Style) -> Value {
    let issues = annotation::all(report).into_iter().map(|annotation| {
        let (path, line) = annotation.place(style);
        json!({
            "description": annotation.title(),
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
    json!({
        "create": total(|counts| counts.create + counts.replace),
        "update": total(|counts| counts.update),
        "delete": total(|counts| counts.delete + counts.replace),
    })
}
