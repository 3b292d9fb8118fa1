//! The Why view: each origin and its cascade, with the attribute that carries each link.

use petgraph::unionfind::UnionFind;
use planlens_core::report::{Cause, CauseKind, Change, ChangeAction, Severity};
use rustc_hash::FxHashMap;

use super::card::SMALL_FONT;
use super::origins::{self, Starts};
use super::{Card, Density, Edge, EdgeKind, Frame, Node, Scene, Scope, Tag, ranked, text};
use crate::model::fold::Folding;
use crate::model::index::{Index, ResourceId};
use crate::model::selection::Link;
use crate::model::state::View;
use crate::model::words;

/// With more root causes than this, those that an origin leads to are not tagged.
const MAX_TAGGED_ROOTS: usize = 2;

/// The matching changes, those of a compared plan among them, their causes, and what holds on to those.
pub fn shown(scope: &Scope) -> Vec<bool> {
    let (index, changes) = (scope.index, scope.matching_changes());
    let is_gone = |id: usize| scope.matches[id] && index.resources[id].compared.is_some();
    let starts: Vec<usize> = (0..changes.len()).filter(|&id| changes[id] || is_gone(id)).collect();
    let mut shown = index.reach(&starts, |resource| &resource.causes);
    holders(index, &shown).into_iter().for_each(|link| shown[index.dependencies[link].0] = true);
    shown
}

pub fn draft(scope: &Scope, folding: Folding, shown: &[bool], starts: &Starts) -> Scene {
    let (index, Folding { units, unit_of }) = (scope.index, folding);
    let mut scene = Scene::empty(View::Why);
    // Here a unit and its node have the same position.
    for unit in units {
        let starts_cascade =
            |&id: &usize| !index.resources[id].effects.is_empty() && index.is_root_cause(id);
        let tag = unit.members.iter().any(starts_cascade).then_some(Tag::RootCause);
        scene.add_card(Card { tag, ..Card::explained(scope, unit) });
    }
    origins::add(scope, starts, &unit_of, &mut scene);
    for (id, resource) in index.resources.iter().enumerate() {
        for &source in &resource.causes {
            let Some((from, to)) = unit_of[source].zip(unit_of[id]) else { continue };
            let forces = carrier(index, Some(source), id).is_some_and(|(_, forces)| forces);
            let kind = if forces { EdgeKind::Forces } else { EdgeKind::Plain };
            scene.join(from, to, kind, Some(Link::Cause(source, id)));
        }
    }
    for (user, used) in holders(index, shown).into_iter().map(|link| index.dependencies[link]) {
        if let Some((from, to)) = unit_of[used].zip(unit_of[user]) {
            scene.join(from, to, EdgeKind::Dashed, Some(Link::Use(used, user)));
        }
    }
    scene
}

pub fn finish(index: &Index, scene: &mut Scene) {
    untag_roots(scene);
    // The layout breaks ties by the order of the edges, which puts the worst findings first.
    let keys: Vec<_> = scene
        .cards()
        .map(|(_, card)| [calmness(card.severity), card.unit.is_bundle().into()])
        .collect();
    scene.sort_edges(&|edge| keys[edge.to]);
    if scene.density == Density::Roomy {
        add_labels(index, scene);
    }
    assign_lanes(scene);
}

/// The cause by which `source`, or an edit of its own, changes `id`, and whether that forces a
/// replacement. One that does is preferred.
pub fn carrier(
    index: &Index,
    source: Option<ResourceId>,
    id: ResourceId,
) -> Option<(&Cause, bool)> {
    let change = index.change(id)?;
    let address = source.map(|source| match index.change(source) {
        Some(source) => &source.address,
        None => &index.resources[source].key,
    });
    let causes = change.causes.iter().filter(|cause| cause.from.as_ref() == address);
    causes.map(|cause| (cause, forces(change, cause))).min_by_key(|&(_, forces)| !forces)
}

/// A key that sorts the worst first.
fn calmness(severity: Option<Severity>) -> usize {
    Severity::Error as usize + 1 - severity.map_or(0, |severity| severity as usize + 1)
}

fn untag_roots(scene: &mut Scene) {
    if scene.cards().filter(|(_, card)| card.tag == Some(Tag::RootCause)).count() > MAX_TAGGED_ROOTS
    {
        let mut is_reached = vec![false; scene.nodes.len()];
        scene.edges.iter().for_each(|edge| is_reached[edge.to] = true);
        for (card, _) in scene.cards_mut().zip(is_reached).filter(|&(_, is_reached)| is_reached) {
            card.tag = None;
        }
    }
}

/// Passes each edge through a label. Edges that reach a card by one attribute share theirs.
fn add_labels(index: &Index, scene: &mut Scene) {
    let mut labels = FxHashMap::default();
    scene.joined.clear();
    for Edge { from, to, kind, link } in std::mem::take(&mut scene.edges) {
        let first = scene.card(to).and_then(|card| card.unit.members.first().copied());
        let words = match (link, first) {
            (Some(Link::Cause(source, id)), _) => attribute(index, Some(source), id),
            (None, Some(id)) => attribute(index, None, id),
            _ => "used by",
        };
        let forces = kind == EdgeKind::Forces;
        let label = *labels.entry((to, words, forces)).or_insert_with(|| {
            let text = text::clip(words, SMALL_FONT, Density::Roomy.text_width());
            scene.add(Node::Label { text, forces })
        });
        scene.join(from, label, kind, link);
        scene.join(label, to, kind, link);
    }
}

/// Without an element's key: one edge stands for every element, and the card names the first.
fn attribute(index: &Index, source: Option<ResourceId>, id: ResourceId) -> &str {
    match carrier(index, source, id) {
        Some((Cause { attribute: Some(path), .. }, _)) => {
            path.split_once("[\"").map_or(path, |(attribute, _)| attribute)
        }
        Some((cause, _)) => words::cause_kind(cause.kind),
        None => words::action_class(index.resources[id].action),
    }
}

/// The dependencies by which an unchanged resource, named in a finding, uses that finding's
/// subject. The plan shows nothing for such a resource, yet it is often why the apply fails.
fn holders(index: &Index, shown: &[bool]) -> Vec<usize> {
    if index.resources.len() == index.plan().changes.len() {
        return Vec::new();
    }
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
    let heaviest_first = ranked(weights.len(), &|group| {
        let (severity, size) = weights[group];
        [calmness(severity), count - size]
    });
    for (lane, group) in heaviest_first.into_iter().enumerate() {
        lanes[group] = lane;
    }
    scene.lanes = groups.iter().map(|&group| lanes[group]).collect();
    if groups.contains(&other) && groups.iter().any(|&group| group != other) {
        let are_gone = scene.cards().all(|(node, card)| groups[node] != other || card.is_gone());
        let title = if are_gone { "Only in the other plan" } else { "Other changes" };
        scene.frames.push(Frame { lane: lanes[other], title: title.into(), module: None });
    }
}
