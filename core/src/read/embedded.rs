//! JSON documents that sit among other lines: one per line, in a CI log or in a comment.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::json::refusal::HOW;
use super::text::Lines;
use crate::{Error, ErrorCode};

/// Keys of which one comes first in plan JSON, whether or not a tool has sorted them.
const LEADING_KEYS: [&str; 8] = [
    "\"format_version\"",
    "\"terraform_version\"",
    "\"applyable\"",
    "\"checks\"",
    "\"complete\"",
    "\"configuration\"",
    "\"planned_values\"",
    "\"resource_changes\"",
];

/// Whether the text starts as a JSON object or array does, as opposed to a `[prefix]`.
pub fn starts_like_json(text: &str) -> bool {
    let inside = text.strip_prefix('[').map(str::trim_start);
    text.starts_with('{')
        || inside.is_some_and(|inside| {
            inside.starts_with(['{', '"']) || serde_json::from_str::<IgnoredAny>(text).is_ok()
        })
}

/// Whether the text is a whole JSON value with something after it.
pub fn has_more_after_first_value(text: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    matches!(values.next(), Some(Ok(_))) && values.next().is_some()
}

/// Whether the text is compact JSON that runs over several lines.
pub fn is_wrapped(text: &str) -> bool {
    text.starts_with("{\"format_version\"") && text.trim_end().contains('\n')
}

/// Whether a document is what `terraform version` or `validate` prints, as jobs do before a plan.
pub fn is_routine(document: &str) -> bool {
    let has = |key| document.contains(key);
    !has("\"planned_values\"")
        && !has("\"resource_changes\"")
        && (has("\"provider_selections\"") || has("\"error_count\""))
}

/// Refuses a line that has part of a JSON plan whose start is lost, so that it cannot go unchecked.
pub fn refuse_remnant(line: &str) -> Result<(), Error> {
    if !line.contains("\"resource_changes\":") {
        return Ok(());
    }
    let message = format!("the input has plan JSON whose start is missing or altered. {HOW}");
    Err(Error::new(ErrorCode::Malformed, message))
}

/// Takes the documents that start at the next line, if it starts as plan JSON does. A document
/// that never closes takes every line, and its reader reports the cut.
pub fn take_documents<'a>(lines: &mut Lines<'a>) -> Option<Vec<Cow<'a, str>>> {
    let inside = lines.peek()?.trim_start().strip_prefix('{')?.trim_start();
    let is_compact = !inside.is_empty();
    let first_key =
        if is_compact { inside } else { lines.peek_second().unwrap_or("").trim_start() };
    let is_cut_key =
        |key: &str| key.starts_with(first_key) && (is_compact || lines.peek_second().is_none());
    if !LEADING_KEYS.iter().any(|key| first_key.starts_with(key) || is_cut_key(key)) {
        return None;
    }
    let mut documents = Vec::new();
    let mut nesting = Nesting::default();
    let mut earlier_lines = String::new();
    let mut line = lines.next();
    while let Some(text) = line {
        let Some(end) = nesting.closes_in(text) else {
            // Line breaks in compact JSON are a terminal's wrapping, and can fall inside a word.
            earlier_lines.extend([text, if is_compact { "" } else { "\n" }]);
            line = lines.next();
            continue;
        };
        let (last_part, rest) = text.split_at(end);
        documents.push(if earlier_lines.is_empty() {
            Cow::Borrowed(last_part)
        } else {
            Cow::Owned(std::mem::take(&mut earlier_lines) + last_part)
        });
        line = Some(rest).filter(|rest| rest.trim_start().starts_with('{'));
    }
    documents.extend((!earlier_lines.is_empty()).then_some(Cow::Owned(earlier_lines)));
    Some(documents)
}

/// How far into a document the lines so far have led.
#[derive(Default)]
struct Nesting {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Nesting {
    /// The offset just past the document's last brace, if that is in this line.
    fn closes_in(&mut self, line: &str) -> Option<usize> {
        for (at, byte) in line.bytes().enumerate() {
            match byte {
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => self.escaped = byte == b'\\',
                b'{' => self.depth += 1,
                b'}' if self.depth <= 1 => {
                    self.depth = 0;
                    return Some(at + 1);
                }
                b'}' => self.depth -= 1,
                _ => {}
            }
        }
        None
    }
}
