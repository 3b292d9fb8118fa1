//! Recovers the references that plan JSON hides (locals, dynamic blocks, lifecycle rules) from the
//! dependencies in the state, and notes where that leaves the order uncertain.

use std::collections::{BTreeMap, BTreeSet};

use super::declared::Declared;
use super::step_graph::{Assumption, Node, StepGraph};
use super::walker::Walker;
use crate::graph::Links;
use crate::graph::index::{BlockId, Index, Stored};
use crate::plan::{Action, Key, Reason, ResourceId, Value};

/// A local that only new resources use has no trace in the state. It is taken to refer to the
/// attributes that feed some change with no known reader, unless too many locals could be the reader.
const MOST_BLIND_LOCALS: usize = 3;

/// What the users of one local reveal about it.
#[derive(Default)]
struct Evidence<'a> {
    /// It can refer only to what all its users depend on.
    users: Vec<&'a Stored>,
    /// What its users depend on for no visible reason.
    unexplained: BTreeSet<(BlockId, Option<&'a Key>)>,
}

pub fn add_hidden_references(
    graph: &mut StepGraph,
    declared: &mut Declared,
    index: &Index<'_>,
    links: &Links<'_>,
) {
    let mut walker = Walker::new(graph, declared, index);
    let mut evidence: BTreeMap<Node, Evidence<'_>> = BTreeMap::new();
    let relevant = relevant_blocks(index);
    let key_of =
        |block, other| only_key(index, links, block, other).or_else(|| *relevant.get(&other)?);
    let mut guesses: Vec<(Node, BlockId, Option<&Key>)> = Vec::new();
    let mut accounted_for = vec![false; index.blocks.len()];
    let (mut of_all, mut of_written, mut of_new) = (Vec::new(), Vec::new(), Vec::new());
    for block in 0..index.blocks.len() {
        let Some((own, inputs)) = declared.block(block) else { continue };
        let is_current = |id: &ResourceId| {
            !matches!(index.plan.resources[*id].action, Action::Delete | Action::Forget)
        };
        let instances = index.blocks[block].instances().filter(is_current);
        let Some(first) = instances.clone().next() else { continue };
        // An unchanged instance stores exactly what is configured. Others add what they used to have.
        let unchanged =
            instances.clone().find(|id| index.plan.resources[*id].action == Action::NoOp);
        let witness = unchanged
            .or_else(|| instances.clone().find(|id| index.stored(*id).is_some()))
            .unwrap_or(first);
        let start = instances.clone().find_map(|id| graph.of_resource[id].write);
        let starts = Vec::from_iter([own].into_iter().chain(start));
        of_all.extend(&starts);
        if start.is_some() {
            of_written.extend(&starts);
            let direct = index.stored(witness).map_or(&[][..], |stored| &stored.direct);
            direct.iter().for_each(|block| accounted_for[*block] = true);
        }
        let Some(stored) = index.stored(witness) else {
            of_new.extend(&starts);
            graph.assumptions.extend(start.map(|_| Assumption::NewResources));
            continue;
        };
        let (used_locals, unexplained) = walker.explain(&starts, &stored.direct);
        let unexplained: Vec<_> =
            unexplained.into_iter().map(|other| (other, key_of(block, other))).collect();
        for local in &used_locals {
            let evidence = evidence.entry(*local).or_default();
            evidence.users.push(stored);
            evidence.unexplained.extend(&unexplained);
        }
        if !unexplained.is_empty() && used_locals.is_empty() {
            graph.assumptions.insert(Assumption::HiddenReferences);
        }
        let is_hidden = || {
            unchanged.is_some() || !used_locals.is_empty() || may_hide_references(index, witness)
        };
        if !unexplained.is_empty() && is_hidden() {
            guesses.extend(
                unexplained
                    .iter()
                    .flat_map(|&(other, key)| [(own, other, key), (inputs, other, key)]),
            );
        }
    }
    let mut blind_locals = Vec::new();
    if !declared.hidden_locals.is_empty() {
        graph.assumptions.extend(walker.all(&of_all).locals.first().map(|_| Assumption::Locals));
        walker.all(&of_written).blocks.iter().for_each(|block| accounted_for[*block] = true);
        blind_locals = walker.all(&of_new).locals;
        blind_locals.sort_unstable();
    }
    blind_locals.retain(|local| !evidence.contains_key(local));
    if blind_locals.len() <= MOST_BLIND_LOCALS {
        let unclaimed = relevant
            .iter()
            .filter(|(block, _)| !accounted_for[**block] && declared.block(**block).is_some());
        guesses.extend(
            unclaimed.flat_map(|(block, key)| {
                blind_locals.iter().map(move |local| (*local, *block, *key))
            }),
        );
    }
    for (local, Evidence { users, unexplained }) in evidence {
        let is_shared =
            |block: &BlockId| users.iter().all(|stored| stored.all.binary_search(block).is_ok());
        guesses.extend(
            unexplained
                .into_iter()
                .filter(|(block, _)| is_shared(block))
                .map(|(block, key)| (local, block, key)),
        );
    }
    for (node, block, key) in guesses {
        let one = key.and_then(|key| declared.after_writes(graph, index, block, None, Some(key)));
        let whole = [
            declared.after_writes(graph, index, block, None, None),
            declared.block(block).map(|b| b.0),
        ];
        for earlier in one.map_or(whole, |one| [Some(one), None]).into_iter().flatten() {
            graph.order_if_possible(earlier, node);
        }
    }
}

/// The blocks that feed some change, each with its key if only one instance does.
fn relevant_blocks<'a>(index: &Index<'a>) -> BTreeMap<BlockId, Option<&'a Key>> {
    let mut blocks = BTreeMap::new();
    for (address, _) in &index.plan.relevant_attributes {
        let Some(block) = index.block_named(&address.block()) else { continue };
        let key = blocks.entry(block).or_insert(address.key.as_ref());
        *key = key.filter(|key| Some(*key) == address.key.as_ref());
    }
    blocks
}

/// The key of the one instance of `other` whose id the block's instances hold.
fn only_key<'a>(
    index: &Index<'a>,
    links: &Links<'_>,
    block: BlockId,
    other: BlockId,
) -> Option<&'a Key> {
    let held = index.blocks[block].instances().flat_map(|id| links.dependencies(id));
    let held = held.filter(|link| link.holds_id && index.block_of(link.dependency) == other);
    let mut keys = held.map(|link| index.plan.resources[link.dependency].address.key.as_ref());
    let first = keys.next()??;
    keys.all(|key| key == Some(first)).then_some(first)
}

/// Whether there is a sign of a lifecycle trigger, or of nested blocks that no expression shows.
fn may_hide_references(index: &Index<'_>, id: ResourceId) -> bool {
    let resource = &index.plan.resources[id];
    let is_written = |name| {
        index.config_of(id).is_some_and(|block| block.arguments.iter().any(|a| a.is_within(name)))
    };
    let is_blocks = |value: &Value| matches!(value.items().first(), Some(Value::Object(_)));
    resource.reason == Some(Reason::Triggered)
        || resource.after.members().any(|(name, value)| is_blocks(value) && !is_written(name))
}
