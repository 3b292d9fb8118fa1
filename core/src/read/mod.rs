//! Reads any input form into the plan model. The form is detected from the bytes.

mod embedded;
mod extent;
mod join;
mod json;
mod lines;
mod look;
mod pieces;
mod planned;
mod refusal;
mod saved;
mod stream;
mod text;
mod transcript;
mod unwrap;

pub use crate::footprint::footprint;
pub(crate) use join::read_with_log;
pub use look::{Look, look};
pub(crate) use unwrap::strip_colour;

use self::pieces::Piece;
use self::transcript::Found;
use crate::Error;
use crate::plan::Plan;
use crate::source::Sources;

/// Reads every plan in the input. There is at least one, or the error names what the input is.
pub(crate) fn read(input: &[u8]) -> Result<Vec<Plan>, Error> {
    let mut found = Found::default();
    pieces::for_each(input, &mut |piece| {
        found.begin_unit(None);
        // A piece that is something else is refused only when it is known what came with it.
        read_piece(piece, &mut found).or_else(|refusal| found.document(Err(refusal)))
    })?;
    found.into_plans()
}

/// The source files inside the input's saved plan.
pub(crate) fn saved_sources(input: &[u8]) -> Result<Sources, Error> {
    let mut sources = Sources::default();
    pieces::for_each(input, &mut |piece| {
        if let Piece::Zip(bytes) = piece {
            sources = saved::sources(bytes)?;
        }
        Ok(())
    })?;
    Ok(sources)
}

/// The content of an input that is a gzipped report.
pub(crate) fn gunzipped_report(input: &[u8]) -> Option<Vec<u8>> {
    if !look::is_gzipped_report(input) {
        return None;
    }
    let mut content = Vec::new();
    let unpacked = pieces::for_each(input, &mut |(Piece::Zip(bytes) | Piece::Other(bytes))| {
        content.extend_from_slice(bytes);
        Ok(())
    });
    unpacked.ok().map(|()| content)
}

fn read_piece(piece: Piece<'_>, found: &mut Found) -> Result<(), Error> {
    match piece {
        Piece::Zip(bytes) => found.document(saved::read(bytes)),
        Piece::Other(bytes) => {
            saved::refuse_other_forms(bytes)?;
            look::refuse_unreadable(bytes)?;
            read_text(&encoding_rs::UTF_8.decode(bytes).0, found)
        }
    }
}

fn read_text(text: &str, found: &mut Found) -> Result<(), Error> {
    let start = text.trim_start();
    if start.is_empty() {
        return Ok(());
    }
    if !embedded::starts_like_json(start) || embedded::is_event(start) || unwrap::is_record(start) {
        return read_console(text, found);
    }
    if !start.starts_with('[') {
        match json::read(text) {
            Err(_) if embedded::has_more_after_first_value(start) => {}
            Err(error) if embedded::is_wrapped(start) => {
                return read_console(start, found).or(Err(error));
            }
            whole => return found.document(whole),
        }
    }
    found.note_other(|| refusal::not_a_plan("some other JSON"));
    read_console(&embedded::one_value_to_a_line(start)?, found)
}

/// Reads what a terminal, a CI job or a comment showed.
fn read_console(text: &str, found: &mut Found) -> Result<(), Error> {
    let text = unwrap::repair(text);
    refusal::refuse_report(&text)?;
    found.has_binary_part |= text.contains('\0');
    for unit in unwrap::units(&text) {
        found.begin_unit(unit.name);
        text::scan(&unit.lines, found)?;
        found.current().wrapper_failed |= unit.failed;
    }
    found.note_other(|| refusal::other_text(&text));
    Ok(())
}
