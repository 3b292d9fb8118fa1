//! Turns a drawing into SVG elements, leaving out what is off screen.

use std::fmt::Write;

use planlens_core::report::Certainty;

use super::card::{self, LINE_HEIGHT, SMALL_FONT, TEXT_INSET};
use super::drawing::{Band, Drawing, PILL_HEIGHT};
use super::marks::Marks;
use super::outline::{arrow, curve};
use super::svg::Element;
use super::{Card, EdgeKind, Node, Scene, Tag, glyph, text};
use crate::layout::{Direction, Point, Rect};
use crate::model::index::Index;
use crate::model::outcome::Outcome;
use crate::model::words;

/// With more nodes than this in the window, they are plain boxes.
const MAX_DETAILED_NODES: usize = 400;
/// With more edges than this in the window, they are one path that cannot be selected.
const MAX_DETAILED_EDGES: usize = 700;
/// More edges than this would only be a smear.
const MAX_SKETCHED_EDGES: usize = 3_000;
const CORNER: f64 = 8.0;

pub struct Picture<'a> {
    pub index: &'a Index,
    pub scene: &'a Scene,
    pub drawing: &'a Drawing,
    pub marks: &'a Marks,
}

fn within(rects: &[Rect], window: Rect) -> impl Iterator<Item = usize> {
    (0..rects.len()).filter(move |&n| rects[n].touches(window))
}

fn classes(names: &[(&str, bool)]) -> String {
    names.iter().filter(|(_, on)| *on).map(|(name, _)| *name).collect::<Vec<_>>().join(" ")
}

