//! The box that stands for a resource, a step, an origin or a fold: its words and its size.

use planlens_core::report::{Certainty, ChangeAction, Severity};

use super::progress::Progress;
use super::{Density, Scope, text};
use crate::layout::Size;
use crate::model::fold::Unit;
use crate::model::index::Index;
use crate::model::words;
use planlens_core::compare::Status;

pub const TITLE_FONT: f64 = 12.5;
pub const SMALL_FONT: f64 = 11.0;
pub const LINE_HEIGHT: f64 = 15.0;
/// Where the text starts, to the right of the glyph.
pub const TEXT_INSET: f64 = 34.0;
const PADDING: f64 = 8.0;
pub const MIN_SIZE: Size = Size { width: 130.0, height: 38.0 };

/// A word on a card's upper edge.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Tag {
    RootCause,
    Origin,
    InferredOrigin,
    Fails(Certainty),
}

#[derive(Clone, Default)]
pub struct Card {
    /// The resources behind it. An origin's are those at which its cascades start.
    pub unit: Unit,
    /// In the Order view, the steps that it stands for.
    pub steps: Vec<usize>,
    /// The first and the last wave of those.
    pub waves: (u32, u32),
    /// What became of them, if there is a log.
    pub progress: Option<Progress>,
    /// In the Why view, the origins that it stands for.
    pub origins: Vec<usize>,
    pub action: Option<ChangeAction>,
    /// Whether it is a bundle of different actions.
    pub mixed: bool,
    /// What a step does. It starts the eyebrow.
    pub verb: &'static str,
    /// The small line above the title. It may be empty, as may `note`.
    pub eyebrow: String,
    /// What a bundle holds, to be listed in the eyebrow as far as there is room.
    pub contents: Vec<String>,
    pub title: String,
    /// The small line below the title.
    pub note: String,
    /// Whether the note names attributes that force a replacement.
    pub note_forces: bool,
    /// How many things it stands for, if it is folded.
    pub count: Option<usize>,
    pub tag: Option<Tag>,
    /// The worst mark that a comparison gives any of its resources.
    pub compared: Option<Status>,
    pub severity: Option<Severity>,
    /// Whether it is shown only to explain others: the filter does not let it through.
    pub context: bool,
}

impl Density {
    /// How wide a line of a card may be.
    pub fn text_width(self) -> f64 {
        match self {
            Self::Roomy => 290.0,
            Self::Compact => 184.0,
            Self::Narrow => 156.0,
        }
    }
}

impl Card {
    /// A card with the unit's module and name, and no note.
    pub fn plain(scope: &Scope, unit: Unit) -> Self {
        Self {
            action: unit.action,
            eyebrow: words::short_module(&unit.module),
            title: unit.name.clone(),
            count: unit.fold.as_ref().map(|_| unit.members.len()),
            severity: unit.severity,
            compared: unit
                .members
                .iter()
                .filter_map(|&id| scope.index.resources[id].compared)
                .max(),
            context: !unit.members.iter().any(|&id| scope.matches[id]),
            unit,
            ..Self::default()
        }
    }

    /// A card whose note says what forces its replacement, or else what its first cause is.
    pub fn explained(scope: &Scope, unit: Unit) -> Self {
        let changes = || unit.members.iter().filter_map(|&id| scope.index.change(id));
        let causes = || changes().flat_map(|change| &change.causes);
        let mut forcing = changes().flat_map(|change| &change.forced_by);
        let (note, note_forces) = if unit.is_module() {
            (tally(changes().map(|change| Some(change.action))).join(", "), false)
        } else if let Some(first) = forcing.next() {
            let more = if forcing.any(|other| other != first) { " and more" } else { "" };
            (format!("forced by {first}{more}"), true)
        } else {
            let cause = causes().find(|cause| cause.from.is_none()).or_else(|| causes().next());
            let note = cause.map(|cause| match (&cause.attribute, words::cause_kind(cause.kind)) {
                (Some(attribute), kind) => format!("{attribute}: {kind}"),
                (None, kind) => kind.to_owned(),
            });
            (note.unwrap_or_default(), false)
        };
        Self { note, note_forces, ..Self::plain(scope, unit) }
    }

