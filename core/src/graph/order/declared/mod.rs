//! Order from the configuration: each create, update and read follows what its block refers to.
//!
//! Terraform routes this through one node for each declaration, whatever its number of instances,
//! so order also passes through variables, outputs and unchanged resources.

mod builder;
mod dialect;

use rustc_hash::FxHashMap;

use super::draft::{Draft, Node};
use crate::graph::index::{BlockId, Index, ScopeId};
use crate::plan::{Key, ResourceBlock};

/// The nodes that later phases attach to.
#[derive(Default)]
pub struct Declared {
    /// For each block that is still configured, its own node and the node that its writes follow.
    pub blocks: FxHashMap<BlockId, (Node, Node)>,
    /// The block that a node stands for.
    pub owners: FxHashMap<Node, BlockId>,
    /// Locals whose references the input hides.
    pub hidden_locals: Vec<Node>,
    /// Edges into each module's last node. They are added last, as pruning may remove them.
    pub memberships: Vec<(Node, Node)>,
    providers: FxHashMap<String, Node>,
    /// Nodes that are never pruned.
    anchors: Vec<Node>,
    written: FxHashMap<(BlockId, Option<ScopeId>, Option<Key>), Option<Node>>,
    prunes: bool,
}

impl Declared {
    /// Whether any provider configuration refers to something.
    pub fn has_providers(&self) -> bool {
        !self.providers.is_empty()
    }

    /// The node of the provider configuration that a block uses, if that refers to anything.
    pub fn provider(&self, config: Option<&ResourceBlock>, type_name: &str) -> Option<Node> {
        // A removed block has no configuration, and is taken to use its type's default provider.
        let key = config.map_or(type_name.split('_').next()?, |block| &block.provider);
        self.providers.get(key).or_else(|| self.providers.get(key.rsplit(':').next()?)).copied()
    }

    /// A node that follows the writes of a block: all, those in one module instance, or those with one key.
    pub fn after_writes(
        &mut self,
        draft: &mut Draft,
        index: &Index<'_>,
        block: BlockId,
        scope: Option<ScopeId>,
        key: Option<&Key>,
    ) -> Option<Node> {
        let entry = self.written.entry((block, scope, key.cloned()));
        *entry.or_insert_with(|| {
            let instances = index.instances(block, scope, key);
            let writes: Vec<Node> =
                instances.filter_map(|id| draft.of_resource[id].write).collect();
            let node = (!writes.is_empty()).then(|| draft.helper())?;
            writes.into_iter().for_each(|write| draft.order(write, node));
            self.owners.insert(node, block);
            Some(node)
        })
    }

    /// Makes each module's last node follow its contents, leaving out what Terraform would prune.
    pub fn close_modules(self, draft: &mut Draft) {
        let mut needed = vec![!self.prunes; draft.steps.len()];
        if self.prunes {
            let predecessors = draft.predecessors();
            let steps =
                (0..).zip(&draft.steps).filter(|(_, step)| step.is_some()).map(|(node, _)| node);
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
            draft.order(member, close);
        }
    }
}