impl Picture<'_> {
    /// A bounded number of elements for what lies in `window`.
    pub fn on_screen(&self, window: Rect) -> Vec<Element> {
        if within(&self.drawing.layout.boxes, window).count() > MAX_DETAILED_NODES {
            std::iter::once(self.sketched_edges(window)).chain(self.blocks(window)).collect()
        } else if within(&self.drawing.edge_bounds, window).count() > MAX_DETAILED_EDGES {
            self.around(vec![self.sketched_edges(window)], window)
        } else {
            self.in_full(window)
        }
    }

    pub fn in_full(&self, window: Rect) -> Vec<Element> {
        let edges = |lit: bool| {
            within(&self.drawing.edge_bounds, window)
                .filter(move |&edge| self.marks.edges[edge].lit == lit)
        };
        self.around(edges(false).chain(edges(true)).map(|edge| self.edge(edge)).collect(), window)
    }

    /// The edges, with the bands and frames below them and the nodes above.
    fn around(&self, edges: Vec<Element>, window: Rect) -> Vec<Element> {
        let bands = self.drawing.bands.iter().filter(|band| band.rect.touches(window));
        (bands.map(|band| self.band(band)))
            .chain(within(&self.drawing.frames, window).map(|frame| self.frame(frame)))
            .chain(edges)
            .chain(within(&self.drawing.layout.boxes, window).map(|node| self.node(node)))
            .collect()
    }

    fn sketched_edges(&self, window: Rect) -> Element {
        let layout = &self.drawing.layout;
        let edges = within(&self.drawing.edge_bounds, window).take(MAX_SKETCHED_EDGES);
        let lines: String =
            edges.map(|edge| curve(&layout.routes[edge], layout.direction)).collect();
        Element::group("edge").with([Element::path("line", lines)])
    }

    /// One path for all the cards of each action.
    fn blocks(&self, window: Rect) -> impl Iterator<Item = Element> {
        let mut outlines = Vec::new();
        for (node, card) in self.scene.cards() {
            let rect = self.drawing.layout.boxes[node];
            if rect.touches(window) {
                let [x, y, w, h] = [rect.x, rect.y, rect.width, rect.height].map(|n| n as i64);
                let known = outlines.iter().position(|(action, _)| *action == card.action);
                let position = known.unwrap_or_else(|| {
                    outlines.push((card.action, String::new()));
                    outlines.len() - 1
                });
                let _ = write!(outlines[position].1, "M{x} {y}h{w}v{h}h-{w}z");
            }
        }
        outlines.into_iter().map(|(action, outline)| {
            let class = format!("glyph {}", words::action_class(action));
            Element::group(class).with([Element::path("shape", outline)])
        })
    }

    fn band(&self, &Band { wave, rect }: &Band) -> Element {
        let at = match self.drawing.layout.direction {
            Direction::Right => Point { x: rect.centre().x, y: rect.y + 17.0 },
            Direction::Down => Point { x: rect.x + 32.0, y: rect.centre().y },
        };
        let heading = Element::label("heading", at.x, at.y, &format!("Step {wave}"));
        Element::group("band").with([Element::rect("strip", rect, CORNER), heading])
    }

    fn frame(&self, position: usize) -> Element {
        let (frame, rect) = (&self.scene.frames[position], self.drawing.frames[position]);
        let words = text::clip(&frame.title, SMALL_FONT, rect.width - 28.0);
        let mut title = Element::label("heading", rect.x + 14.0, rect.y + 14.0, &words);
        if frame.module.is_some() {
            let hint = Element::new("title").holding(&format!("Fold {}", frame.title));
            title = title.set("data-frame", position).with([hint]);
        }
        Element::group("frame").with([Element::rect("outline", rect, 12.0), title])
    }

    fn edge(&self, position: usize) -> Element {
        let (edge, mark) = (&self.scene.edges[position], self.marks.edges[position]);
        let (route, direction) =
            (&self.drawing.layout.routes[position], self.drawing.layout.direction);
        let class = classes(&[
            ("edge", true),
            ("forces", edge.kind == EdgeKind::Forces),
            ("dashed", edge.kind == EdgeKind::Dashed),
            ("selected", mark.selected),
            ("lit", mark.lit),
            ("faded", self.marks.fades_rest && !mark.lit),
        ]);
        let (outline, head) = match self.scene.card(edge.to).map(|_| arrow(route, direction)) {
            Some((shaft, head)) => (shaft, Some(Element::path("head", head))),
            None => (curve(route, direction), None),
        };
        let group = Element::group(class).with([Element::path("line", &outline)]).with(head);
        match edge.link {
            Some(_) => group.set("data-edge", position).with([Element::path("reach", outline)]),
            None => group,
        }
    }

    fn node(&self, node: usize) -> Element {
        let (rect, mark) = (self.drawing.layout.boxes[node], self.marks.nodes[node]);
        let faded = ("faded", self.marks.fades_rest && !mark.lit);
        match &self.scene.nodes[node] {
            Node::Card(card) => self.card(node, card).moved(rect.x, rect.y),
            Node::Label { text, forces } => {
                pill(&classes(&[("attribute", true), ("forces", *forces), faded]), text, rect)
            }
            Node::Junction => Element::rect(&classes(&[("junction", true), faded]), rect, 5.0),
        }
        .set("data-node", node)
    }

    fn card(&self, node: usize, card: &Card) -> Element {
        let (mark, outcome) = (self.marks.nodes[node], self.marks.outcomes[node]);
        let rect = Rect { x: 0.0, y: 0.0, ..self.drawing.layout.boxes[node] };
        let middle = rect.height / 2.0;
        let class = classes(&[
            ("node", true),
            (words::action_class(card.action), true),
            ("selected", mark.selected),
            ("lit", mark.lit),
            ("faded", !mark.lit && (self.marks.fades_rest || card.context)),
            ("failing", matches!(card.tag, Some(Tag::Fails(_)))),
            (outcome.map_or("", Outcome::class), outcome.is_some()),
        ]);
        let hint = Element::new("title").holding(&self.scene.folding.units[card.unit].address());
        let behind =
            card.count.map(|_| Element::rect("behind", Rect { x: 4.0, y: 4.0, ..rect }, CORNER));
        let halo = mark.selected.then(|| Element::rect("halo", rect.grown(3.0), CORNER + 3.0));
        let glyph = glyph::action(card.action).moved(9.0, middle - glyph::SIZE / 2.0);
        let count = card
            .count_text()
            .map(|count| pill_ending_at("count", &count, rect.width + 4.0, rect.height + 2.5));
        let tag = tag(card, outcome).map(|(class, word)| {
            pill_ending_at(&format!("tag {class}"), word, rect.width + 4.0, -3.0)
        });
        let badge = card.severity.map(|severity| glyph::severity(severity).moved(-7.0, -8.0));
        Element::group(class)
            .with([hint].into_iter().chain(behind).chain(halo))
            .with([Element::rect("box", rect, CORNER), glyph])
            .with(lines(card, middle).chain(count).chain(tag).chain(badge))
    }
}

/// The class and word for a card's upper edge. A step that is expected to fail says so unless the
/// failure being played out supposes otherwise.
fn tag(card: &Card, outcome: Option<Outcome>) -> Option<(&'static str, &'static str)> {
    match (card.tag, outcome) {
        (Some(Tag::Fails(certainty)), _)
            if !matches!(outcome, Some(Outcome::NeverRun | Outcome::DoneBefore)) =>
        {
            let word = match certainty {
                Certainty::Certain => "fails here",
                Certainty::Likely => "likely fails",
                Certainty::Possible => "may fail",
            };
            Some(("fails", word))
        }
        (_, Some(outcome)) => Some((outcome.class(), outcome.word())),
        (tag, None) => tag.map(|_| ("root", "root cause")),
    }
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

fn pill(class: &str, label: &str, rect: Rect) -> Element {
    let Point { x, y } = rect.centre();
    Element::group(format!("pill {class}"))
        .with([Element::rect("back", rect, rect.height / 2.0), Element::label("word", x, y, label)])
}

fn pill_ending_at(class: &str, label: &str, right: f64, middle: f64) -> Element {
    let (width, height) = (card::pill_width(label), PILL_HEIGHT - 2.0);
    pill(class, label, Rect { x: right - width, y: middle - height / 2.0, width, height })
}
