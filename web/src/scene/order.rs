//! The Order view: the apply's steps in waves. A replacement is two steps.

use std::collections::HashMap;

use planlens_core::report::{ChangeAction, Op};

use super::reduce::{drop_idle_junctions, drop_implied_edges};
use super::{Card, EdgeKind, Node, Scene, Scope, Tag, card};
use crate::model::fold::Unit;
use crate::model::selection::Link;
use crate::model::state::View;
use crate::model::words;

/// A hidden step that waits for more nodes than this is drawn as a junction.
const MAX_PASSED_ALONG: usize = 3;

/// A node that something waits for, and one of the steps behind it.
#[derive(Clone, Copy)]
struct Source {
    node: usize,
    step: usize,
}

/// A node's wave, and its place among the junctions that follow that wave.
pub type Rank = (usize, usize);

struct Builder<'a> {
    scope: &'a Scope<'a>,
    scene: Scene,
    ranks: Vec<Rank>,
    /// Each step's node. Joins and the steps that the filter hides have none.
    node_of: Vec<Option<usize>>,
}

pub fn scene(scope: &Scope) -> Scene {
    let scene = Scene::empty(View::Order, scope.fold(&scope.matching_changes()));
    let node_of = vec![None; scope.index.steps.len()];
    let mut builder = Builder { scope, scene, ranks: Vec::new(), node_of };
    builder.add_cards();
    builder.add_edges();

    let Builder { mut scene, ranks, .. } = builder;
    drop_implied_edges(&mut scene, &ranks);
    let ranks = drop_idle_junctions(&mut scene, &ranks);
    // The layout breaks ties by the order of the edges, so they go back to the plan's own.
    scene.edges.sort_by_key(|edge| (edge.to, edge.from));
    let mut layers = vec![0; ranks.len()];
    let mut order: Vec<usize> = (0..ranks.len()).collect();
    order.sort_by_key(|&node| ranks[node]);
    for (layer, nodes) in order.chunk_by(|&a, &b| ranks[a] == ranks[b]).enumerate() {
        nodes.iter().for_each(|&node| layers[node] = layer);
    }
    scene.layers = Some(layers);
    scene
}

impl Builder<'_> {
    fn add_cards(&mut self) {
        let index = self.scope.index;
        let mut nodes = HashMap::new();
        for &position in &index.operations {
            let (step, links) = (&index.plan().steps[position], &index.steps[position]);
            let Some(unit) = links.resource.and_then(|id| self.scene.folding.unit_of[id]) else {
                continue;
            };
            let node = *nodes.entry((unit, step.op, step.wave)).or_insert_with(|| {
                self.ranks.push((step.wave as usize, 0));
                let card = step_card(self.scope, unit, &self.scene.folding.units[unit], step.op);
                self.scene.add(Node::Card(card))
            });
            if let Node::Card(card) = &mut self.scene.nodes[node] {
                card.steps.push(position);
                card.count = (card.steps.len() > 1).then_some(card.steps.len());
                card.severity = card.severity.max(links.severity);
                card.tag = links.fails.map(Tag::Fails).or(card.tag);
            }
            self.node_of[position] = Some(node);
        }
    }

    /// A step without a node passes its own inputs along to those that wait for it.
    fn add_edges(&mut self) {
        let own = |(step, node): (usize, &Option<usize>)| {
            Vec::from_iter(node.map(|node| Source { node, step }))
        };
        let mut sources: Vec<Vec<Source>> = self.node_of.iter().enumerate().map(own).collect();
        let mut junctions = HashMap::new();
        for (position, links) in self.scope.index.steps.iter().enumerate() {
            let mut inputs: Vec<Source> =
                links.after.iter().flat_map(|&step| &sources[step]).copied().collect();
            inputs.sort_by_key(|input| input.node);
            inputs.dedup_by_key(|input| input.node);
            if let Some(node) = self.node_of[position] {
                for input in inputs {
                    let link = Link::Wait(input.step, position);
                    self.scene.join(input.node, node, EdgeKind::Plain, Some(link));
                }
            } else if inputs.len() <= MAX_PASSED_ALONG {
                sources[position] = inputs;
            } else {
                let nodes: Vec<usize> = inputs.iter().map(|input| input.node).collect();
                let node =
                    *junctions.entry(nodes).or_insert_with_key(|nodes| self.add_junction(nodes));
                sources[position].push(Source { node, step: inputs[0].step });
            }
        }
    }

    fn add_junction(&mut self, inputs: &[usize]) -> usize {
        let (wave, place) = inputs.iter().map(|&node| self.ranks[node]).max().unwrap_or_default();
        self.ranks.push((wave, place + 1));
        let junction = self.scene.add(Node::Junction);
        inputs.iter().for_each(|&node| self.scene.join(node, junction, EdgeKind::Plain, None));
        junction
    }
}

fn step_card(scope: &Scope, unit_id: usize, unit: &Unit, op: Op) -> Card {
    let replaces = unit.action == Some(ChangeAction::Replace) && !unit.is_module();
    let verb = match op {
        Op::Delete if replaces => "delete old",
        Op::Create if replaces => "create new",
        _ => op.as_str(),
    };
    let eyebrow = match words::short_module(&unit.module) {
        module if module.is_empty() => verb.to_owned(),
        module => card::small(&format!("{verb} · {module}")),
    };
    Card {
        action: words::op_action(op),
        eyebrow,
        severity: None,
        ..Card::plain(scope, unit_id, unit)
    }
}
