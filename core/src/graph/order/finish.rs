//! Turns the graph into a small acyclic graph with the same order between its steps.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::step_graph::{Assumption, Edge, Inputs, Node, StepGraph};
use crate::sorting::Sorting;

/// Graphs up to this size lose every implied edge. Larger ones lose those found close by.
const FULLY_REDUCED_NODES: usize = 2000;
const NEARBY_VISITS: usize = 48;
/// A helper hands on at most this many inputs to another, or a chain of them would cost n².
const MOST_HANDED_ON: usize = 256;

/// Numbers the nodes so that each comes after its predecessors, as far as cycles allow.
pub fn ranks(predecessors: &[Inputs]) -> Vec<u32> {
    let (mut rank, mut next) = (vec![0; predecessors.len()], 0);
    let mut seen = vec![false; predecessors.len()];
    let mut stack = Vec::new();
    for start in 0..predecessors.len() {
        if !std::mem::replace(&mut seen[start], true) {
            stack.push((start, predecessors[start].iter()));
        }
        while let Some((node, rest)) = stack.last_mut() {
            if let Some(&earlier) =
                rest.find(|earlier| !std::mem::replace(&mut seen[**earlier as usize], true))
            {
                stack.push((earlier as usize, predecessors[earlier as usize].iter()));
            } else {
                rank[*node] = next;
                next += 1;
                stack.pop();
            }
        }
    }
    rank
}

/// The graph without cycles: each node's predecessors, and the nodes in an order that respects them.
pub struct Acyclic {
    pub predecessors: Vec<Inputs>,
    pub sorted: Vec<Node>,
    /// The steps of a cycle that Terraform itself would refuse.
    pub cycle: Vec<Node>,
}

impl Acyclic {
    pub fn new(graph: &mut StepGraph) -> Self {
        let mut cycle = Vec::new();
        let mut predecessors = graph.predecessors();
        let mut rank = ranks(&predecessors);
        let goes_back =
            |edge: &Edge, rank: &[u32]| rank[edge.earlier as usize] >= rank[edge.later as usize];
        if graph.edges.iter().any(|edge| goes_back(edge, &rank)) {
            drop_yielding_edges(graph);
            let is_step = |node: &Node| graph.steps[*node as usize].is_some();
            let cycles = components(graph)
                .into_iter()
                .map(|nodes| nodes.into_iter().filter(is_step).collect());
            cycle = cycles.max_by_key(Vec::len).unwrap_or_default();
            rank = ranks(&graph.predecessors());
            graph.edges.retain(|edge| !goes_back(edge, &rank));
            predecessors = graph.predecessors();
        }
        let mut sorted = vec![0; rank.len()];
        (0..).zip(rank).for_each(|(node, rank)| sorted[rank as usize] = node);
        Self { predecessors, sorted, cycle }
    }

    /// Removes the helpers that save no edges, and the edges that others imply.
    pub fn simplify(&mut self, is_step: impl Fn(Node) -> bool) {
        for _ in 0..2 {
            self.bypass_helpers(&is_step);
            self.drop_implied_edges();
        }
        self.bypass_helpers(&is_step);
    }

    fn bypass_helpers(&mut self, is_step: &impl Fn(Node) -> bool) {
        let mut users = vec![0usize; self.predecessors.len()];
        let mut feeds_helper = vec![false; users.len()];
        for &node in self.sorted.iter().rev() {
            if is_step(node) || users[node as usize] > 0 {
                for &earlier in &self.predecessors[node as usize] {
                    users[earlier as usize] += 1;
                    feeds_helper[earlier as usize] |= !is_step(node);
                }
            }
        }
        let mut is_bypassed = vec![false; users.len()];
        self.sorted.retain(|&node| is_step(node) || users[node as usize] > 0);
        for &node in &self.sorted {
            let inputs = skip_bypassed(&mut self.predecessors, node, &is_bypassed, &users);
            let outputs = users[node as usize];
            is_bypassed[node as usize] = !is_step(node)
                && inputs.saturating_mul(outputs) <= inputs + outputs
                && (inputs <= MOST_HANDED_ON || !feeds_helper[node as usize]);
        }
        self.sorted.retain(|node| !is_bypassed[*node as usize]);
    }

