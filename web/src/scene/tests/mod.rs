//! What the scene tests share.

mod fitting;
mod views;

use planlens_core::report::{Cause, CauseKind, Op, PlanReport, Step};

use super::fit::{Drawn, Fit};
use super::marks::Marks;
use super::{Node, Scene, Scope};
use crate::layout::Size;
use crate::model::filter::Filter;
use crate::model::fixtures::{indexed, replacement};
use crate::model::focus::Focus;
use crate::model::fold::{Fold, Folds};
use crate::model::index::{Index, ResourceId};
use crate::model::selection::Selection;
use crate::model::state::View;

/// The canvas of a 1280×800 window, and of a phone.
const LAPTOP: Size = Size { width: 672.0, height: 568.0 };
const PHONE: Size = Size { width: 384.0, height: 480.0 };

/// A view as the user has left it.
struct Visit<'a> {
    index: &'a Index,
    view: View,
    room: Size,
    search: &'a str,
    folds: Folds,
    pinned: Option<ResourceId>,
}

impl<'a> Visit<'a> {
    fn new(index: &'a Index, view: View, room: Size) -> Self {
        Self { index, view, room, search: "", folds: Folds::default(), pinned: None }
    }

    fn drawn(&self) -> Drawn {
        let filter = Filter { search: self.search.into(), ..Filter::default() };
        let matches = &filter.apply(self.index).resources;
        let scope = Scope { index: self.index, matches, folds: &self.folds, pinned: self.pinned };
        Fit::new(self.view, &scope, self.room, None).drawn(&scope)
    }
}

/// The view with nothing folded.
fn searched(index: &Index, view: View, search: &str) -> Scene {
    let mut visit = Visit { search, ..Visit::new(index, view, LAPTOP) };
    visit.folds.open(Fold::All);
    (*visit.drawn().scene).clone()
}

fn marks(index: &Index, scene: &Scene, selection: Option<Selection>) -> Marks {
    let target = selection.and_then(|selection| selection.resolve(index, &[&scene.groups]));
    Marks::new(index, scene, &Focus::new(index, target))
}

fn name(scene: &Scene, node: usize) -> &str {
    match &scene.nodes[node] {
        Node::Card(card) => &card.unit.name,
        Node::Label { text, .. } => text,
        Node::Junction(_) => "junction",
    }
}

fn edges(scene: &Scene) -> Vec<(&str, &str)> {
    scene.edges.iter().map(|edge| (name(scene, edge.from), name(scene, edge.to))).collect()
}

fn step(op: Op, change: Option<usize>, wave: u32, id: &str, after: &[String]) -> Step {
    Step { id: id.into(), op, change, wave, after: after.to_vec(), ..Step::default() }
}

/// Each change is caused by its `parent` and waits for it. No two can be stacked.
fn tree(size: usize, parent: fn(usize) -> Option<usize>) -> Index {
    let address = |n: usize| format!("t{n}.x");
    let mut plan = PlanReport::default();
    for n in 0..size {
        let (from, wave) = (parent(n).map(address), parent(n).map_or(0, |it| plan.steps[it].wave));
        let after = Vec::from_iter(from.clone());
        plan.steps.push(step(Op::Create, Some(n), wave + 1, &address(n), &after));
        plan.changes.push(replacement(address(n)));
        let cause =
            Cause { kind: CauseKind::Upstream, attribute: None, from, message: String::new() };
        plan.changes[n].causes.push(cause);
    }
    indexed(plan)
}

fn chain(length: usize) -> Index {
    tree(length, |n| n.checked_sub(1))
}
