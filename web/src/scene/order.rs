//! The Order view: the apply's steps in waves. A replacement is two steps.

use planlens_core::report::{ChangeAction, Op};
use rustc_hash::FxHashMap;

use super::progress::{self, Progress};
use super::reduce::{drop_idle_junctions, drop_implied_edges};
use super::{Card, EdgeKind, Node, Scene, Scope, Tag, outage, ranked};
use crate::model::fold::{Folding, Unit};
use crate::model::index::Index;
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
pub type Rank = [usize; 2];

struct Builder<'a> {
    scope: &'a Scope<'a>,
    scene: Scene,
    /// Each step's node. Joins and the steps that the filter hides have none.
    node_of: Vec<Option<usize>>,
}

pub fn draft(scope: &Scope, folding: &Folding) -> Scene {
    let node_of = vec![None; scope.index.steps.len()];
    let mut builder = Builder { scope, scene: Scene::empty(View::Order), node_of };
    builder.add_cards(folding);
    builder.add_edges();
    builder.scene
}

pub fn finish(index: &Index, scene: &mut Scene) {
    let layers = layers(scene);
    drop_implied_edges(scene, &layers);
    drop_idle_junctions(scene, &layers);
    // The layout breaks ties by the order of the edges, so they go back to the plan's own.
    scene.sort_edges(&|edge| [edge.to, edge.from]);
    scene.layers = Some(self::layers(scene));
    scene.outages = outage::rails(index, scene);
}

fn rank(node: &Node) -> Rank {
    match node {
        Node::Card(card) => [card.waves.0 as usize, 0],
        Node::Junction(rank) => *rank,
        Node::Label { .. } => Rank::default(),
    }
}

/// Each node's layer: one for each rank that occurs.
pub fn layers(scene: &Scene) -> Vec<usize> {
    let rank = |node: usize| rank(&scene.nodes[node]);
    let mut layers = vec![0; scene.nodes.len()];
    let order = ranked(layers.len(), &rank);
    for (layer, nodes) in order.chunk_by(|&a, &b| rank(a) == rank(b)).enumerate() {
        nodes.iter().for_each(|&node| layers[node] = layer);
    }
    layers
}

impl Builder<'_> {
    /// One card for the steps of a unit that do the same in one wave, and fared alike.
    fn add_cards(&mut self, folding: &Folding) {
        let index = self.scope.index;
        let (mut groups, mut nodes) = (Vec::new(), FxHashMap::default());
        for &position in &index.operations {
            let step = &index.plan().steps[position];
            let Some(unit) = index.steps[position].resource.and_then(|id| folding.unit_of[id])
            else {
                continue;
            };
            let node = *nodes
                .entry((unit, step.op, step.wave, step.status.map(progress::class)))
                .or_insert_with(|| {
                    groups.push((unit, Vec::new()));
                    groups.len() - 1
                });
            groups[node].1.push(position);
            self.node_of[position] = Some(node);
        }
        for (unit, steps) in groups {
            self.scene.add_card(step_card(self.scope, &folding.units[unit], steps));
        }
    }

    /// A step without a node passes its own inputs along to those that wait for it.
    fn add_edges(&mut self) {
        let own = |(step, node): (usize, &Option<usize>)| {
            Vec::from_iter(node.map(|node| Source { node, step }))
        };
        let mut sources: Vec<Vec<Source>> = self.node_of.iter().enumerate().map(own).collect();
        let mut junctions = FxHashMap::default();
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
        let ranks = inputs.iter().map(|&node| rank(&self.scene.nodes[node]));
        let [wave, place] = ranks.max().unwrap_or_default();
        let junction = self.scene.add(Node::Junction([wave, place + 1]));
        inputs.iter().for_each(|&node| self.scene.join(node, junction, EdgeKind::Plain, None));
        junction
    }
}

fn step_card(scope: &Scope, whole: &Unit, steps: Vec<usize>) -> Card {
    let index = scope.index;
    let (first, links) = (&index.plan().steps[steps[0]], || steps.iter().map(|&n| &index.steps[n]));
    let members: Vec<_> = links().filter_map(|links| links.resource).collect();
    // One step out of a fold is clearer as the resource itself.
    let (module, name, fold) = match members[..] {
        [id] if !whole.is_module() => {
            let resource = &index.resources[id];
            (&index.modules[resource.module].address, &resource.local, None)
        }
        _ => (&whole.module, &whole.name, whole.fold.clone()),
    };
    let unit = Unit { module: module.clone(), name: name.clone(), members, fold, ..*whole };
    let replaces = unit.action == Some(ChangeAction::Replace) && !unit.is_module();
    let progress = Progress::of(index, &steps);
    Card {
        progress,
        action: words::op_action(first.op),
        verb: match first.op {
            Op::Delete if replaces => "delete old",
            Op::Create if replaces => "create new",
            op => op.as_str(),
        },
        severity: links().filter_map(|links| links.severity).max(),
        tag: links()
            .filter_map(|links| links.fails)
            .max()
            .map(Tag::Fails)
            .filter(|_| progress.is_none()),
        waves: (first.wave, first.wave),
        steps,
        ..Card::plain(scope, unit)
    }
}
