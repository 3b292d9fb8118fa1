//! Tells, without reading it, that a line belongs to something else than the lines before it.

use super::{header, message, progress_line, sentence, token};
use crate::read::embedded;

/// Whether the line starts something new, and so ends a resource or a message that is left open.
pub fn is_boundary(line: &str) -> bool {
    let text = line.trim();
    header::parse_comment(text).is_some()
        || header::parse_opening(text).is_some_and(|opening| !opening.symbol.is_empty())
        || header::parse_flat(text).is_some()
        || progress_line::parse(text).is_some()
        || message::is_start(text)
        || sentence::parse(text).is_some()
        || embedded::is_event(text)
}

/// Whether the line is a changed attribute, which outside a resource means that a part is lost.
pub fn is_stray_change(line: &str) -> bool {
    let line = token::Line::split(line);
    line.sign != token::Sign::Same && token::attribute(line.text).is_some()
}
