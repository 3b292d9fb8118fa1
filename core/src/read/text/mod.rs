//! Console text of every version: plans, apply logs, and whatever people paste around them.
//!
//! Structure is read from brackets and fixed sentences, never from columns, which pastes lose.

mod address;
mod body;
mod boundary;
mod diagnostic;
mod diff;
mod flat;
mod flat_values;
mod frame;
mod header;
mod heredoc;
mod interpolation;
mod invocation;
mod message;
mod progress;
mod progress_line;
mod resource;
mod sentence;
mod token;
mod warning;

use self::boundary::is_stray_change;
use super::lines::Lines;
use super::transcript::Found;
use super::{embedded, json, stream};
use crate::Error;

/// Reads one unit's lines. Those that are none of Terraform's are passed over.
pub fn scan(lines: &[&str], found: &mut Found) -> Result<(), Error> {
    let mut lines = Lines(lines);
    while lines.peek_filled().is_some() {
        let remaining = lines.0.len();
        if let Some(documents) = embedded::take_documents(&mut lines) {
            read_next(&mut Lines(&[documents.before]), found)?;
            for document in documents.texts.iter().filter(|text| !embedded::is_routine(text)) {
                found.document(json::read(document))?;
            }
            read_next(&mut Lines(&[documents.after]), found)?;
        } else {
            read_next(&mut lines, found)?;
        }
        // A reader that claims a line without taking it must not stall the scan.
        if lines.0.len() == remaining {
            lines.next();
        }
    }
    Ok(())
}

/// Reads whatever starts at the next line.
fn read_next(lines: &mut Lines<'_>, found: &mut Found) -> Result<(), Error> {
    let Some(line) = lines.peek_filled() else { return Ok(()) };
    let text = line.trim();
    if embedded::is_event(text) {
        lines.next();
        stream::read_event(text, found);
    } else if !(progress::read(lines, found)
        || invocation::read(lines, found)?
        || resource::read(lines, found)?
        || flat::read(lines, found)
        || warning::read(lines, found)
        || diagnostic::read(lines, found))
    {
        lines.next();
        embedded::refuse_remnant(text)?;
        match sentence::parse(text) {
            Some(sentence) => frame::apply(sentence, text, lines, found)?,
            None if is_stray_change(line) => found.current().note_stray_change(),
            None => found.current().note_interrupt(text),
        }
    }
    Ok(())
}
