//! A shape and a symbol for each action and severity, so that colour is never the only sign.

use planlens_core::report::{ChangeAction, Severity};

use super::svg::Element;
use crate::model::words;

/// The side of the square that each is drawn in.
pub const SIZE: f64 = 18.0;

const CIRCLE: &str = "M9 1a8 8 0 1 0 0 16A8 8 0 0 0 9 1z";
const SQUARE: &str = "M2 2h14v14H2z";
const DIAMOND: &str = "M9 0l9 9-9 9-9-9z";
const HEXAGON: &str = "M9 1l7 4v8l-7 4-7-4V5z";
const OCTAGON: &str = "M5.9 1.5h6.2l4.4 4.4v6.2l-4.4 4.4H5.9l-4.4-4.4V5.9z";
const TRIANGLE: &str = "M9 1l8.2 15H.8z";

pub fn action(action: Option<ChangeAction>) -> Element {
    let (shape, symbol) = match action {
        Some(ChangeAction::Replace) => (DIAMOND, "M9 4.6v5M6.5 7.1h5M6.5 12.3h5"),
        Some(ChangeAction::Delete) => (SQUARE, "M5.5 9h7"),
        Some(ChangeAction::Create) => (CIRCLE, "M5.5 9h7M9 5.5v7"),
        Some(ChangeAction::Update) => (HEXAGON, "M5 10q2-4 4-1t4-1"),
        Some(ChangeAction::Read) => (CIRCLE, "M13 9H5.5M8 6L5 9l3 3"),
        Some(ChangeAction::Move) => (HEXAGON, "M5 9h7.5M10 6l3 3-3 3"),
        Some(ChangeAction::Import) => (SQUARE, "M9 5v7.5M6 10l3 3 3-3"),
        Some(ChangeAction::Forget) => (SQUARE, "M6 12l6-6M7.5 6H12v4.5"),
        Some(ChangeAction::Unknown) => (OCTAGON, "M6.8 7a2.2 2.2 0 1 1 2.2 2.3v.7M9 13v.1"),
        None => (CIRCLE, "M6 7.3h6M6 10.7h6"),
    };
    glyph(words::action_class(action), shape, symbol)
}

/// A pencil, for the edit or event that a cascade starts from.
pub fn origin() -> Element {
    glyph("origin", CIRCLE, "M5.6 12.4l.6-2.4 4.6-4.6 1.8 1.8L8 11.8z")
}

/// Layers, for a fold whose members have different actions.
pub fn mixed() -> Element {
    glyph("mixed", SQUARE, "M5.5 6h7M5.5 9h7M5.5 12h7")
}

/// For a change that only the other plan of a comparison has.
pub fn gone() -> Element {
    glyph("unchanged", CIRCLE, "M6.3 6.3l5.4 5.4M11.7 6.3l-5.4 5.4")
}

pub fn severity(severity: Severity) -> Element {
    let (shape, symbol) = match severity {
        Severity::Error => (OCTAGON, "M9 5v4.7M9 12.8v.1"),
        Severity::Warning => (TRIANGLE, "M9 6.5v3.7M9 13.3v.1"),
        Severity::Note => (CIRCLE, "M9 8.5V13M9 5.3v.1"),
    };
    glyph(severity.as_str(), shape, symbol)
}

fn glyph(class: &str, shape: &str, symbol: &str) -> Element {
    Element::group(format!("glyph {class}"))
        .with([Element::path("shape", shape), Element::path("symbol", symbol)])
}
