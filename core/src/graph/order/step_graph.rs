//! The apply graph while it is being put together, with Terraform's helper nodes still in it.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use crate::plan::{Action, Plan, ResourceId};
use crate::terms::Op;

/// A step, or a helper that only passes order along.
pub type Node = u32;

/// The nodes that one directly waits for. Most have few.
pub type Inputs = SmallVec<[Node; 4]>;

/// `earlier` finishes before `later` starts.
#[derive(Clone, Copy)]
pub struct Edge {
    pub earlier: Node,
    pub later: Node,
    /// Whether it gives way when it would close a cycle.
    pub yields: bool,
}

/// Something that the input hides and that could change the order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    NoDependencies,
    Locals,
    HiddenReferences,
    NewResources,
    StoredFlag,
    BrokenCycle,
    OldVersion,
    PartialPlan,
    UnreadSource,
}

impl Assumption {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::NoDependencies => {
                "The input lists no dependencies, so they are inferred from ids and resource types."
            }
            Self::Locals => {
                "Plan JSON hides locals, so what they refer to is inferred from the state."
            }
            Self::HiddenReferences => {
                "The state has dependencies that no visible expression explains. They come from dynamic blocks or \
                 lifecycle rules, or have just been removed."
            }
            Self::NewResources => {
                "Plan JSON hides what a new resource's dynamic blocks and lifecycle rules refer to."
            }
            Self::StoredFlag => {
                "The input hides whether a deleted object was made with create_before_destroy, which would move its \
                 delete after the changes around it."
            }
            Self::BrokenCycle => {
                "Some dependencies would form a cycle, and it is not certain which one gives way."
            }
            Self::UnreadSource => "Some of the source could not be used.",
            Self::OldVersion => "Terraform before 1.0 orders some deletes differently.",
            Self::PartialPlan => {
                "The plan is cut short, or has actions that planlens does not know."
            }
        }
    }
}

/// The nodes of one resource's steps.
#[derive(Clone, Copy, Default)]
pub struct Nodes {
    /// Its create, update or read.
    pub write: Option<Node>,
    /// Its delete. For a forget, a helper in the same position.
    pub delete: Option<Node>,
}

#[derive(Default)]
pub struct StepGraph {
    /// What each node does; `None` for a helper.
    pub steps: Vec<Option<(ResourceId, Op)>>,
    pub of_resource: Vec<Nodes>,
    pub edges: Vec<Edge>,
    pub assumptions: BTreeSet<Assumption>,
}

impl StepGraph {
    /// A node for every step, and no edges yet.
    pub fn new(plan: &Plan) -> Self {
        let mut graph = Self::default();
        for (id, resource) in plan.resources.iter().enumerate() {
            let write = match resource.action {
                Action::Create | Action::Replace | Action::CreateAndForget => Some(Op::Create),
                Action::Update => Some(Op::Update),
                Action::Read => Some(Op::Read),
                _ => None,
            };
            let write = write.map(|op| graph.node(Some((id, op))));
            let is_ordered_forget =
                resource.action == Action::Forget && plan.tool.is_opentofu != Some(true);
            let delete = resource.is_destroyed().then_some((id, Op::Delete));
            let delete = (delete.is_some() || is_ordered_forget).then(|| graph.node(delete));
            graph.of_resource.push(Nodes { write, delete });
        }
        graph
    }

    fn node(&mut self, step: Option<(ResourceId, Op)>) -> Node {
        self.steps.push(step);
        (self.steps.len() - 1) as Node
    }

    pub fn helper(&mut self) -> Node {
        self.node(None)
    }

    pub fn add(&mut self, earlier: Node, later: Node, yields: bool) {
        self.edges.push(Edge { earlier, later, yields });
    }

    pub fn order(&mut self, earlier: Node, later: Node) {
        self.add(earlier, later, false);
    }

    /// Like [`StepGraph::order`], for an edge that is a guess or that Terraform drops to avoid a cycle.
    pub fn order_if_possible(&mut self, earlier: Node, later: Node) {
        self.add(earlier, later, true);
    }

    /// For each node, those that it directly waits for.
    pub fn predecessors(&self) -> Vec<Inputs> {
        let mut lists = vec![Inputs::new(); self.steps.len()];
        self.edges.iter().for_each(|edge| lists[edge.later as usize].push(edge.earlier));
        lists
    }
}
