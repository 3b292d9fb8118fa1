//! The Why view: each root cause and its cascade, with the attribute that carries each link.

use std::cmp::Reverse;
use std::collections::HashMap;

use petgraph::unionfind::UnionFind;
use planlens_core::report::{Cause, CauseKind, Change, ChangeAction};

use super::{Card, EdgeKind, Frame, Node, Scene, Scope, Tag, card};
use crate::model::index::Index;
use crate::model::selection::Link;
use crate::model::state::View;
use crate::model::words;

pub fn scene(scope: &Scope) -> Scene {
    let index = scope.index;
    let changes = scope.matching_changes();
    let starts: Vec<usize> = (0..changes.len()).filter(|&id| changes[id]).collect();
    let shown = index.reach(&starts, |resource| &resource.causes);
    let mut scene = Scene::empty(View::Why, scope.fold(&shown));

    // Here a unit and its node have the same position.
    for unit_id in 0..scene.folding.units.len() {
        let unit = &scene.folding.units[unit_id];
        let is_root = unit.members.iter().any(|&id| index.is_root_cause(id));
        let tag = is_root.then_some(Tag::RootCause);
        scene.add(Node::Card(Card { tag, ..Card::explained(scope, unit_id, unit) }));
    }
    add_causes(index, &mut scene);
    assign_lanes(&mut scene);
    scene
}

fn add_causes(index: &Index, scene: &mut Scene) {
    let mut labels = HashMap::new();
    for (id, change) in index.plan().changes.iter().enumerate() {
        let Some(to) = scene.folding.unit_of[id] else { continue };
        for cause in &change.causes {
            let source = cause.from.as_ref().and_then(|address| index.resource_id(address));
            let Some(source) = source else { continue };
            let Some(from) = scene.folding.unit_of[source].filter(|&from| from != to) else {
                continue;
            };
            let text = cause.attribute.as_deref().unwrap_or(words::cause_kind(cause.kind));
            let forces = forces(change, cause);
            let label = *labels
                .entry((to, text, forces))
                .or_insert_with(|| scene.add(Node::Label { text: card::small(text), forces }));
            let kind = if forces { EdgeKind::Forces } else { EdgeKind::Plain };
            let link = Some(Link::Cause(source, id));
            scene.join(from, label, kind, link);
            scene.join(label, to, kind, link);
        }
    }
}

fn forces(change: &Change, cause: &Cause) -> bool {
    fn top_level(path: &str) -> Option<&str> {
        path.split(['.', '[']).next()
    }
    let attribute = cause.attribute.as_deref().and_then(top_level);
    cause.kind == CauseKind::Triggered
        || change.forced_by.iter().any(|path| top_level(path) == attribute)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Lane {
    Cascade(usize),
    /// Changes with no link that destroy something or have a finding.
    Notable,
    Other,
}

/// Gives each cascade a lane of its own: those with the worst findings first, then the largest.
fn assign_lanes(scene: &mut Scene) {
    let count = scene.nodes.len();
    let mut cascades = UnionFind::<usize>::new(count);
    let mut linked = vec![false; count];
    for edge in &scene.edges {
        cascades.union(edge.from, edge.to);
        (linked[edge.from], linked[edge.to]) = (true, true);
    }
    let lane_of = |node: usize| match scene.card(node).filter(|_| !linked[node]) {
        None => Lane::Cascade(cascades.find(node)),
        Some(card) if card.severity.is_some() => Lane::Notable,
        Some(Card { action: Some(ChangeAction::Replace | ChangeAction::Delete), .. }) => {
            Lane::Notable
        }
        Some(_) => Lane::Other,
    };
    let lanes: Vec<Lane> = (0..count).map(lane_of).collect();

    let mut weights = HashMap::new();
    for (node, card) in scene.cards() {
        let (severity, size) = weights.entry(lanes[node]).or_insert((None, 0_usize));
        *severity = card.severity.max(*severity);
        *size += usize::from(linked[node]);
    }
    let mut ranked: Vec<_> =
        weights.into_iter().map(|(lane, weight)| (Reverse(weight), lane)).collect();
    ranked.sort_unstable();
    let ranks: HashMap<Lane, usize> = ranked.into_iter().map(|(_, lane)| lane).zip(0..).collect();
    scene.lanes = lanes.iter().map(|lane| ranks[lane]).collect();
    if let Some(&lane) = ranks.get(&Lane::Other).filter(|&&lane| lane > 0) {
        scene.frames.push(Frame { lane, title: "Other changes".into(), module: None });
    }
}
