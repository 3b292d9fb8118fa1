//! What bundling needs to know of a draft: its layers, which cards matter, and which are alike.

use std::hash::{BuildHasher, Hash};

use planlens_core::report::Severity;
use rustc_hash::FxBuildHasher;

use crate::model::index::Index;
use crate::model::selection::Target;
use crate::model::state::View;
use crate::scene::progress::Progress;
use crate::scene::{Card, Outage, Scene, order, ranked};
use planlens_core::compare::Status;

/// The same edit, the same type, the same module, the same action, and being a card at all.
pub const LIKENESSES: usize = 5;

/// How much a card needs to be seen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Urgency {
    /// It is what the viewer opens on, or the first step that failed.
    Lead,
    Failed,
    Error,
    Warning,
    /// It differs from the plan that this one is compared with.
    Compared,
    Quiet,
}

pub struct Survey {
    /// Each layer's cards, those that matter most first.
    pub layers: Vec<Vec<usize>>,
    /// The cards with no edge, likewise.
    pub loose: Vec<usize>,
    pub layers_by_weight: Vec<usize>,
    /// How many of those are never bundled with others.
    pub vital_layers: usize,
    /// For each card, a hash of each way in which it can be like another.
    pub likenesses: Vec<[Option<u64>; LIKENESSES]>,
}

impl Survey {
    pub fn new(index: &Index, draft: &Scene) -> Self {
        let cards: Vec<&Card> = draft.cards().map(|(_, card)| card).collect();
        let depths = depths(draft, &cards);
        let own = urgencies(index, draft.view, &cards);
        let (mut reach, mut degrees) = (own.clone(), vec![0; draft.nodes.len()]);
        // In Why, a cause matters as much as what it leads to.
        let depth_of_start = |edge: usize| depths.get(draft.edges[edge].from).copied().flatten();
        let latest_first = |edge| [usize::MAX - depth_of_start(edge).unwrap_or(0), 0];
        for edge in ranked(draft.edges.len(), &latest_first).into_iter().map(|n| draft.edges[n]) {
            degrees[edge.from] += 1;
            if draft.view == View::Why {
                reach[edge.from] = reach[edge.from].min(reach[edge.to]);
            }
        }
        let weight = |node: usize| {
            let action = cards[node].action.map_or(15, |action| action as usize);
            let urgency = 8 * reach[node] as usize + own[node] as usize;
            [16 * urgency + action, usize::MAX - degrees[node]]
        };

        let mut layers = vec![Vec::new(); depths.iter().flatten().max().map_or(0, |last| last + 1)];
        let mut loose = Vec::new();
        for node in ranked(cards.len(), &weight) {
            depths[node].map_or(&mut loose, |layer| &mut layers[layer]).push(node);
        }
        layers.retain(|nodes| !nodes.is_empty());
        let urgency = |layer: usize| match &layers[layer] {
            nodes if cards[nodes[0]].is_origin() => Urgency::Lead,
            nodes => nodes.iter().map(|&node| own[node]).min().unwrap_or(Urgency::Quiet),
        };
        let alike = alike_groups(index);
        let likenesses = |node: usize| {
            let urgency = if reach[node] == Urgency::Lead { Urgency::Lead } else { own[node] };
            likenesses(index, cards[node], urgency, &alike)
        };
        Self {
            layers_by_weight: ranked(layers.len(), &|layer| [urgency(layer) as usize, 0]),
            vital_layers: (0..layers.len()).filter(|&n| urgency(n) == Urgency::Lead).count(),
            likenesses: (0..cards.len()).map(likenesses).collect(),
            layers,
            loose,
        }
    }
}

/// Each card's layer. Origins have the first to themselves.
fn depths(draft: &Scene, cards: &[&Card]) -> Vec<Option<usize>> {
    if draft.view == View::Order {
        return order::layers(draft).into_iter().take(cards.len()).map(Some).collect();
    }
    let first = usize::from(cards.iter().any(|card| card.is_origin()));
    let depth = |(depth, card): (Option<usize>, &&Card)| match card.is_origin() {
        true => Some(0),
        false => depth.map(|depth| depth.max(first)),
    };
    draft.depths().into_iter().zip(cards).map(depth).collect()
}

fn urgencies(index: &Index, view: View, cards: &[&Card]) -> Vec<Urgency> {
    let went_wrong = |card: &&Card| card.progress.is_some_and(Progress::went_wrong);
    let mut lead = lead_items(index, view);
    lead.extend(cards.iter().copied().find(went_wrong).and_then(|card| card.items(index).next()));
    let urgency = |card: &&Card| match card.severity {
        _ if card.items(index).any(|item| lead.contains(&item)) => Urgency::Lead,
        _ if went_wrong(card) => Urgency::Failed,
        Some(Severity::Error) => Urgency::Error,
        Some(Severity::Warning) => Urgency::Warning,
        _ if card.compared.is_some() => Urgency::Compared,
        Some(Severity::Note) | None => Urgency::Quiet,
    };
    cards.iter().map(urgency).collect()
}

/// The worst finding's resource, or in Order its step and the ends of its outage.
fn lead_items(index: &Index, view: View) -> Vec<usize> {
    let Some(Target::Finding(position)) = Target::opening(index) else { return Vec::new() };
    let finding = &index.plan().findings[position];
    let resource = index.resource_id(&finding.address);
    if view != View::Order {
        return Vec::from_iter(resource);
    }
    let own = resource.and_then(|id| index.resources[id].steps.first().copied());
    let step = index.steps_of(finding).first().copied().or(own);
    let ends = Outage::of(index, position).map(|outage| [Some(outage.from), outage.until]);
    ends.unwrap_or_default().into_iter().chain([step]).flatten().collect()
}

/// For each resource, its group of changes that are alike.
fn alike_groups(index: &Index) -> Vec<Option<usize>> {
    let mut groups = vec![None; index.resources.len()];
    for (group, alike) in index.plan().alike.iter().enumerate() {
        for &id in alike.changes.iter().filter(|&&id| id < index.resources.len()) {
            groups[id] = Some(group);
        }
    }
    groups
}

/// A card with a finding is only like others of its type, until nothing else makes room.
fn likenesses(
    index: &Index,
    card: &Card,
    urgency: Urgency,
    alike: &[Option<usize>],
) -> [Option<u64>; LIKENESSES] {
    let compared = card.compared.map(Status::as_str);
    let doing = hash((card.class(), urgency, card.progress.map(Progress::class), compared));
    let first = card.unit.members.first().filter(|_| !card.is_origin() && !card.unit.is_module());
    let is_quiet = urgency >= Urgency::Compared;
    let edit = first.and_then(|&id| alike[id]).filter(|_| is_quiet);
    let kind = first.map(|&id| &*index.resources[id].kind).filter(|_| urgency != Urgency::Lead);
    let module = Some(&*card.unit.module).filter(|module| is_quiet && !module.is_empty());
    [
        edit.map(|group| hash((doing, group))),
        kind.map(|kind| hash((doing, kind))),
        module.map(|module| hash((doing, module))),
        is_quiet.then_some(doing),
        Some(0),
    ]
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
