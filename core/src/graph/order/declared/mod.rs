//! Order from the configuration: each create, update and read follows what its block refers to.
//!
//! Terraform routes this through one node for each declaration, whatever its number of instances,
//! so order also passes through variables, outputs and unchanged resources.

mod builder;
mod dialect;

use rustc_hash::{FxHashMap, FxHashSet};

use super::step_graph::{Inputs, Node, StepGraph};
use crate::graph::index::{BlockId, Index, ScopeId};
use crate::plan::{Address, Key, ResourceBlock};

/// The nodes that later phases attach to.
#[derive(Default)]
pub struct Declared {
    /// For each block that is still configured, its own node and the node that its writes follow.
    blocks: Vec<Option<(Node, Node)>>,
    /// The block that each node stands for.
    owners: Vec<Option<BlockId>>,
    /// Locals whose references the input hides.
    pub hidden_locals: Vec<Node>,
    /// Edges into each module's last node. They are added last, as pruning may remove them.
    pub memberships: Vec<(Node, Node)>,
    /// The nodes that stand for a module call's `depends_on`.
    pub waits: FxHashSet<Node>,
    providers: FxHashMap<String, Node>,
    /// Nodes that are never pruned.
    anchors: Vec<Node>,
    /// The answers of [`Declared::after_writes`], for whole blocks and for parts of them.
    after_blocks: Vec<Option<Option<Node>>>,
    after_parts: FxHashMap<(BlockId, Option<ScopeId>, Option<Key>), Option<Node>>,
    prunes: bool,
}

impl Declared {
    /// A block's own node and the node that its writes follow, if it is still configured.
    pub fn block(&self, block: BlockId) -> Option<(Node, Node)> {
        *self.blocks.get(block)?
    }

    /// The block that a node stands for.
    pub fn owner(&self, node: Node) -> Option<BlockId> {
        *self.owners.get(node as usize)?
    }

    fn set_owner(&mut self, node: Node, block: BlockId) {
        self.owners.resize(self.owners.len().max(node as usize + 1), None);
        self.owners[node as usize] = Some(block);
    }

    /// [`StepGraph::predecessors`], with each module's last node waiting for all its contents.
    pub fn predecessors(&self, graph: &StepGraph) -> Vec<Inputs> {
        let mut lists = graph.predecessors();
        self.memberships.iter().for_each(|(member, close)| lists[*close as usize].push(*member));
        lists
    }

    /// Whether any provider configuration refers to something.
    pub fn has_providers(&self) -> bool {
        !self.providers.is_empty()
    }

    /// The node of the provider configuration that a block uses, if that refers to anything.
    pub fn provider(&self, config: Option<&ResourceBlock>, type_name: &str) -> Option<Node> {
        if self.providers.is_empty() {
            return None;
        }
        // A removed block has no configuration, and is taken to use its type's default provider.
        let key = config.map_or(Address::implied_provider(type_name), |block| &block.provider);
        self.providers.get(key).or_else(|| self.providers.get(key.rsplit(':').next()?)).copied()
    }

    /// A node that follows the writes of a block: all, those in one module instance, or those with one key.
    pub fn after_writes(
        &mut self,
        graph: &mut StepGraph,
        index: &Index<'_>,
        block: BlockId,
        scope: Option<ScopeId>,
        key: Option<&Key>,
    ) -> Option<Node> {
        let is_whole = scope.is_none() && key.is_none();
        let known = if is_whole {
            self.after_blocks[block]
        } else {
            self.after_parts.get(&(block, scope, key.cloned())).copied()
        };
        if let Some(node) = known {
            return node;
        }
        let mut node = None;
        for id in index.instances(block, scope, key) {
            let Some(write) = graph.of_resource[id].write else { continue };
            let node = *node.get_or_insert_with(|| graph.helper());
            graph.order(write, node);
        }
        node.into_iter().for_each(|node| self.set_owner(node, block));
        if is_whole {
            self.after_blocks[block] = Some(node);
        } else {
            self.after_parts.insert((block, scope, key.cloned()), node);
        }
        node
    }

    /// Makes each module's last node follow its contents, leaving out what Terraform would prune.
    pub fn close_modules(self, graph: &mut StepGraph) {
        let mut needed = vec![!self.prunes; graph.steps.len()];
        if self.prunes {
            let predecessors = graph.predecessors();
            let steps =
                (0..).zip(&graph.steps).filter(|(_, step)| step.is_some()).map(|(node, _)| node);
            let mut todo: Vec<Node> = steps.chain(self.anchors).collect();
            while let Some(node) = todo.pop() {
                if !std::mem::replace(&mut needed[node as usize], true) {
                    todo.extend(&predecessors[node as usize]);
                }
            }
        }
        for (member, close) in
            self.memberships.into_iter().filter(|(member, _)| needed[*member as usize])
        {
            graph.order(member, close);
        }
    }
}