    /// A number for each thing that it stands for. They are the same however a view is folded.
    pub fn items(&self, index: &Index) -> impl Iterator<Item = usize> {
        let (items, first) = match (&self.steps, &self.origins) {
            (steps, _) if !steps.is_empty() => (steps, 0),
            (_, origins) if !origins.is_empty() => (origins, index.resources.len()),
            _ => (&self.unit.members, 0),
        };
        items.iter().map(move |item| first + item)
    }

    /// One more than the largest of any card's [`Card::items`].
    pub fn item_limit(index: &Index) -> usize {
        index.steps.len().max(index.resources.len() + index.plan().origins.len())
    }

    /// Whether only the plan that this one is compared with changes it.
    pub fn is_gone(&self) -> bool {
        self.action.is_none() && self.compared == Some(Status::Gone)
    }

    pub fn is_origin(&self) -> bool {
        !self.origins.is_empty()
    }

    /// What a comparison says of it: `new`, or `2 new` if it says less of the others.
    pub fn comparison(&self, index: &Index) -> Option<String> {
        let (mark, members) = (self.compared?, &self.unit.members);
        let count =
            members.iter().filter(|&&id| index.resources[id].compared == Some(mark)).count();
        let share = (count < members.len()).then(|| words::number(count) + " ");
        Some(share.unwrap_or_default() + mark.as_str())
    }

    /// Its class in the stylesheet.
    pub fn class(&self) -> &'static str {
        match (self.is_origin(), self.mixed) {
            (true, _) => "origin",
            (_, true) => "mixed",
            _ if self.is_gone() => "gone",
            _ => words::action_class(self.action),
        }
    }

    pub fn count_text(&self) -> Option<String> {
        self.count.map(|count| format!("×{}", words::number(count)))
    }

    /// Its words in one line, for a screen reader.
    pub fn spoken(&self) -> String {
        let count = self.count_text().unwrap_or_default();
        let compared = self.compared.map_or("", Status::as_str);
        let progress = self.progress.map(Progress::words).unwrap_or_default();
        [self.class(), &self.unit.address(), &count, self.verb, &self.note, &progress, compared]
            .join(" ")
    }

    pub fn line_count(&self) -> usize {
        1 + usize::from(!self.eyebrow.is_empty()) + usize::from(!self.note.is_empty())
    }

    pub fn size(&self) -> Size {
        let text_width = text::width(&self.title, TITLE_FONT)
            .max(text::width(&self.eyebrow, SMALL_FONT))
            .max(text::width(&self.note, SMALL_FONT));

        Size {
            width: (TEXT_INSET + text_width + 1.5 * PADDING).max(MIN_SIZE.width).ceil(),
            height: (self.line_count() as f64 * LINE_HEIGHT + 2.0 * PADDING).max(MIN_SIZE.height),
        }
    }
}

/// How many there are of each action, the most destructive first: `3 replace`.
pub fn tally(actions: impl Iterator<Item = Option<ChangeAction>>) -> Vec<String> {
    let mut counts: Vec<(Option<ChangeAction>, usize)> = Vec::new();
    let order = |action: Option<ChangeAction>| (action.is_none(), action);
    for action in actions {
        let position = counts.partition_point(|&(other, _)| order(other) < order(action));
        match counts.get_mut(position).filter(|(other, _)| *other == action) {
            Some((_, count)) => *count += 1,
            None => counts.insert(position, (action, 1)),
        }
    }
    let spelt = |(action, count)| [&words::number(count), words::action_class(action)].join(" ");
    counts.into_iter().map(spelt).collect()
}

pub fn pill_width(label: &str) -> f64 {
    (text::width(label, SMALL_FONT) + 12.0).ceil()
}
