//! The cards that the Why view starts from: the edits and events behind the changes.

use planlens_core::report::{Origin, OriginCertainty, OriginKind};
use rustc_hash::FxHashMap;

use super::{Card, EdgeKind, Scene, Scope, Tag, ranked, why};
use crate::model::fold::{Fold, Unit};
use crate::model::index::{Index, ResourceId};
use crate::model::modules::common_prefix;

/// More origins than this that lead to the same cards are stacked.
const MAX_SIBLINGS: usize = 3;

/// The origins to show, each with its changes that none of its others causes.
#[derive(Default)]
pub struct Starts(Vec<(usize, Vec<ResourceId>)>);

impl Starts {
    pub fn new(scope: &Scope, shown: &[bool]) -> Self {
        let index = scope.index;
        let is_unfiltered = scope.matches.iter().all(|&matches| matches);
        let mut last_origin = vec![None; shown.len()];
        let starts = |(position, origin): (usize, &Origin)| {
            let changes = origin.changes.iter().filter_map(|address| index.resource_id(address));
            let changes: Vec<ResourceId> = changes.filter(|&id| shown[id]).collect();
            changes.iter().for_each(|&id| last_origin[id] = Some(position));
            let is_start = |id: &ResourceId| {
                index.resources[*id].causes.iter().all(|&from| last_origin[from] != Some(position))
            };
            let mut starts: Vec<ResourceId> = changes.iter().copied().filter(is_start).collect();
            // Changes that cause one another in a ring have no start.
            starts.extend(changes.first().filter(|_| starts.is_empty()));
            let only_outputs = origin.changes.is_empty() && is_unfiltered;
            (!starts.is_empty() || only_outputs).then_some((position, starts))
        };
        Self(index.plan().origins.iter().enumerate().filter_map(starts).collect())
    }
}

/// Adds a card for each origin, with an edge to each card at which it starts a cascade.
pub fn add(scope: &Scope, starts: &Starts, node_of: &[Option<usize>], scene: &mut Scene) {
    for (origins, fold) in stacks(scope, starts, node_of) {
        let members: Vec<ResourceId> = origins.iter().flat_map(|(_, ids)| ids).copied().collect();
        let origins = origins.iter().map(|(origin, _)| *origin).collect();
        let node = scene.add_card(card(scope.index, origins, members.clone(), fold));
        for id in members {
            let forces = why::carrier(scope.index, None, id).is_some_and(|(_, forces)| forces);
            let kind = if forces { EdgeKind::Forces } else { EdgeKind::Plain };
            node_of[id].into_iter().for_each(|to| scene.join(node, to, kind, None));
        }
    }
}

type Stack<'a> = (Vec<&'a (usize, Vec<ResourceId>)>, Option<Fold>);

/// The origins that share each card.
fn stacks<'a>(scope: &Scope, starts: &'a Starts, node_of: &[Option<usize>]) -> Vec<Stack<'a>> {
    let (mut families, mut ids) = (Vec::new(), FxHashMap::default());
    for start @ (_, resources) in &starts.0 {
        let nodes: Vec<usize> = resources.iter().filter_map(|&id| node_of[id]).collect();
        let order = ranked(nodes.len(), &|position| [nodes[position], 0]);
        let mut nodes: Vec<usize> = order.into_iter().map(|position| nodes[position]).collect();
        nodes.dedup();
        let family = *ids.entry(nodes).or_insert(families.len());
        families.resize_with(families.len().max(family + 1), Vec::new);
        families[family].push(start);
    }
    let mut stacks = Vec::new();
    for mut family in families {
        let last = family[family.len() - 1].0;
        let key = || format!("origins:{}", scope.index.plan().origins[last].id);
        let taken = scope.folds.taken_from(key);
        let is_stacked = family.len() > MAX_SIBLINGS.max(taken + 1) && !scope.folds.all_open;
        let stack = is_stacked.then(|| (family.split_off(taken), Some(Fold::Bundle(key()))));
        stacks.extend(family.into_iter().map(|start| (vec![start], None)).chain(stack));
    }
    stacks
}

fn card(index: &Index, origins: Vec<usize>, members: Vec<ResourceId>, fold: Option<Fold>) -> Card {
    let all = || origins.iter().map(|&origin| &index.plan().origins[origin]);
    let first = &index.plan().origins[origins[0]];
    let title = match fold {
        Some(_) => pattern(&all().map(|origin| &*origin.id).collect::<Vec<_>>()),
        None => first.id.clone(),
    };
    let eyebrow = match &first.location {
        Some(place) if fold.is_none() => format!("{}:{}", place.file, place.line),
        _ if all().all(|origin| origin.kind == first.kind) => kind(first.kind).to_owned(),
        _ => String::new(),
    };
    let is_certain = all().all(|origin| origin.certainty == OriginCertainty::Certain);
    let is_same = all().all(|origin| detail(origin) == detail(first));
    Card {
        unit: Unit { name: title.clone(), members, fold, ..Unit::default() },
        eyebrow,
        title,
        note: if is_same { detail(first) } else { "" }.to_owned(),
        count: (origins.len() > 1).then_some(origins.len()),
        tag: Some(if is_certain { Tag::Origin } else { Tag::InferredOrigin }),
        origins,
        ..Card::default()
    }
}

/// What its summary says after the id, such as `30 → 1`.
fn detail(origin: &Origin) -> &str {
    origin.summary.strip_prefix(&origin.id).unwrap_or(&origin.summary).trim_start()
}

/// The ids with `*` for the part in which they differ.
fn pattern(ids: &[&str]) -> String {
    let start = ids.iter().copied().reduce(common_prefix).unwrap_or_default();
    let rests = || ids.iter().map(|id| &id[start.len()..]);
    let first = rests().next().unwrap_or_default();
    let mut ends = first.match_indices('.').map(|(at, _)| &first[at..]);
    format!("{start}*{}", ends.find(|end| rests().all(|id| id.ends_with(end))).unwrap_or_default())
}

fn kind(kind: OriginKind) -> &'static str {
    match kind {
        OriginKind::Version => "module version",
        OriginKind::Variable => "variable",
        OriginKind::Argument => "module argument",
        OriginKind::Local => "local value",
        OriginKind::Data => "data source",
        OriginKind::Resource => "resource block",
        OriginKind::Output => "output block",
        OriginKind::Module => "module call",
        OriginKind::Provider => "provider",
        OriginKind::Drift => "outside Terraform",
    }
}
