//! Questions that rules and the report ask of the order.

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;

use super::{Order, OrderStep, StepId};
use crate::plan::ResourceId;
use crate::terms::Op;

impl Order<'_> {
    /// Every step, joins included.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = OrderStep> {
        self.graph.raw_nodes().iter().map(|node| node.weight)
    }

    /// One step.
    pub fn get(&self, step: StepId) -> OrderStep {
        self.graph[NodeIndex::new(step)]
    }

    /// A resource's step of this kind.
    pub fn step(&self, resource: ResourceId, op: Op) -> Option<StepId> {
        self.of_resource[resource].into_iter().flatten().find(|step| self.get(*step).op == op)
    }

    /// A resource's create, update or read.
    pub fn write_step(&self, resource: ResourceId) -> Option<StepId> {
        self.of_resource[resource][0]
    }

    /// Whether a resource's delete is taken to come after the writes around it.
    pub fn creates_before_destroying(&self, resource: ResourceId) -> bool {
        self.flags[resource].is_set
    }

    /// The step's id in the report.
    pub fn name(&self, step: StepId) -> String {
        let OrderStep { resource, op, .. } = self.get(step);
        let Some(id) = resource else { return format!("join {step}") };
        match &self.plan.resources[id].deposed {
            None => [op.as_str(), &self.addresses[id]].join(" "),
            Some(key) => [op.as_str(), &self.addresses[id], "deposed", key].join(" "),
        }
    }

    /// The steps that this one directly waits for.
    pub fn waits_for(&self, step: StepId) -> impl Iterator<Item = StepId> {
        self.neighbours(step, Incoming)
    }

    fn neighbours(&self, step: StepId, direction: Direction) -> impl Iterator<Item = StepId> {
        self.graph.neighbors_directed(NodeIndex::new(step), direction).map(NodeIndex::index)
    }

    /// What had to be assumed. The order is exact when this is empty.
    pub fn assumptions(&self) -> impl ExactSizeIterator<Item = &'static str> {
        self.assumptions.iter().map(|assumption| assumption.explanation())
    }

    /// The steps of a cycle that makes Terraform refuse the apply; empty if there is none.
    pub fn cycle(&self) -> &[StepId] {
        &self.cycle
    }

    /// Whether `earlier` always finishes before `later` starts.
    pub fn precedes(&self, earlier: StepId, later: StepId) -> bool {
        if self.get(earlier).wave >= self.get(later).wave {
            return false;
        }
        // Both ends advance one edge at a time, so they meet at a join without crossing its fan.
        let mut sides = [(earlier, Outgoing), (later, Incoming)].map(|(start, direction)| {
            (
                FxHashSet::from_iter([start]),
                std::collections::VecDeque::from([self.neighbours(start, direction)]),
                direction,
            )
        });
        loop {
            let [(seen, queue, direction), (other_seen, ..)] = &mut sides;
            let Some(mut edges) = queue.pop_front() else { return false };
            if let Some(next) = edges.next() {
                if other_seen.contains(&next) {
                    return true;
                }
                if (earlier..later).contains(&next) && seen.insert(next) {
                    queue.push_back(self.neighbours(next, *direction));
                }
                queue.push_back(edges);
            }
            sides.swap(0, 1);
        }
    }

    /// The number of the last wave.
    pub fn waves(&self) -> u32 {
        self.graph.raw_nodes().last().map_or(0, |node| node.weight.wave)
    }

    /// The steps that one waits for, directly or not, the nearest first.
    pub fn before(&self, step: StepId) -> Vec<StepId> {
        self.reach(vec![step], Incoming)
    }

    /// The other steps that wait for any of these, directly or not, the nearest first.
    pub fn after(&self, steps: Vec<StepId>) -> Vec<StepId> {
        self.reach(steps, Outgoing)
    }

    fn reach(&self, mut found: Vec<StepId>, direction: Direction) -> Vec<StepId> {
        let mut reached = vec![false; self.graph.node_count()];
        found.iter().for_each(|&step| reached[step] = true);
        let (starts, mut done) = (found.len(), 0);
        while let Some(&next) = found.get(done) {
            found.extend(
                self.neighbours(next, direction)
                    .filter(|other| !std::mem::replace(&mut reached[*other], true)),
            );
            done += 1;
        }
        found.split_off(starts)
    }
}
