//! The apply's steps and their partial order, by Terraform's own rules.

mod declared;
mod destroy;
mod finish;
mod flags;
mod hidden;
mod linked;
mod queries;
mod step_graph;
mod upstream;
mod walker;

use std::rc::Rc;

use petgraph::graph::{DiGraph, NodeIndex};

use self::finish::Acyclic;
use self::flags::Flag;
use self::step_graph::{Assumption, Inputs, Node, StepGraph};
use super::{Index, Links};
use crate::plan::{Plan, ResourceId};
use crate::sorting::Sorting;
use crate::terms::{CaveatCode, Op};

/// A position in [`Order::steps`]. A step comes after all that it waits for.
pub type StepId = usize;

/// One step of the apply.
#[derive(Debug, Clone, Copy)]
pub struct OrderStep {
    /// What it acts on; `None` for a join.
    pub resource: Option<ResourceId>,
    /// What it does.
    pub op: Op,
    /// One more than the longest chain of operations before it.
    pub wave: u32,
}

/// The apply graph. An edge points from a step to one that waits for it.
pub struct Order<'a> {
    plan: &'a Plan,
    addresses: Rc<[String]>,
    graph: DiGraph<OrderStep, ()>,
    /// Each resource's write and delete.
    of_resource: Vec<[Option<StepId>; 2]>,
    flags: Vec<Flag>,
    assumptions: Vec<Assumption>,
    cycle: Vec<StepId>,
}

impl<'a> Order<'a> {
    /// Derives the order.
    pub fn new(index: &Index<'a>, links: &Links<'a>) -> Self {
        let flags = flags::create_before_destroy(index, links);
        let mut graph = step_graph(index, links, &flags);
        let mut acyclic = Acyclic::new(&mut graph);
        graph.edges = Vec::new();
        acyclic.simplify(|node| graph.steps[node as usize].is_some());
        Self::numbered(index, graph, acyclic, flags)
    }

    /// Numbers the steps by wave, and within a wave by address.
    fn numbered(index: &Index<'a>, graph: StepGraph, acyclic: Acyclic, flags: Vec<Flag>) -> Self {
        let Acyclic { predecessors, mut sorted, cycle } = acyclic;
        let mut waves = vec![0; predecessors.len()];
        for node in sorted.iter().map(|node| *node as usize) {
            let latest = predecessors[node]
                .iter()
                .map(|earlier| waves[*earlier as usize])
                .max()
                .unwrap_or(0);
            waves[node] = latest + u32::from(graph.steps[node].is_some());
        }
        sorted.order_by_key(|&node| {
            (waves[node as usize], graph.steps[node as usize].map_or(usize::MAX, |step| step.0))
        });
        let mut numbered = DiGraph::with_capacity(sorted.len(), sorted.len());
        let mut ids = vec![0; predecessors.len()];
        for node in sorted.iter().map(|node| *node as usize) {
            let (resource, op) = graph.steps[node].unzip();
            let id = numbered.add_node(OrderStep {
                resource,
                op: op.unwrap_or(Op::Join),
                wave: waves[node],
            });
            ids[node] = id.index();
            let mut earlier: Inputs =
                predecessors[node].iter().map(|earlier| ids[*earlier as usize] as Node).collect();
            earlier.sort_unstable();
            for earlier in earlier.into_iter().rev() {
                numbered.add_edge(NodeIndex::from(earlier), id, ());
            }
        }
        let step = |node: Option<Node>| {
            node.filter(|node| graph.steps[*node as usize].is_some()).map(|node| ids[node as usize])
        };
        let mut cycle: Vec<StepId> =
            cycle.into_iter().filter_map(|node| step(Some(node))).collect();
        cycle.sort_unstable();
        let operations = graph.steps.iter().flatten().count();
        Self {
            plan: index.plan,
            addresses: index.addresses.clone(),
            of_resource: graph
                .of_resource
                .iter()
                .map(|nodes| [step(nodes.write), step(nodes.delete)])
                .collect(),
            flags,
            // One step has only one order.
            assumptions: graph
                .assumptions
                .into_iter()
                .filter(|a| operations > 1 || *a == Assumption::PartialPlan)
                .collect(),
            cycle,

            graph: numbered,
        }
    }
}

fn step_graph<'a>(index: &Index<'a>, links: &Links<'a>, flags: &[Flag]) -> StepGraph {
    let plan = index.plan;
    let mut graph = StepGraph::new(plan);
    let mut declared = plan
        .config
        .as_ref()
        .map(|config| declared::Declared::new(&mut graph, index, config))
        .unwrap_or_default();
    let has_writes = graph.of_resource.iter().any(|nodes| nodes.write.is_some());
    if plan.config.as_ref().is_some_and(|config| !config.from_source)
        && (has_writes || declared.has_providers())
    {
        hidden::add_hidden_references(&mut graph, &mut declared, index, links);
    }
    destroy::add_destroy_edges(&mut graph, &declared, index, flags);
    declared.close_modules(&mut graph);
    let lacks_state =
        |id: ResourceId| plan.resources[id].is_destroyed() && index.stored(id).is_none();
    if plan.config.is_none() || (0..plan.resources.len()).any(lacks_state) {
        linked::add_link_edges(&mut graph, links, flags);
    }
    order_replacements(&mut graph, index, flags);
    if plan.tool.version.is_some_and(|version| version < (1, 0)) {
        graph.assumptions.insert(Assumption::OldVersion);
    }
    if plan
        .caveats
        .iter()
        .any(|caveat| matches!(caveat.code, CaveatCode::Incomplete | CaveatCode::UnknownAction))
    {
        graph.assumptions.insert(Assumption::PartialPlan);
    }
    if plan.caveats.iter().any(|caveat| caveat.code == CaveatCode::Source) {
        graph.assumptions.insert(Assumption::UnreadSource);
    }
    graph
}

/// Orders each delete against the write at its own address.
fn order_replacements(graph: &mut StepGraph, index: &Index<'_>, flags: &[Flag]) {
    for (id, flag) in flags.iter().enumerate() {
        let Some((delete, write)) =
            graph.of_resource[id].delete.zip(graph.of_resource[index.current(id)].write)
        else {
            continue;
        };
        let (earlier, later) = if flag.is_set { (write, delete) } else { (delete, write) };
        graph.order(earlier, later);
        graph.assumptions.extend(flag.is_guess.then_some(Assumption::StoredFlag));
    }
}
