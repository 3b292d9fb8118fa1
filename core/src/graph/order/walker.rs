//! Walks back from a block through the configuration, as far as the nearest other blocks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::declared::Declared;
use super::step_graph::{Inputs, Node, StepGraph};
use crate::graph::index::{BlockId, Index};

/// What a walk came upon.
#[derive(Default)]
pub struct Visible {
    /// Sorted.
    pub blocks: Vec<BlockId>,
    /// The locals whose references the input hides.
    pub locals: Vec<Node>,
}

pub struct Walker<'d> {
    declared: &'d Declared,
    predecessors: Vec<Inputs>,
    /// The block that each node stands for or writes.
    blocks: Vec<Option<BlockId>>,
    locals: FxHashSet<Node>,
    /// For each node in a module, that module's last node.
    enclosing: FxHashMap<Node, Node>,
    closes: FxHashSet<Node>,
    /// For each node, the number of the last walk that reached it, and of the last that awaited it.
    reached: Vec<usize>,
    awaited: Vec<usize>,
    walks: usize,
}

impl<'d> Walker<'d> {
    pub fn new(graph: &StepGraph, declared: &'d Declared, index: &Index<'_>) -> Self {
        let block_of = |(node, step): (Node, &Option<(usize, _)>)| {
            declared.owner(node).or_else(|| Some(index.block_of((*step)?.0)))
        };
        Self {
            declared,
            predecessors: declared.predecessors(graph),
            blocks: (0..).zip(&graph.steps).map(block_of).collect(),
            locals: declared.hidden_locals.iter().copied().collect(),
            enclosing: declared.memberships.iter().copied().collect(),
            closes: declared.memberships.iter().map(|(_, close)| *close).collect(),
            reached: vec![0; graph.steps.len()],
            awaited: vec![0; graph.steps.len()],
            walks: 0,
        }
    }

    /// All that these nodes visibly refer to.
    pub fn all(&mut self, starts: &[Node]) -> Visible {
        self.walk(starts, true)
    }

    /// What one block refers to, and which of its stored dependencies that leaves unexplained.
    ///
    /// Every block of a module waits for all that the module's `depends_on` names. Going through
    /// that for each would cost n × m, so it is done only for a dependency that is not found sooner.
    pub fn explain(&mut self, starts: &[Node], stored: &[BlockId]) -> (Vec<Node>, Vec<BlockId>) {
        let mut visible = self.walk(starts, false);
        let is_unexplained = |other: &BlockId| {
            let Some((own, _)) = self.declared.block(*other) else { return false };
            let mut around = std::iter::successors(Some(own), |it| self.enclosing.get(it).copied());
            visible.blocks.binary_search(other).is_err()
                && !around.any(|node| self.awaited[node as usize] == self.walks)
        };
        let mut unexplained: Vec<_> = stored.iter().copied().filter(is_unexplained).collect();
        if !unexplained.is_empty() {
            visible = self.all(starts);
            unexplained.retain(|other| visible.blocks.binary_search(other).is_err());
        }
        (visible.locals, unexplained)
    }

    /// Unless it `enters_modules`, it only marks what is awaited as a whole.
    fn walk(&mut self, starts: &[Node], enters_modules: bool) -> Visible {
        self.walks += 1;
        let (mut visible, mut todo) = (Visible::default(), Vec::<Node>::new());
        starts.iter().for_each(|start| todo.extend(&self.predecessors[*start as usize]));
        while let Some(node) = todo.pop() {
            let (at, earlier) = (node as usize, &self.predecessors[node as usize]);
            if std::mem::replace(&mut self.reached[at], self.walks) == self.walks {
                continue;
            }
            if let Some(block) = self.blocks[at] {
                visible.blocks.push(block);
            } else if !enters_modules && self.closes.contains(&node) {
                self.awaited[at] = self.walks;
            } else if !enters_modules && self.declared.waits.contains(&node) {
                earlier.iter().for_each(|it| self.awaited[*it as usize] = self.walks);
            } else {
                visible.locals.extend(self.locals.get(&node));
                todo.extend_from_slice(earlier);
            }
        }
        visible.blocks.sort_unstable();
        visible
    }
}
