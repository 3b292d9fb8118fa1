//! Direct dependencies between instances, each with its evidence.

mod collect;
mod ids;
mod link;
mod pairs;
mod resolve;

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

use super::Index;
use crate::catalog::Types;
use crate::plan::ResourceId;
pub use link::Link;

/// The dependency graph. A node's index is a [`ResourceId`], and an edge points at the dependency.
pub struct Links<'a> {
    graph: DiGraph<(), Link<'a>>,
    provider_inputs: Vec<(&'a str, Vec<ResourceId>)>,
    is_cut: bool,
}

impl<'a> Links<'a> {
    /// Gathers links from references, matching ids, stored dependencies and catalog pairs.
    pub fn new(index: &Index<'a>, types: &Types<'a>) -> Self {
        let count = index.plan.resources.len();
        let mut graph = DiGraph::with_capacity(count, 2 * count);
        for _ in 0..count {
            graph.add_node(());
        }
        let mut collector = collect::Collector::new(index, types);
        for resource in 0..count {
            // petgraph lists a node's edges newest first.
            for link in collector.links_of(resource).iter().copied().rev() {
                graph.add_edge(
                    NodeIndex::new(link.dependent),
                    NodeIndex::new(link.dependency),
                    link,
                );
            }
        }
        Self { graph, provider_inputs: collector.provider_inputs(), is_cut: collector.is_cut() }
    }

    /// Whether some reference was too long to follow, so that links are missing.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// Each provider configuration's key, with the resources that its arguments refer to.
    pub fn provider_inputs(&self) -> impl Iterator<Item = (&'a str, &[ResourceId])> {
        self.provider_inputs.iter().map(|(key, inputs)| (*key, inputs.as_slice()))
    }

    /// The links from a resource to what it depends on, strongest evidence first.
    pub fn dependencies(&self, resource: ResourceId) -> impl Iterator<Item = &Link<'a>> + Clone {
        self.graph
            .edges_directed(NodeIndex::new(resource), Direction::Outgoing)
            .map(|edge| edge.weight())
    }

    /// The links to a resource from what depends on it.
    pub fn dependents(&self, resource: ResourceId) -> impl Iterator<Item = &Link<'a>> + Clone {
        self.graph
            .edges_directed(NodeIndex::new(resource), Direction::Incoming)
            .map(|edge| edge.weight())
    }
}
