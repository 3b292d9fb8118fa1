//! The box that stands for a resource, a step or a fold: its words and its size.

use planlens_core::report::{Certainty, ChangeAction, Severity};

use super::{Scope, text};
use crate::layout::Size;
use crate::model::fold::Unit;
use crate::model::words;

pub const TITLE_FONT: f64 = 12.5;
pub const SMALL_FONT: f64 = 11.0;
pub const LINE_HEIGHT: f64 = 15.0;
/// Where the text starts, to the right of the glyph.
pub const TEXT_INSET: f64 = 34.0;
const PADDING: f64 = 8.0;
const MIN_WIDTH: f64 = 150.0;
const MAX_TEXT_WIDTH: f64 = 290.0;

/// A word on a card's upper edge.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tag {
    RootCause,
    Fails(Certainty),
}

pub struct Card {
    pub unit: usize,
    /// In the Order view, the steps that it stands for.
    pub steps: Vec<usize>,
    pub action: Option<ChangeAction>,
    /// The small line above the title. It may be empty, as may `note`.
    pub eyebrow: String,
    pub title: String,
    /// The small line below the title.
    pub note: String,
    /// Whether the note names attributes that force a replacement.
    pub note_forces: bool,
    /// How many things it stands for, if it is folded.
    pub count: Option<usize>,
    pub tag: Option<Tag>,
    pub severity: Option<Severity>,
    /// Whether it is shown only to explain others: the filter does not let it through.
    pub context: bool,
}

impl Card {
    /// A card with the unit's module and name, and no note.
    pub fn plain(scope: &Scope, unit_id: usize, unit: &Unit) -> Self {
        Self {
            unit: unit_id,
            steps: Vec::new(),
            action: unit.action,
            eyebrow: small(&words::short_module(&unit.module)),
            title: text::clip(&unit.name, TITLE_FONT, MAX_TEXT_WIDTH),
            note: String::new(),
            note_forces: false,
            count: unit.fold.as_ref().map(|_| unit.members.len()),
            tag: None,
            severity: unit.severity,
            context: !unit.members.iter().any(|&id| scope.matches[id]),
        }
    }

    /// A card whose note says what forces its replacement, or else what its own cause is.
    pub fn explained(scope: &Scope, unit_id: usize, unit: &Unit) -> Self {
        let card = Self::plain(scope, unit_id, unit);
        if unit.is_module() {
            return card;
        }
        let changes = || unit.members.iter().filter_map(|&id| scope.index.change(id));
        let mut forcing = changes().flat_map(|change| &change.forced_by);
        if let Some(first) = forcing.next() {
            let more = if forcing.any(|other| other != first) { " and more" } else { "" };
            return Self {
                note: small(&format!("forced by {first}{more}")),
                note_forces: true,
                ..card
            };
        }
        let own = changes().flat_map(|change| &change.causes).find(|cause| cause.from.is_none());
        let note = own.map(|cause| match (&cause.attribute, words::cause_kind(cause.kind)) {
            (Some(attribute), kind) => small(&format!("{attribute}: {kind}")),
            (None, kind) => kind.to_owned(),
        });
        Self { note: note.unwrap_or_default(), ..card }
    }

    pub fn count_text(&self) -> Option<String> {
        self.count.map(|count| format!("×{}", words::number(count)))
    }

    /// Its words in one line, for a screen reader.
    pub fn spoken(&self) -> String {
        let count = self.count_text().unwrap_or_default();
        [words::action_class(self.action), &self.title, &count, &self.eyebrow, &self.note].join(" ")
    }

    pub fn line_count(&self) -> usize {
        1 + usize::from(!self.eyebrow.is_empty()) + usize::from(!self.note.is_empty())
    }

    pub fn size(&self) -> Size {
        let text_width = text::width(&self.title, TITLE_FONT)
            .max(text::width(&self.eyebrow, SMALL_FONT))
            .max(text::width(&self.note, SMALL_FONT));

        Size {
            width: (TEXT_INSET + text_width + 1.5 * PADDING).max(MIN_WIDTH).ceil(),
            height: (self.line_count() as f64 * LINE_HEIGHT + 2.0 * PADDING).max(38.0),
        }
    }
}

/// The text, cut to fit one of a card's small lines.
pub fn small(line: &str) -> String {
    text::clip(line, SMALL_FONT, MAX_TEXT_WIDTH)
}

pub fn pill_width(label: &str) -> f64 {
    (text::width(label, SMALL_FONT) + 12.0).ceil()
}
