//! The graph of causes among a report's changes, walked without recursion since a chain can be
//! as long as the plan.

use rustc_hash::FxHashMap;

use crate::report::{Cause, Change, ChangeAction};
use crate::sorting::Sorting;

/// Changes are named by their position in the report.
pub(super) struct Cascade<'a> {
    pub changes: &'a [Change],
    positions: FxHashMap<&'a str, usize>,
    effects: Vec<Vec<(usize, &'a Cause)>>,
}

/// One change of a tree, below the change that causes it.
pub(super) struct Branch<'a> {
    pub change: usize,
    pub parent: usize,
    pub cause: &'a Cause,
    pub depth: usize,
}

/// A change and what follows from it, depth first.
pub(super) struct Tree<'a> {
    pub root: usize,
    pub branches: Vec<Branch<'a>>,
}

impl<'a> Cascade<'a> {
    pub fn new(changes: &'a [Change]) -> Self {
        let current = changes.iter().enumerate().filter(|(_, change)| change.deposed.is_none());
        let positions = current.map(|(at, change)| (change.address.as_str(), at)).collect();
        let mut cascade = Self { changes, positions, effects: Vec::new() };
        let mut effects = vec![Vec::new(); changes.len()];
        for at in 0..changes.len() {
            cascade.sources(at).for_each(|(source, cause)| effects[source].push((at, cause)));
        }
        cascade.effects = effects;
        cascade
    }

    fn sources(&self, at: usize) -> impl Iterator<Item = (usize, &'a Cause)> {
        let causes = self.changes[at].causes.iter();
        causes.filter_map(|cause| Some((*self.positions.get(cause.from.as_deref()?)?, cause)))
    }

    /// `ends` and all that causes them, each after its own causes.
    pub fn chain_to(&self, ends: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut seen = vec![false; self.changes.len()];
        let mut chain = Vec::new();
        for end in ends {
            let mut stack = vec![(end, false)];
            while let Some((at, causes_are_done)) = stack.pop() {
                if causes_are_done {
                    chain.push(at);
                } else if !std::mem::replace(&mut seen[at], true) {
                    stack.push((at, true));
                    stack.extend(self.sources(at).map(|(source, _)| (source, false)));
                }
            }
        }
        chain
    }

    /// All that follows from one change.
    pub fn tree_from(&self, root: usize) -> Tree<'a> {
        self.grow(root, &mut vec![true; self.changes.len()])
    }

    /// Every replacement and delete, once each, under the change that starts it. Largest first.
    pub fn destructive_trees(&self) -> Vec<Tree<'a>> {
        let destroys = |&at: &usize| {
            matches!(self.changes[at].action, ChangeAction::Replace | ChangeAction::Delete)
        };
        let chain = self.chain_to((0..self.changes.len()).filter(destroys));
        let mut free = vec![false; self.changes.len()];
        chain.iter().for_each(|&at| free[at] = true);
        let mut trees = Vec::new();
        for root in chain {
            if free[root] {
                trees.push(self.grow(root, &mut free));
            }
        }
        trees.retain(|tree| destroys(&tree.root) || !tree.branches.is_empty());
        trees.order_by_key(|tree| (std::cmp::Reverse(tree.branches.len()), tree.root));
        trees
    }

    /// Takes the changes that follow from `root` out of `free`.
    fn grow(&self, root: usize, free: &mut [bool]) -> Tree<'a> {
        free[root] = false;
        let (mut branches, mut stack) = (Vec::new(), Vec::new());
        let (mut parent, mut depth) = (root, 1);
        loop {
            let first_new = stack.len();
            for &(change, cause) in &self.effects[parent] {
                if std::mem::take(&mut free[change]) {
                    stack.push(Branch { change, parent, cause, depth });
                }
            }
            stack[first_new..].reverse();
            let Some(next) = stack.pop() else { return Tree { root, branches } };
            (parent, depth) = (next.change, next.depth + 1);
            branches.push(next);
        }
    }
}
