//! Order for input that lists no dependencies, from the links that could be inferred.

use super::flags::Flag;
use super::step_graph::{Assumption, Node, StepGraph};
use crate::graph::Links;

pub fn add_link_edges(graph: &mut StepGraph, links: &Links<'_>, flags: &[Flag]) {
    graph.assumptions.insert(Assumption::NoDependencies);
    let steps = graph.of_resource.clone();
    // A resource without a write or a delete still passes that kind of order along.
    let mut or_helper = |node: Option<Node>| node.unwrap_or_else(|| graph.helper());
    let passes: Vec<_> =
        steps.iter().map(|nodes| (or_helper(nodes.write), or_helper(nodes.delete))).collect();
    for link in (0..steps.len()).flat_map(|id| links.dependencies(id)) {
        let (a, b) = (link.dependent, link.dependency);
        graph.order_if_possible(passes[b].0, passes[a].0);
        graph.order_if_possible(passes[a].1, passes[b].1);
        for (deleted, written) in [(a, b), (b, a)] {
            let Some((delete, write)) = steps[deleted].delete.zip(steps[written].write) else {
                continue;
            };
            let (earlier, later) =
                if flags[deleted].is_set { (write, delete) } else { (delete, write) };
            graph.order_if_possible(earlier, later);
        }
    }
}
