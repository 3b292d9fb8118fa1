//! The output of an Atlantis custom policy check, which Atlantis judges by its words.
//!
//! New releases look for a leading `FAIL` or for "N failure". Old ones look for "fail" anywhere.

use std::fmt::Write;

use super::escape::visible;
use super::{annotation, words};
use crate::report::{Report, Verdict};

/// What does not block is only counted past this many.
const MOST_REMARKS: usize = 50;

pub(super) fn policy_check(report: &Report) -> String {
    let annotations = annotation::all(report);
    let blocking = annotations.iter().filter(|annotation| annotation.blocks).count();
    let mut text = match report.verdict {
        Verdict::Blocked => format!("FAIL: planlens found {}\n", words::count(blocking, "failure")),
        Verdict::Pass => format!("planlens passed: {}\n", words::outcome(report)),
    };
    for annotation in annotations.iter().take(blocking + MOST_REMARKS) {
        // An approval sticks to the FAIL lines, so they hold only what stays between runs.
        let label = if annotation.blocks { "FAIL" } else { "WARN" };
        let parts =
            [label, annotation.source, annotation.rule].into_iter().chain(annotation.address());
        let _ = writeln!(text, "{}", visible(&parts.collect::<Vec<_>>().join(" - ")));
        if annotation.blocks {
            annotation.description().lines().for_each(|line| _ = writeln!(text, "     {line}"));
        } else {
            let _ = writeln!(text, "     {}", annotation.title());
        }
    }
    if let left_out @ 1.. = annotations.len().saturating_sub(blocking + MOST_REMARKS) {
        let _ = writeln!(text, "… and {left_out} more that do not block");
    }
    report.notices.iter().for_each(|notice| _ = writeln!(text, "NOTE - {}", visible(notice)));
    if report.verdict == Verdict::Pass { without_fail(text) } else { text }
}

/// Spells "fail" as "fa*l", in any case.
fn without_fail(mut text: String) -> String {
    for (at, _) in text.to_ascii_lowercase().match_indices("fail") {
        text.replace_range(at + 2..at + 3, "*");
    }
    text
}
