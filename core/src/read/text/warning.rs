//! Warnings. One may quote an error, and is a warning all the same.

use super::message::{parse_warning, source_and_detail, unboxed};
use super::progress_line;
use super::sentence::{self, Sentence};
use crate::read::lines::Lines;
use crate::read::transcript::{Found, failed_condition};

/// Reads the warning that starts at the next line. Returns whether there was one.
pub fn read(lines: &mut Lines<'_>, found: &mut Found) -> bool {
    let Some(first) = lines.peek().map(str::trim) else { return false };
    let Some(summary) = parse_warning(first) else { return false };
    lines.next();
    found.current().note_warning(summary);
    if let Some(check) = failed_condition(summary, || source_and_detail(lines)) {
        found.current().note_check(check);
    }
    match first[..first.len() - unboxed(first).len()].trim_end() {
        "" => skip_quoted_error(lines),
        rail => skip_box(lines, rail),
    }
    true
}

/// Passes over the rest of a box, if its end can be seen. A paste may have joined it to the next.
fn skip_box(lines: &mut Lines<'_>, rail: &str) {
    let is_inside = |line: &&&str| {
        let text = line.trim();
        text.starts_with(rail) && parse_warning(text).is_none()
    };
    let length = lines.0.iter().take_while(is_inside).count();
    let end = lines.0.get(length).map(|line| line.trim());
    if end.is_some_and(|end| !end.is_empty() && unboxed(end).is_empty()) {
        lines.0 = &lines.0[length..];
    }
}

/// With no box, an error is taken for a quotation only where the warning's own detail would be,
/// and if the run goes straight on after it.
fn skip_quoted_error(lines: &mut Lines<'_>) {
    let mut ahead = lines.clone();
    if !ahead.peek_filled().is_some_and(|line| line.starts_with("Error: ")) {
        return;
    }
    ahead.next();
    let goes_on = ahead.peek_filled().is_some_and(|line| {
        line.contains("successfully initialized")
            || progress_line::parse(line).is_some()
            || matches!(
                sentence::parse(line),
                Some(Sentence::NoChanges | Sentence::Legend | Sentence::Drift)
            )
    });
    if goes_on {
        *lines = ahead;
    }
}
