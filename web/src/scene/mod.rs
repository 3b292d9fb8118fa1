//! The three views of a plan as graphs, and their drawing as SVG.

pub mod camera;
mod card;
mod dependencies;
pub mod drawing;
pub mod export;
pub mod glyph;
pub mod marks;
mod order;
mod outline;
pub mod paint;
mod reduce;
pub mod svg;
#[cfg(test)]
mod tests;
mod text;
mod why;

use std::collections::HashSet;

pub use card::{Card, Tag};

use crate::model::fold::{Folding, Folds, fold};
use crate::model::index::{Index, ResourceId};
use crate::model::selection::{Link, Selection};
use crate::model::state::View;

pub enum Node {
    Card(Card),
    /// The attribute through which a cause acts. Edges pass through it.
    Label {
        text: String,
        forces: bool,
    },
    /// Where many steps wait for many others.
    Junction,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EdgeKind {
    Plain,
    /// It carries a value that forces a replacement.
    Forces,
    /// It is weaker than the view's others: a link that is inferred, or a use that causes nothing.
    Dashed,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    /// The first of the links that it stands for.
    pub link: Option<Link>,
}

/// A titled frame around one lane's nodes.
pub struct Frame {
    pub lane: usize,
    pub title: String,
    /// The module that closes when the title is clicked.
    pub module: Option<String>,
}

/// One view's graph, before it is laid out.
pub struct Scene {
    pub view: View,
    pub folding: Folding,
    pub nodes: Vec<Node>,
    /// Each node's lane.
    pub lanes: Vec<usize>,
    /// Each node's layer, if the view decides them.
    pub layers: Option<Vec<usize>>,
    pub edges: Vec<Edge>,
    pub frames: Vec<Frame>,
    joined: HashSet<(usize, usize)>,
}

/// What decides which resources a scene shows, and how they fold.
pub struct Scope<'a> {
    pub index: &'a Index,
    /// For each resource, whether the filter lets it through.
    pub matches: &'a [bool],
    pub folds: &'a Folds,
    pub pinned: Option<ResourceId>,
}

impl Scope<'_> {
    /// For each resource, whether it is a change that the filter lets through.
    pub fn matching_changes(&self) -> Vec<bool> {
        let resources = self.index.resources.iter().zip(self.matches);
        resources.map(|(resource, &matches)| matches && resource.action.is_some()).collect()
    }

    pub fn fold(&self, shown: &[bool]) -> Folding {
        fold(self.index, shown, self.folds, self.pinned)
    }
}

impl Scene {
    pub fn new(view: View, scope: &Scope) -> Self {
        match view {
            View::Why => why::scene(scope),
            View::Order => order::scene(scope),
            View::Dependencies => dependencies::scene(scope),
        }
    }

    fn empty(view: View, folding: Folding) -> Self {
        Self {
            view,
            folding,
            nodes: Vec::new(),
            lanes: Vec::new(),
            layers: None,
            edges: Vec::new(),
            frames: Vec::new(),
            joined: HashSet::new(),
        }
    }

    fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.lanes.push(0);
        self.nodes.len() - 1
    }

    /// Adds an edge, unless the two nodes are one or have it already.
    fn join(&mut self, from: usize, to: usize, kind: EdgeKind, link: Option<Link>) {
        if from != to && self.joined.insert((from, to)) {
            self.edges.push(Edge { from, to, kind, link });
        }
    }

    pub fn card(&self, node: usize) -> Option<&Card> {
        match self.nodes.get(node)? {
            Node::Card(card) => Some(card),
            Node::Label { .. } | Node::Junction => None,
        }
    }

    pub fn cards(&self) -> impl Iterator<Item = (usize, &Card)> {
        (0..self.nodes.len()).filter_map(|node| Some((node, self.card(node)?)))
    }

    /// What a click on the node selects. Of folded steps it takes the first, whose failure can then
    /// be played out.
    pub fn selection(&self, index: &Index, node: usize) -> Option<Selection> {
        let Some(card) = self.card(node) else {
            let link = self.edges.iter().find(|edge| edge.from == node)?.link?;
            return Some(Selection::link(index, link));
        };
        Some(match card.steps.first() {
            Some(&step) => Selection::step(index, step),
            None => Selection::unit(index, &self.folding.units[card.unit]),
        })
    }
}