    fn drop_implied_edges(&mut self) {
        let mut position = vec![0; self.predecessors.len()];
        self.sorted.iter().enumerate().for_each(|(at, node)| position[*node as usize] = at);
        let (mut reached_from, mut todo) = (vec![None; position.len()], Vec::new());
        for &node in &self.sorted {
            if self.predecessors[node as usize].len() < 2 {
                continue;
            }
            let mut direct = std::mem::take(&mut self.predecessors[node as usize]);
            direct.order_by_key(|earlier| std::cmp::Reverse(position[*earlier as usize]));
            let earliest = direct.last().map_or(0, |earlier| position[*earlier as usize]);
            let is_small = self.sorted.len() <= FULLY_REDUCED_NODES;
            let mut budget = if is_small { usize::MAX } else { NEARBY_VISITS + 4 * direct.len() };
            direct.retain(|&mut earlier| {
                let is_needed = reached_from[earlier as usize] != Some(node);
                todo.extend(is_needed.then_some(earlier));
                while let Some(next) = todo.pop() {
                    for &further in self.predecessors[next as usize].iter().take(budget) {
                        budget -= 1;
                        if position[further as usize] >= earliest
                            && reached_from[further as usize].replace(node) != Some(node)
                        {
                            todo.push(further);
                        }
                    }
                }
                is_needed
            });
            self.predecessors[node as usize] = direct;
        }
    }
}

/// Replaces each bypassed input of a node by its own inputs. Returns how many the node has then.
fn skip_bypassed(
    predecessors: &mut [Inputs],
    node: Node,
    is_bypassed: &[bool],
    users: &[usize],
) -> usize {
    let mut direct = std::mem::take(&mut predecessors[node as usize]);
    if direct.iter().any(|earlier| is_bypassed[*earlier as usize]) {
        for &earlier in std::mem::take(&mut direct).iter() {
            let further = &mut predecessors[earlier as usize];
            match (is_bypassed[earlier as usize], users[earlier as usize]) {
                (false, _) => direct.push(earlier),
                (true, 1) if direct.is_empty() => direct = std::mem::take(further),
                (true, _) => further.iter().for_each(|input| direct.push(*input)),
            }
        }
    }
    if direct.len() > 1 {
        direct.sort_unstable();
        direct.dedup();
    }
    let count = direct.len();
    predecessors[node as usize] = direct;
    count
}

fn components(graph: &StepGraph) -> Vec<Vec<Node>> {
    let graph =
        DiGraph::<(), ()>::from_edges(graph.edges.iter().map(|edge| (edge.earlier, edge.later)));
    let cycles = kosaraju_scc(&graph).into_iter().filter(|nodes| nodes.len() > 1);
    cycles.map(|nodes| nodes.into_iter().map(|node| node.index() as Node).collect()).collect()
}

/// Inside each cycle, keeps the yielding edges that agree with an order of the firm ones.
fn drop_yielding_edges(graph: &mut StepGraph) {
    let mut component = vec![None; graph.steps.len()];
    for (number, nodes) in components(graph).into_iter().enumerate() {
        nodes.into_iter().for_each(|node| component[node as usize] = Some(number));
    }
    let is_in_doubt = |edge: &Edge| {
        let (from, to) = (component[edge.earlier as usize], component[edge.later as usize]);
        edge.yields && from.is_some() && from == to
    };
    let mut firm = vec![Inputs::new(); graph.steps.len()];
    graph
        .edges
        .iter()
        .filter(|edge| !is_in_doubt(edge))
        .for_each(|edge| firm[edge.later as usize].push(edge.earlier));
    let (rank, count) = (ranks(&firm), graph.edges.len());
    graph.edges.retain(|edge| {
        !is_in_doubt(edge) || rank[edge.earlier as usize] < rank[edge.later as usize]
    });
    graph.assumptions.extend((graph.edges.len() < count).then_some(Assumption::BrokenCycle));
}
