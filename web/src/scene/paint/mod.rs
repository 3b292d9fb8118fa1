//! Turns a drawing into SVG elements, leaving out what is off screen.

mod backdrop;
mod card;

use std::fmt::Write;

use super::drawing::Drawing;
use super::marks::Marks;
use super::outline::{arrow, curve};
use super::svg::Element;
use super::{Card, EdgeKind, Node, Scene};
use crate::layout::{Point, Rect};
use crate::model::index::Index;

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
        (self.backdrop(window).into_iter())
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

    fn blocks(&self, window: Rect) -> Vec<Element> {
        let boxes = &self.drawing.layout.boxes;
        let blocks = self.scene.cards().map(|(node, card)| (card.class(), boxes[node]));
        shapes(&mut blocks.filter(|(_, rect)| rect.touches(window)))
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
        match self.scene.edge_selection(self.index, edge) {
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
            Node::Junction(_) => Element::rect(&classes(&[("junction", true), faded]), rect, 5.0),
        }
        .set("data-node", node)
    }

    /// The whole drawing as plain boxes, with a dot for each finding and the selection outlined.
    pub fn overview(&self, dot_size: f64) -> Vec<Element> {
        let bounds = self.drawing.bounds;
        let dot = |card: &Card, rect: Rect| {
            let corner = Rect { width: 0.0, height: 0.0, ..rect }.grown(dot_size / 2.0);
            card.severity.map(|severity| (severity.as_str(), corner))
        };
        let boxes = &self.drawing.layout.boxes;
        let dots = self.scene.cards().filter_map(|(node, card)| dot(card, boxes[node]));
        let anchor = self.marks.anchor.map(|node| boxes[node].grown(dot_size / 2.0));
        let edges =
            (self.scene.edges.len() <= MAX_DETAILED_EDGES).then(|| self.sketched_edges(bounds));
        let mut parts = Vec::from_iter(edges);
        parts.extend(self.blocks(bounds));
        parts.extend(shapes(&mut dots.filter(|&(class, _)| class != "note")));
        parts.extend(anchor.map(|rect| Element::rect("anchor", rect, 0.0)));
        parts
    }
}

/// One path for all the rectangles of each class.
fn shapes(rects: &mut dyn Iterator<Item = (&str, Rect)>) -> Vec<Element> {
    let mut outlines: Vec<(&str, String)> = Vec::new();
    for (class, rect) in rects {
        let [x, y, w, h] = [rect.x, rect.y, rect.width, rect.height].map(|n| n as i64);
        let position =
            outlines.iter().position(|(known, _)| *known == class).unwrap_or_else(|| {
                outlines.push((class, String::new()));
                outlines.len() - 1
            });
        let _ = write!(outlines[position].1, "M{x} {y}h{w}v{h}h-{w}z");
    }
    let shape = |(class, outline): (&str, String)| {
        Element::group(format!("glyph {class}")).with([Element::path("shape", outline)])
    };
    outlines.into_iter().map(shape).collect()
}

fn pill(class: &str, label: &str, rect: Rect) -> Element {
    let Point { x, y } = rect.centre();
    Element::group(format!("pill {class}"))
        .with([Element::rect("back", rect, rect.height / 2.0), Element::label("word", x, y, label)])
}
