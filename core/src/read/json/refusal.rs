//! Messages for JSON that is damaged.

use serde_json::error::Category;

use crate::read::refusal::HOW;
use crate::{Error, ErrorCode};

/// An error in the text that follows `skipped`. serde's own message can quote a value, so only
/// its position and its harmless forms are kept.
pub fn unparsable(skipped: &str, error: &serde_json::Error) -> Error {
    let line_start = skipped.rfind('\n').map_or(0, |at| at + 1);
    let indent = if error.line() == 1 { skipped.len() - line_start } else { 0 };
    let line = skipped.matches('\n').count() + error.line();
    let place = format!("line {line}, column {}", indent + error.column());
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
    if cause.starts_with("recursion limit") {
        let message =
            format!("the JSON nests more than {} levels deep at {place}", crate::limits::MAX_DEPTH);
        return Error::new(ErrorCode::TooLarge, message);
    }
    let problem = match error.classify() {
        Category::Eof => format!("the JSON is cut off at {place}"),
        Category::Syntax | Category::Io => format!("the JSON is not valid at {place}: {cause}"),
        Category::Data if cause.starts_with("invalid") => {
            format!(
                "the JSON is not laid out as a plan is: the value at {place} has the wrong type"
            )
        }
        Category::Data => format!("the JSON is not laid out as a plan is: {cause} at {place}"),
    };
    Error::new(ErrorCode::Malformed, format!("{problem}. {HOW}"))
}

/// Refuses other JSON that has a plan somewhere inside, or what a filter has left of one.
pub fn refuse_nested_plan(text: &str) -> Result<(), Error> {
    let has = |key| text.contains(key);
    if !(has("\"resource_changes\"") && has("\"actions\"")) {
        return Ok(());
    }
    let message = format!(
        "this JSON has a plan's changes inside it, but is not laid out as a plan is: it has no \
         `format_version` at the top. Give the plan by itself. {HOW}"
    );
    Err(Error::new(ErrorCode::Malformed, message))
}
