//! JSON documents that sit among other lines: one per line, in a CI log or in a comment.

use std::borrow::Cow;

use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::json::refusal::unparsable;
use super::lines::Lines;
use super::refusal::HOW;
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

/// Keys of a plan, an event, an encrypted plan and a pointer to one.
const REMNANT_KEYS: [&str; 4] = [
    "\"resource_changes\":",
    "\"planned_change\"",
    "\"encrypted_data\":",
    "\"remote_plan_format\":",
];

/// Arrays inside more arrays than this are left whole, and refused if they hold a plan.
const MAX_ARRAY_DEPTH: usize = 4;

/// Whether the text starts as a JSON object or array does, as opposed to a `[prefix]`.
pub fn starts_like_json(text: &str) -> bool {
    let inside = text.strip_prefix('[').map(str::trim_start);
    text.starts_with('{')
        || inside.is_some_and(|inside| {
            inside.starts_with(['{', '"']) || serde_json::from_str::<IgnoredAny>(text).is_ok()
        })
}

/// Whether the text starts with an event of `-json`, or with what a cut has left of one.
pub fn is_event(text: &str) -> bool {
    text.strip_prefix('{').is_some_and(|inside| inside.trim_start_matches(' ').starts_with("\"@"))
}

/// Lays out the JSON values that the text starts with as a log would have them: each object on one
/// line, arrays as their elements, and strings as their text. What follows them stays as it is.
pub fn one_value_to_a_line(text: &str) -> Result<String, Error> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let (mut lines, mut end) = (String::with_capacity(text.len()), 0);
    while let Some(value) = values.next() {
        match value {
            Ok(value) if value.get().starts_with(['{', '[']) => lay_out(value, 0, &mut lines)?,
            Err(error) if end == 0 && text.starts_with('[') => return Err(unparsable("", &error)),
            _ => break,
        }
        end = values.byte_offset();
    }
    Ok(lines + &text[end..])
}

fn lay_out(value: &RawValue, depth: usize, lines: &mut String) -> Result<(), Error> {
    let (text, invalid) = (value.get(), |error| unparsable("", &error));
    if text.starts_with('[') && depth < MAX_ARRAY_DEPTH {
        let elements: Vec<&RawValue> = serde_json::from_str(text).map_err(invalid)?;
        return elements.into_iter().try_for_each(|element| lay_out(element, depth + 1, lines));
    }
    if text.starts_with('"') {
        lines.push_str(&serde_json::from_str::<String>(text).map_err(invalid)?);
    } else {
        lines.extend(text.lines().map(str::trim));
    }
    lines.push('\n');
    Ok(())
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
    if !line.contains('"') || !REMNANT_KEYS.iter().any(|key| line.contains(key)) {
        return Ok(());
    }
    let message = format!(
        "the input has plan JSON that is encrypted, or whose start is missing or altered. {HOW}"
    );
    Err(Error::new(ErrorCode::Malformed, message))
}

/// Documents that follow each other, and the other text on their first and last lines.
pub struct Documents<'a> {
    pub before: &'a str,
    pub texts: Vec<Cow<'a, str>>,
    pub after: &'a str,
}

/// Takes the documents that start on the next line, if it has the start of plan JSON. A document
/// that never closes takes every line, and its reader reports the cut.
pub fn take_documents<'a>(lines: &mut Lines<'a>) -> Option<Documents<'a>> {
    let (before, first) = lines.peek()?.split_at(document_start(lines)?);
    let is_compact = first.trim() != "{";
    lines.next();
    let mut documents = Documents { before, texts: Vec::new(), after: "" };
    let mut nesting = Nesting::default();
    let mut earlier_lines = String::new();
    let mut line = Some(first);
    while let Some(text) = line {
        let Some(end) = nesting.closes_in(text) else {
            // Line breaks in compact JSON are a terminal's wrapping, and can fall inside a word.
            earlier_lines.extend([text, if is_compact { "" } else { "\n" }]);
            line = lines.next();
            continue;
        };
        let (last_part, rest) = text.split_at(end);
        documents.texts.push(if earlier_lines.is_empty() {
            Cow::Borrowed(last_part)
        } else {
            Cow::Owned(std::mem::take(&mut earlier_lines) + last_part)
        });
        documents.after = rest.trim_start_matches([' ', '\t', ',', '[', ']', '\u{feff}']);
        line = Some(documents.after).filter(|rest| rest.starts_with('{') && !is_event(rest));
    }
    if !earlier_lines.is_empty() {
        documents.texts.push(Cow::Owned(earlier_lines));
        documents.after = "";
    }
    Some(documents)
}

/// Where plan JSON starts in the next line.
fn document_start(lines: &Lines<'_>) -> Option<usize> {
    let line = lines.peek()?;
    let Some(inside) = line.trim_start().strip_prefix('{').map(str::trim_start) else {
        // A script that only speaks of the first key is no document.
        let start = line.find("{\"format_version\"")?;
        return line[start..].contains("\"planned_values\":").then_some(start);
    };
    let is_compact = !inside.is_empty();
    let first_key =
        if is_compact { inside } else { lines.peek_second().unwrap_or("").trim_start() };
    let is_cut_key =
        |key: &str| key.starts_with(first_key) && (is_compact || lines.peek_second().is_none());
    LEADING_KEYS.iter().any(|key| first_key.starts_with(key) || is_cut_key(key)).then_some(0)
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
