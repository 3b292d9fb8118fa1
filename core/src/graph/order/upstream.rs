//! The blocks with a delete that lie upstream of a new object, which has no state to list them.
//!
//! Listing them for each of n blocks would cost n × m. So a node of the configuration's graph
//! stands for all that is upstream of it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::declared::Declared;
use super::step_graph::{Inputs, Node, StepGraph};
use crate::graph::index::{BlockId, Index, ScopeId};
use crate::sorting::Sorting;

/// What an object depends on.
#[derive(Clone, Copy)]
pub enum Dependency {
    Block(BlockId),
    /// Every block with a delete at this node or before it.
    Upstream(Node),
}

#[derive(Default)]
pub struct Upstream {
    /// Only those of a lower rank, so that guessed references make no cycle.
    predecessors: Vec<Inputs>,
    rank: Vec<u32>,
    /// For each node, the block that it stands for, if that has a delete.
    deleting: Vec<Option<BlockId>>,
    dependencies: FxHashMap<BlockId, Vec<Dependency>>,
}

impl Upstream {
    pub fn new(graph: &StepGraph, declared: &Declared, index: &Index<'_>) -> Self {
        let has_delete = |block: &crate::graph::index::Block<'_>| {
            block.instances().any(|id| graph.of_resource[id].delete.is_some())
        };
        let has_delete: Vec<bool> = index.blocks.iter().map(has_delete).collect();
        let new = (0..index.plan.resources.len()).filter(|id| index.stored(*id).is_none());
        let mut new_writes: Vec<_> =
            new.filter_map(|id| Some((id, graph.of_resource[id].write?))).collect();
        let is_relevant = |block: BlockId| has_delete[block] && declared.block(block).is_some();
        if new_writes.is_empty() || !(0..index.blocks.len()).any(is_relevant) {
            return Self::default();
        }
        let predecessors = declared.predecessors(graph);
        let rank = super::finish::ranks(&predecessors);
        let nodes = 0..graph.steps.len() as Node;
        let deleting =
            nodes.map(|node| declared.owner(node).filter(|it| has_delete[*it])).collect();
        let mut upstream = Self { predecessors, rank, deleting, ..Self::default() };
        let floors = upstream.floors(index);
        new_writes.order_by_key(|(_, write)| upstream.rank[*write as usize]);
        for (id, write) in new_writes {
            let (block, scope) = (index.block_of(id), index.scope_of(id));
            if !upstream.dependencies.contains_key(&block) {
                let is_keyed = index.ancestry(scope).any(|it| index.scopes[it].key.is_some());
                let floor = floors.get(&index.scopes[scope].first_instance).filter(|_| is_keyed);
                let found = upstream.search(declared, block, write, floor.copied());
                upstream.dependencies.insert(block, found);
            }
        }
        for (earlier, own) in upstream.predecessors.iter_mut().zip(&upstream.rank) {
            earlier.retain(|node| upstream.rank[*node as usize] < *own);
        }
        upstream
    }

    /// For each module, the lowest rank of a block in it that has a delete.
    fn floors(&self, index: &Index<'_>) -> FxHashMap<ScopeId, u32> {
        let mut floors = FxHashMap::default();
        for (block, &rank) in self.deleting.iter().zip(&self.rank) {
            let Some((scope, _)) = block.and_then(|it| index.blocks[it].runs.first()) else {
                continue;
            };
            let floor = floors.entry(index.scopes[*scope].first_instance).or_insert(rank);
            *floor = rank.min(*floor);
        }
        floors
    }

    /// Blocks in the same module count only within one instance of it, so those of a module with
    /// several are named one by one. No node below the `floor` leads to any.
    fn search(
        &self,
        declared: &Declared,
        block: BlockId,
        write: Node,
        floor: Option<u32>,
    ) -> Vec<Dependency> {
        let inputs = declared.block(block).map(|(_, inputs)| inputs);
        let starts = &self.predecessors[write as usize];
        let (mut found, mut seen, mut todo) = (Vec::new(), FxHashSet::default(), starts.to_vec());
        while let Some(node) = todo.pop() {
            let is_own = starts.contains(&node)
                || inputs == Some(node)
                || declared.owner(node) == Some(block);
            if is_own || floor.is_some_and(|floor| self.rank[node as usize] >= floor) {
                found.extend(self.deleting[node as usize].map(Dependency::Block));
                todo.extend(self.predecessors[node as usize].iter().filter(|it| seen.insert(**it)));
            } else {
                found.push(Dependency::Upstream(node));
            }
        }
        found
    }

    /// What the new instances of a block depend on.
    pub fn of(&self, block: BlockId) -> &[Dependency] {
        self.dependencies.get(&block).map_or(&[], Vec::as_slice)
    }

    /// The block with a delete that a node stands for, and the nodes before it.
    pub fn at(&self, node: Node) -> (Option<BlockId>, &[Node]) {
        (self.deleting[node as usize], &self.predecessors[node as usize])
    }

    /// A node and those before it, as far as `is_new` accepts them, the earliest first.
    pub fn up_to(&self, node: Node, mut is_new: impl FnMut(Node) -> bool) -> Vec<Node> {
        let (mut nodes, mut todo) = (Vec::new(), vec![node]);
        while let Some(node) = todo.pop() {
            if is_new(node) {
                nodes.push(node);
                todo.extend(&self.predecessors[node as usize]);
            }
        }
        nodes.order_by_key(|node| self.rank[*node as usize]);
        nodes
    }
}
