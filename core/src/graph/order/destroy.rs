//! Order around deletes, from the dependencies in the state.
//!
//! If A depends on B, A's delete precedes B's delete and B's write, and B's delete precedes A's
//! write. `create_before_destroy` on a delete reverses its edges to writes. Dependencies name
//! blocks, so each edge stands for all instances and goes through a shared hub.

use rustc_hash::FxHashMap;

use super::declared::Declared;
use super::flags::Flag;
use super::step_graph::{Assumption, Node, StepGraph};
use super::upstream::{Dependency, Upstream};
use crate::graph::index::{BlockId, Index, ScopeId};
use crate::plan::ResourceId;

/// Which steps of a block a hub stands beside, and on which side.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Hub {
    BeforeDeletes,
    BeforeWrites,
    AfterWrites,
    AfterEarlyDeletes,
    BeforeLateDeletes,
}

impl Hub {
    fn is_after(self) -> bool {
        matches!(self, Self::AfterWrites | Self::AfterEarlyDeletes)
    }
}

/// The steps that a hub is asked for.
#[derive(Clone, Copy)]
enum Steps {
    Of(Group),
    Upstream(Node),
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
    upstream: &'d Upstream,
    upstream_hubs: FxHashMap<(Node, Hub), Option<Node>>,
}

pub fn add_destroy_edges(
    graph: &mut StepGraph,
    declared: &Declared,
    index: &Index<'_>,
    flags: &[Flag],
) {
    let upstream = &Upstream::new(graph, declared, index);
    let hubs = vec![Default::default(); index.blocks.len() + index.plan.resources.len()];
    let mut builder =
        Builder { graph, index, flags, hubs, upstream, upstream_hubs: FxHashMap::default() };
    for (id, resource) in index.plan.resources.iter().enumerate() {
        let nodes = builder.graph.of_resource[id];
        let stored = index.stored(id).into_iter().flat_map(|stored| &stored.all);
        let configured = index.stored(id).map_or_else(|| upstream.of(index.block_of(id)), |_| &[]);
        let provider = declared.provider(index.config_of(id), resource.type_name());
        if let Some((provider, delete)) = provider.zip(nodes.delete) {
            builder.graph.order(provider, delete);
        }
        for dependency in stored.map(|it| Dependency::Block(*it)).chain(configured.iter().copied())
        {
            let Some(steps) = steps(index, id, dependency) else { continue };
            // Terraform drops an edge between two providers if it would close a cycle.
            let crosses_providers = provider.is_some() && index.plan.destroy_mode != Some(true);
            nodes
                .delete
                .into_iter()
                .for_each(|delete| builder.order_delete(id, delete, steps, crosses_providers));
            nodes.write.into_iter().for_each(|write| builder.order_write(write, steps));
        }
    }
}

/// Two instances of one module are not ordered against each other by these rules.
fn steps(index: &Index<'_>, from: ResourceId, dependency: Dependency) -> Option<Steps> {
    let block = match dependency {
        Dependency::Upstream(node) => return Some(Steps::Upstream(node)),
        Dependency::Block(block) if block == index.block_of(from) => return None,
        Dependency::Block(block) => block,
    };
    if !index.shares_module(from, block) {
        return Some(Steps::Of(Group::whole(block)));
    }
    let scope = Some(index.scope_of(from));
    let first = index.instances(block, scope, None).next()?;
    Some(Steps::Of(Group { block, scope, slot: index.blocks.len() + first }))
}

impl Group {
    fn whole(block: BlockId) -> Self {
        Self { block, scope: None, slot: block }
    }
}

impl Builder<'_, '_> {
    fn order_delete(&mut self, id: ResourceId, delete: Node, dependency: Steps, may_yield: bool) {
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

    fn order_write(&mut self, write: Node, dependency: Steps) {
        if let Some(hub) = self.hub(dependency, Hub::AfterEarlyDeletes) {
            self.graph.order(hub, write);
        }
        if let Some(hub) = self.hub(dependency, Hub::BeforeLateDeletes) {
            self.graph.order(write, hub);
        }
    }

    fn hub(&mut self, steps: Steps, kind: Hub) -> Option<Node> {
        match steps {
            Steps::Of(group) => self.group_hub(group, kind),
            Steps::Upstream(node) => self.upstream_hub(node, kind),
        }
    }

    /// Joins the hub of a node's own block and those of the nodes before it.
    fn upstream_hub(&mut self, last: Node, kind: Hub) -> Option<Node> {
        let (upstream, known) = (self.upstream, &mut self.upstream_hubs);
        let is_new =
            |node| !known.contains_key(&(node, kind)) && known.insert((node, kind), None).is_none();
        for node in upstream.up_to(last, is_new) {
            let (block, earlier) = upstream.at(node);
            let own = block.and_then(|block| self.group_hub(Group::whole(block), kind));
            let before = earlier.iter().filter_map(|it| self.upstream_hubs[&(*it, kind)]);
            let mut parts = Vec::from_iter(before.chain(own));
            parts.sort_unstable();
            parts.dedup();
            let joint = (parts.len() > 1).then(|| self.graph.helper());
            for (joint, &part) in joint.iter().copied().cycle().zip(&parts) {
                let (earlier, later) = if kind.is_after() { (part, joint) } else { (joint, part) };
                self.graph.order(earlier, later);
            }
            self.upstream_hubs.insert((node, kind), joint.or(parts.first().copied()));
        }
        self.upstream_hubs[&(last, kind)]
    }

    fn group_hub(&mut self, Group { block, scope, slot }: Group, kind: Hub) -> Option<Node> {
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
                let (earlier, later) = if kind.is_after() { (step, hub) } else { (hub, step) };
                graph.add(earlier, later, is_guess);
                graph.assumptions.extend(is_guess.then_some(Assumption::StoredFlag));
            }
            hub
        })
    }
}
