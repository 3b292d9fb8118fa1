//! The three views of a plan as graphs, and their drawing as SVG.
//!
//! A view makes a *draft*, with a card for each unit of a folding. `bundle` merges a draft's cards,
//! and the view then *finishes* it with labels, lanes and layers. `fit` chooses how far all that goes.

mod bundle;
pub mod camera;
mod card;
mod dependencies;
pub mod drawing;
pub mod export;
pub mod fit;
pub mod glyph;
mod labels;
pub mod marks;
mod order;
mod origins;
mod outage;
mod outline;
pub mod paint;
pub mod place;
pub mod progress;
mod reduce;
pub mod svg;
#[cfg(test)]
mod tests;
mod text;
mod why;

use rustc_hash::FxHashMap;

pub use card::{Card, Tag};
pub use outage::Outage;

use crate::layout;
use crate::model::fold::{Folding, Folds, fold};
use crate::model::index::{Index, ResourceId};
use crate::model::selection::{Link, Selection};
use crate::model::state::View;

#[derive(Clone)]
pub enum Node {
    Card(Box<Card>),
    /// The attribute through which a cause acts. Edges pass through it.
    Label {
        text: String,
        forces: bool,
    },
    /// Where many steps wait for many others.
    Junction(order::Rank),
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
    /// The first of the strongest links that it stands for.
    pub link: Option<Link>,
}

/// A titled frame around one lane's nodes.
#[derive(Clone)]
pub struct Frame {
    pub lane: usize,
    pub title: String,
    /// The module that closes when the title is clicked.
    pub module: Option<String>,
}

/// How much room a scene's parts may take.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Density {
    /// Edges have labels, and modules have frames.
    #[default]
    Roomy,
    /// Narrower cards say all that themselves.
    Compact,
    /// The same, for a phone.
    Narrow,
}

/// One view's graph, before it is laid out.
#[derive(Clone, Default)]
pub struct Scene {
    pub view: View,
    pub density: Density,
    /// The units of its folded cards, in which a selected group is looked for.
    pub groups: Folding,
    /// The cards come first.
    pub nodes: Vec<Node>,
    /// Each node's lane.
    pub lanes: Vec<usize>,
    /// Each node's layer, if the view decides them.
    pub layers: Option<Vec<usize>>,
    pub edges: Vec<Edge>,
    pub frames: Vec<Frame>,
    pub outages: Vec<Outage>,
    /// The position of each edge while it is a draft.
    joined: FxHashMap<(usize, usize), usize>,
}

/// What decides which resources a scene shows, and how they fold.
#[derive(Clone, Copy)]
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
    fn empty(view: View) -> Self {
        Self { view, ..Self::default() }
    }

    fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.lanes.push(0);
        self.nodes.len() - 1
    }

    fn add_card(&mut self, card: Card) -> usize {
        self.add(Node::Card(Box::new(card)))
    }

    /// Adds an edge, unless the two nodes are one or have one that is as strong.
    fn join(&mut self, from: usize, to: usize, kind: EdgeKind, link: Option<Link>) {
        if from == to {
            return;
        }
        let edge = Edge { from, to, kind, link };
        let position = *self.joined.entry((from, to)).or_insert(self.edges.len());
        match self.edges.get_mut(position) {
            None => self.edges.push(edge),
            Some(old) if old.kind == kind || old.kind == EdgeKind::Forces => {}
            Some(old) if kind != EdgeKind::Dashed => *old = edge,
            Some(_) => {}
        }
    }

    fn sort_edges(&mut self, key: &dyn Fn(&Edge) -> [usize; 2]) {
        let order = ranked(self.edges.len(), &|edge| key(&self.edges[edge]));
        self.edges = order.into_iter().map(|edge| self.edges[edge]).collect();
    }

    /// The layer of each node that has an edge.
    fn depths(&self) -> Vec<Option<usize>> {
        layout::layers_of_linked(&layout::Graph {
            nodes: vec![layout::Node::default(); self.nodes.len()],
            edges: self.edges.iter().map(|edge| (edge.from, edge.to)).collect(),
            layers: None,
        })
    }

    /// Turns a draft into what is drawn.
    fn finished(mut self, index: &Index, density: Density) -> Self {
        self.density = density;
        match self.view {
            View::Why => why::finish(index, &mut self),
            View::Order => order::finish(index, &mut self),
            View::Dependencies => dependencies::finish(&mut self),
        }
        labels::shorten_cards(&mut self);
        let folded = self.cards().map(|(_, card)| &card.unit).filter(|unit| unit.fold.is_some());
        self.groups.units = folded.cloned().collect();
        self
    }

    pub fn card(&self, node: usize) -> Option<&Card> {
        match self.nodes.get(node)? {
            Node::Card(card) => Some(card),
            Node::Label { .. } | Node::Junction(_) => None,
        }
    }

    pub fn cards(&self) -> impl Iterator<Item = (usize, &Card)> {
        (0..self.nodes.len()).map_while(|node| Some((node, self.card(node)?)))
    }

    fn cards_mut(&mut self) -> impl Iterator<Item = &mut Card> {
        self.nodes.iter_mut().map_while(|node| match node {
            Node::Card(card) => Some(&mut **card),
            Node::Label { .. } | Node::Junction(_) => None,
        })
    }

    /// What a click on the node selects. Of stacked steps it takes the first, whose failure can
    /// then be played out.
    pub fn selection(&self, index: &Index, node: usize) -> Option<Selection> {
        let Some(card) = self.card(node) else {
            let edge = self.edges.iter().find(|edge| edge.to == node)?;
            return self.edge_selection(index, edge);
        };
        Some(match (card.steps.first(), card.origins.first()) {
            _ if card.unit.is_bundle() => Selection::unit(index, &card.unit),
            (Some(&step), _) => Selection::step(index, step),
            (_, Some(&origin)) => Selection::origin(index, origin),
            (None, None) => Selection::unit(index, &card.unit),
        })
    }

    /// What a click on the edge selects: its link, or else the origin that it comes from.
    pub fn edge_selection(&self, index: &Index, edge: &Edge) -> Option<Selection> {
        let origin = || Some(Selection::origin(index, *self.card(edge.from)?.origins.first()?));
        edge.link.map(|link| Selection::link(index, link)).or_else(origin)
    }
}

/// The positions below `count` by their keys, with ties in order. Each distinct call of a sort adds
/// kilobytes to the viewer's download, so the scenes share this one.
fn ranked(count: usize, key: &dyn Fn(usize) -> [usize; 2]) -> Vec<usize> {
    let mut keyed: Vec<_> = (0..count).map(|position| (key(position), position)).collect();
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, position)| position).collect()
}
