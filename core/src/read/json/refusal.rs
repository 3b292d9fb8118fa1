//! Messages for JSON that is damaged, or is not a plan.

use serde_json::error::Category;

use crate::{Error, ErrorCode};

pub const HOW: &str =
    "Make a plan with `terraform plan -out=tfplan && terraform show -json tfplan > plan.json`.";

pub fn not_a_plan(what: &str) -> Error {
    Error::new(ErrorCode::NotAPlan, format!("this is {what}, not a plan. {HOW}"))
}

/// serde's own message can quote a value, so only its position and its harmless forms are kept.
pub fn unparsable(error: &serde_json::Error) -> Error {
    let place = format!("line {}, column {}", error.line(), error.column());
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
