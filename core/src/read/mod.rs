//! Reads any input form into the plan model. The form is detected from the bytes.

pub(crate) mod decode;
mod draft;
mod embedded;
mod footprint;
pub mod json;
mod planned;
mod refusal;
pub(crate) mod saved;
mod stream;
mod text;
mod unwrap;

pub use footprint::footprint;

use crate::Error;
use crate::plan::Plan;

/// Reads every plan in the input. There is at least one, or the error names what the input is.
pub fn read(bytes: &[u8]) -> Result<Vec<Plan>, Error> {
    let bytes = decode::unpack(bytes)?;
    if saved::recognises(&bytes) {
        return Ok(vec![saved::read(&bytes)?]);
    }
    let text = decode::text(&bytes);
    let start = text.trim_start();
    if start.is_empty() {
        return Err(refusal::empty());
    }
    if embedded::starts_like_json(start) && !stream::is_event(start) && !unwrap::is_record(start) {
        match json::read(&text) {
            Ok(plan) => return Ok(vec![plan]),
            Err(_) if embedded::has_more_after_first_value(start) => {}
            Err(error) if embedded::is_wrapped(start) => return read_console(start).or(Err(error)),
            Err(error) => return Err(error),
        }
    }
    read_console(&text)
}

/// Reads what a terminal, a CI job or a comment showed.
fn read_console(text: &str) -> Result<Vec<Plan>, Error> {
    let text = unwrap::repair(text);
    refusal::refuse_report(&text)?;
    let mut found = draft::Found::default();
    for unit in unwrap::units(&text) {
        found.begin_unit(unit.name);
        text::scan(&unit.lines, &mut found)?;
        if unit.failed {
            found.current().errored = true;
        }
    }
    let plans = found.into_plans()?;
    if plans.is_empty() { Err(refusal::other_text(&text)) } else { Ok(plans) }
}
