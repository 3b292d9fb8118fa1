//! The messages by which text and streams tell that a condition has failed.

use crate::plan::{Check, CheckKind, CheckStatus, unquote};

const SUMMARIES: [(&str, CheckKind); 5] = [
    ("Resource precondition failed", CheckKind::Resource),
    ("Resource postcondition failed", CheckKind::Resource),
    ("Module output value precondition failed", CheckKind::Output),
    ("Invalid value for variable", CheckKind::Variable),
    ("Check block assertion failed", CheckKind::Assertion),
];

/// The check that a message is about, if it is about one. `details` gives the heading of the block
/// that it points at, such as `check "health"`, and the condition's own message.
pub fn failed_condition(
    summary: &str,
    details: impl FnOnce() -> Option<(String, String)>,
) -> Option<Check> {
    let (_, kind) = SUMMARIES.iter().find(|(words, _)| summary == *words)?;
    let (heading, message) = details()?;
    let (keyword, mut labels) = heading.split_once(' ')?;
    let mut names = match keyword {
        "resource" => Vec::new(),
        "variable" => vec!["var".into()],
        other => vec![other.into()],
    };
    while let Some((label, rest)) = unquote(labels.trim_start()) {
        names.push(label);
        labels = rest;
    }
    let check = Check::new(&names.join("."), *kind, CheckStatus::Fail);
    Some(Check { messages: vec![message.as_str().into()], ..check })
}
