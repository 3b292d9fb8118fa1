//! A card as SVG.

use planlens_core::report::Certainty;

use super::{CORNER, Picture, classes, pill};
use crate::layout::Rect;
use crate::model::outcome::Outcome;
use crate::scene::card::{LINE_HEIGHT, TEXT_INSET, pill_width};
use crate::scene::drawing::PILL_HEIGHT;
use crate::scene::marks::{Mark, OutageEnd};
use crate::scene::progress::Progress;
use crate::scene::svg::Element;
use crate::scene::{Card, Tag, glyph};

impl Picture<'_> {
    pub(super) fn card(&self, node: usize, card: &Card) -> Element {
        let mark = self.marks.nodes[node];
        let rect = Rect { x: 0.0, y: 0.0, ..self.drawing.layout.boxes[node] };
        let middle = rect.height / 2.0;
        let class = classes(&[
            ("node", true),
            (card.class(), true),
            ("selected", mark.selected),
            ("lit", mark.lit),
            ("faded", !mark.lit && (self.marks.fades_rest || card.context)),
            ("failing", matches!(card.tag, Some(Tag::Fails(_)))),
            (mark.outcome.map_or("", Outcome::class), mark.outcome.is_some()),
            (card.progress.map_or("", Progress::class), card.progress.is_some()),
        ]);
        let hint = Element::new("title").holding(&self.hint(card));
        let behind =
            card.count.map(|_| Element::rect("behind", Rect { x: 4.0, y: 4.0, ..rect }, CORNER));
        let halo = mark.selected.then(|| Element::rect("halo", rect.grown(3.0), CORNER + 3.0));
        let glyph = match card {
            _ if card.is_origin() => glyph::origin(),
            _ if card.is_gone() => glyph::gone(),
            Card { mixed: true, .. } => glyph::mixed(),
            Card { action, .. } => glyph::action(*action),
        };
        let count = card.count_text().map(|count| unfolder(&count, rect).set("data-unfold", node));
        let tag = tag(card, mark).map(|(class, word)| {
            pill(&format!("tag {class}"), &word, pill_ending_at(&word, rect.width + 4.0, -2.0))
        });
        let compared = card.compared.zip(card.comparison(self.index)).map(|(mark, words)| {
            let rect = Rect { x: -4.0, ..pill_ending_at(&words, 0.0, rect.height + 2.0) };
            pill(&format!("compared {}", mark.as_str()), &words, rect)
        });
        let badge = card.severity.map(|severity| glyph::severity(severity).moved(-7.0, -8.0));
        Element::group(class)
            .with([hint].into_iter().chain(behind).chain(halo))
            .with([
                Element::rect("box", rect, CORNER),
                glyph.moved(9.0, middle - glyph::SIZE / 2.0),
            ])
            .with(lines(card, middle).chain(count).chain(tag).chain(compared).chain(badge))
    }

    /// What the card stands for, with nothing shortened: a bundle's first few members.
    fn hint(&self, card: &Card) -> String {
        const MAX_MEMBERS: usize = 12;
        let index = self.index;
        let names: Vec<&str> = match card {
            _ if card.is_origin() => {
                card.origins.iter().map(|&n| &*index.plan().origins[n].message).collect()
            }
            Card { unit, .. } if unit.is_bundle() => {
                unit.members.iter().map(|&id| &*index.resources[id].key).collect()
            }
            Card { unit, .. } => return unit.address(),
        };
        match names.split_at_checked(MAX_MEMBERS) {
            Some((first, rest @ [_, ..])) => {
                format!("{}\nand {} more", first.join("\n"), rest.len())
            }
            _ => names.join("\n"),
        }
    }
}

/// The class and word for a card's upper edge. A step that is expected to fail says so unless the
/// failure being played out supposes otherwise.
fn tag(card: &Card, mark: Mark) -> Option<(&'static str, String)> {
    if let Some(progress) = card.progress {
        return Some((progress.class(), progress.words()));
    }
    let is_reached = !matches!(mark.outcome, Some(Outcome::NeverRun | Outcome::DoneBefore));
    let own = card.tag.map(|tag| match tag {
        Tag::Fails(Certainty::Certain) => ("fails", "fails here"),
        Tag::Fails(Certainty::Likely) => ("fails", "likely fails"),
        Tag::Fails(Certainty::Possible) => ("fails", "may fail"),
        Tag::RootCause => ("root", "root cause"),
        Tag::Origin => ("origin", "origin"),
        Tag::InferredOrigin => ("origin", "inferred origin"),
    });
    let outage = mark.outage.map(|end| match end {
        OutageEnd::Down => ("down", "goes down"),
        OutageEnd::Up => ("up", "back up"),
        OutageEnd::Both => ("down", "down, then up"),
    });
    let outcome = mark.outcome.map(|outcome| (outcome.class(), outcome.word()));
    outage.or(own.filter(|_| is_reached)).or(outcome).map(|(class, word)| (class, word.to_owned()))
}

fn lines(card: &Card, middle: f64) -> impl Iterator<Item = Element> {
    let top = middle - (card.line_count() - 1) as f64 * LINE_HEIGHT / 2.0;
    let note = if card.note_forces { "small forces" } else { "small" };
    let lines = [("small", &card.eyebrow), ("name", &card.title), (note, &card.note)];
    lines.into_iter().filter(|(_, line)| !line.is_empty()).enumerate().map(
        move |(n, (class, line))| {
            Element::label(class, TEXT_INSET, top + n as f64 * LINE_HEIGHT, line)
        },
    )
}

/// The count on a folded card's lower edge, which unfolds it. A finger gets a margin.
fn unfolder(count: &str, card: Rect) -> Element {
    let label = format!("{count} ›");
    let rect = pill_ending_at(&label, card.width + 4.0, card.height + 1.0);
    let hint = Element::new("title").holding("Unfold");
    pill("count", &label, rect).with([Element::rect("reach", rect.grown(6.0), 0.0), hint])
}

fn pill_ending_at(label: &str, right: f64, middle: f64) -> Rect {
    let (width, height) = (pill_width(label), PILL_HEIGHT - 2.0);
    Rect { x: right - width, y: middle - height / 2.0, width, height }
}
