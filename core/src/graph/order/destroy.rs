//! Order around deletes, from the dependencies in the state.
//!
//! If A depends on B, A's delete precedes B's delete and B's write, and B's delete precedes A's
//! write. `create_before_destroy` on a delete reverses its edges to writes. Dependencies name
//! blocks, so each edge stands for all instances and goes through a shared hub.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::declared::Declared;
use super::flags::Flag;
use super::step_graph::{Assumption, Node, StepGraph};
use crate::graph::index::{BlockId, Index, ScopeId};
use crate::plan::ResourceId;

/// Which steps of a block a hub stands beside, and on which side.
#[derive(Clone, Copy)]
enum Hub {
    BeforeDeletes,
    BeforeWrites,
    AfterWrites,
    AfterEarlyDeletes,
    BeforeLateDeletes,
}

/// The instances of a block that a dependency stands for: all, or those in one module instance.
#[derive(Clone, Copy)]
struct Group {
    block: BlockId,
    scope: Option<ScopeId>,
    /// Its position in [`Builder::hubs`].
    slot: usize,
}

struct Builder<'d, 'a> {
    graph: &'d mut StepGraph,
    index: &'d Index<'a>,
    flags: &'d [Flag],
    /// Each group's hubs by kind, once asked for. A hub with no step beside it is `Some(None)`.
    hubs: Vec<[Option<Option<Node>>; 5]>,
}

pub fn add_destroy_edges(
    graph: &mut StepGraph,
    declared: &Declared,
    index: &Index<'_>,
    flags: &[Flag],
) {
    let configured = configured_dependencies(graph, declared, index);
    let hubs = vec![Default::default(); index.blocks.len() + index.plan.resources.len()];
    let mut builder = Builder { graph, index, flags, hubs };
    for (id, resource) in index.plan.resources.iter().enumerate() {
        let nodes = builder.graph.of_resource[id];
        let of_config = || configured.get(&index.block_of(id)).map_or(&[][..], |blocks| blocks);
        let dependencies = index.stored(id).map_or_else(of_config, |stored| &stored.all);
        let provider = declared.provider(index.config_of(id), resource.type_name());
        if let Some((provider, delete)) = provider.zip(nodes.delete) {
            builder.graph.order(provider, delete);
        }
        for &block in dependencies.iter().filter(|block| **block != index.block_of(id)) {
            let Some(group) = group(index, id, block) else { continue };
            // Terraform drops an edge between two providers if it would close a cycle.
            let crosses_providers = provider.is_some() && index.plan.destroy_mode != Some(true);
            nodes
                .delete
                .into_iter()
                .for_each(|delete| builder.order_delete(id, delete, group, crosses_providers));
            nodes.write.into_iter().for_each(|write| builder.order_write(write, group));
        }
    }
}

/// Two instances of one module are not ordered against each other by these rules.
fn group(index: &Index<'_>, from: ResourceId, block: BlockId) -> Option<Group> {
    if !index.shares_module(from, block) {
        return Some(Group { block, scope: None, slot: block });
    }
    let scope = Some(index.scope_of(from));
    let first = index.instances(block, scope, None).next()?;
    Some(Group { block, scope, slot: index.blocks.len() + first })
}

impl Builder<'_, '_> {
    fn order_delete(&mut self, id: ResourceId, delete: Node, dependency: Group, may_yield: bool) {
        let Flag { is_set, is_guess } = self.flags[id];
        if let Some(hub) = self.hub(dependency, Hub::BeforeDeletes) {
            self.graph.add(delete, hub, may_yield);
        }
        let Some(hub) =
            self.hub(dependency, if is_set { Hub::AfterWrites } else { Hub::BeforeWrites })
        else {
            return;
        };
        let (earlier, later) = if is_set { (hub, delete) } else { (delete, hub) };
        self.graph.add(earlier, later, may_yield || is_guess);
        self.graph.assumptions.extend(is_guess.then_some(Assumption::StoredFlag));
    }

    fn order_write(&mut self, write: Node, dependency: Group) {
        if let Some(hub) = self.hub(dependency, Hub::AfterEarlyDeletes) {
            self.graph.order(hub, write);
        }
        if let Some(hub) = self.hub(dependency, Hub::BeforeLateDeletes) {
            self.graph.order(write, hub);
        }
    }

    fn hub(&mut self, Group { block, scope, slot }: Group, kind: Hub) -> Option<Node> {
        let (index, graph) = (self.index, &mut *self.graph);
        *self.hubs[slot][kind as usize].get_or_insert_with(|| {
            let mut hub = None;
            for id in index.instances(block, scope, None) {
                let (nodes, flag) = (graph.of_resource[id], self.flags[id]);
                let (step, depends_on_flag) = match kind {
                    Hub::BeforeDeletes => (nodes.delete, false),
                    Hub::BeforeWrites | Hub::AfterWrites => (nodes.write, false),
                    Hub::AfterEarlyDeletes => (nodes.delete.filter(|_| !flag.is_set), true),
                    Hub::BeforeLateDeletes => (nodes.delete.filter(|_| flag.is_set), true),
                };
                let Some(step) = step else { continue };
                let hub = *hub.get_or_insert_with(|| graph.helper());
                let is_guess = depends_on_flag && flag.is_guess;
                match kind {
                    Hub::AfterWrites | Hub::AfterEarlyDeletes => graph.add(step, hub, is_guess),
                    _ => graph.add(hub, step, is_guess),
                }
                graph.assumptions.extend(is_guess.then_some(Assumption::StoredFlag));
            }
            hub
        })
    }
}

/// For each block with an instance that has no state yet: the blocks upstream of it in the
/// configuration that have a delete.
fn configured_dependencies(
    graph: &StepGraph,
    declared: &Declared,
    index: &Index<'_>,
) -> FxHashMap<BlockId, Rc<[BlockId]>> {
    let has_delete = |block: &crate::graph::index::Block<'_>| {
        block.instances().any(|id| graph.of_resource[id].delete.is_some())
    };
    let has_delete: Vec<bool> = index.blocks.iter().map(has_delete).collect();
    let mut found: FxHashMap<BlockId, Rc<[BlockId]>> = FxHashMap::default();
    let is_new = |id: &ResourceId| index.stored(*id).is_none();
    let mut new_writes: Vec<_> = (0..index.plan.resources.len())
        .filter(is_new)
        .filter_map(|id| Some((id, graph.of_resource[id].write?)))
        .collect();
    let is_relevant = |block: BlockId| has_delete[block] && declared.block(block).is_some();
    if new_writes.is_empty() || !(0..index.blocks.len()).any(is_relevant) {
        return found;
    }
    let predecessors = declared.predecessors(graph);
    // Upstream blocks go first, so that a walk can stop at one whose answer is known.
    let rank = super::finish::ranks(&predecessors);
    new_writes.sort_by_key(|(_, write)| rank[*write as usize]);
    for (id, write) in new_writes {
        let block = index.block_of(id);
        if found.contains_key(&block) {
            continue;
        }
        let (mut upstream, mut seen, mut todo) = (Vec::new(), FxHashSet::default(), vec![write]);
        while let Some(node) = todo.pop() {
            let owner = declared.owner(node).filter(|owner| *owner != block);
            upstream.extend(owner.filter(|owner| has_delete[*owner]));
            match owner.and_then(|owner| found.get(&owner)) {
                Some(known) => upstream.extend(known.iter()),
                None => todo
                    .extend(predecessors[node as usize].iter().filter(|node| seen.insert(**node))),
            }
        }
        upstream.sort_unstable();
        upstream.dedup();
        found.insert(block, upstream.into());
    }
    found
}
