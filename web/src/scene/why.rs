//! The Why view: each root cause and its cascade, with the attribute that carries each link.

use std::collections::HashMap;

use petgraph::unionfind::UnionFind;
use planlens_core::report::{Cause, CauseKind, Change, ChangeAction, Severity};

use super::{Card, EdgeKind, Frame, Node, Scene, Scope, Tag, card};
use crate::model::index::Index;
use crate::model::selection::Link;
use crate::model::state::View;
use crate::model::words;

pub fn scene(scope: &Scope) -> Scene {
    let index = scope.index;
    let changes = scope.matching_changes();
    let starts: Vec<usize> = (0..changes.len()).filter(|&id| changes[id]).collect();
    let mut shown = index.reach(&starts, |resource| &resource.causes);
    let holders = holders(index, &shown);
    holders.iter().for_each(|&link| shown[index.dependencies[link].0] = true);
    let mut scene = Scene::empty(View::Why, scope.fold(&shown));

    // Here a unit and its node have the same position.
    for unit_id in 0..scene.folding.units.len() {
        let unit = &scene.folding.units[unit_id];
        let starts_cascade =
            |&id: &usize| index.is_root_cause(id) && !index.resources[id].effects.is_empty();
        let tag = unit.members.iter().any(starts_cascade).then_some(Tag::RootCause);
        scene.add(Node::Card(Card { tag, ..Card::explained(scope, unit_id, unit) }));
    }
    add_causes(index, &mut scene);
    add_holders(index, &holders, &mut scene);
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

/// The dependencies by which an unchanged resource, named in a finding, uses that finding's
/// subject. The plan shows nothing for such a resource, yet it is often why the apply fails.
fn holders(index: &Index, shown: &[bool]) -> Vec<usize> {
    let mut named = vec![false; shown.len()];
    let related = index.plan().findings.iter().flat_map(|finding| &finding.related);
    related.filter_map(|address| index.resource_id(address)).for_each(|id| named[id] = true);
    let holds = |&link: &usize| {
        let (user, used) = index.dependencies[link];
        let has_finding = index.resources[used].severity > Some(Severity::Note);
        named[user] && index.resources[user].action.is_none() && shown[used] && has_finding
    };
    (0..index.dependencies.len()).filter(holds).collect()
}

fn add_holders(index: &Index, holders: &[usize], scene: &mut Scene) {
    let mut labels = vec![None; scene.nodes.len()];
    for &position in holders {
        let (user, used) = index.dependencies[position];
        let ends = scene.folding.unit_of[used].zip(scene.folding.unit_of[user]);
        let Some((from, to)) = ends.filter(|(from, to)| from != to) else { continue };
        let label = *labels[to].get_or_insert_with(|| {
            scene.add(Node::Label { text: "used by".into(), forces: false })
        });
        let link = Some(Link::Use(used, user));
        scene.join(from, label, EdgeKind::Dashed, link);
        scene.join(label, to, EdgeKind::Dashed, link);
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

/// Gives each cascade a lane of its own: those with the worst findings first, then the largest.
fn assign_lanes(scene: &mut Scene) {
    let count = scene.nodes.len();
    let mut cascades = UnionFind::<usize>::new(count);
    let mut linked = vec![false; count];
    for edge in &scene.edges {
        cascades.union(edge.from, edge.to);
        (linked[edge.from], linked[edge.to]) = (true, true);
    }
    // Of the changes with no link, those that destroy something or have a finding stand apart.
    let (notable, other) = (count, count + 1);
    let group_of = |node: usize| match scene.card(node).filter(|_| !linked[node]) {
        None => cascades.find(node),
        Some(card) if card.severity.is_some() => notable,
        Some(Card { action: Some(ChangeAction::Replace | ChangeAction::Delete), .. }) => notable,
        Some(_) => other,
    };
    let groups: Vec<usize> = (0..count).map(group_of).collect();

    let mut weights = vec![(None, 0); count + 2];
    for (node, card) in scene.cards() {
        let (severity, size) = &mut weights[groups[node]];
        *severity = card.severity.max(*severity);
        *size += usize::from(linked[node]);
    }
    let mut lanes = vec![0; weights.len()];
    let mut heaviest_first: Vec<usize> = (0..weights.len()).collect();
    heaviest_first.sort_by_key(|&group| std::cmp::Reverse(weights[group]));
    for (lane, group) in heaviest_first.into_iter().enumerate() {
        lanes[group] = lane;
    }
    scene.lanes = groups.iter().map(|&group| lanes[group]).collect();
    if groups.contains(&other) && groups.iter().any(|&group| group != other) {
        scene.frames.push(Frame {
            lane: lanes[other],
            title: "Other changes".into(),
            module: None,
        });
    }
}
