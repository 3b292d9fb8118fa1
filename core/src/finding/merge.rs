//! Turns hazards into findings: one for each cause, however many instances share it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{About, Group, Hazard};
use crate::query::Context;
use crate::sorting::Sorting;
use crate::terms::Waived;

/// The hazards of one rule that have one cause, and what the policy makes of them.
#[derive(Debug, Clone)]
pub struct Finding<'a> {
    /// The rule's id.
    pub rule: &'a str,
    /// The hazard that gives the finding its severity and its words.
    pub worst: Hazard,
    /// The same hazard of other subjects.
    pub others: Vec<Hazard>,
    pub ruling: Ruling,
}

/// What a policy makes of a finding.
#[derive(Debug, Clone, Default)]
pub struct Ruling {
    /// An id that stays the same from one run to the next.
    pub fingerprint: String,
    pub blocks: bool,
    /// Whether it does not block, but may in a form that shows every value.
    pub may_block: bool,
    pub waived: Option<Waived>,
}

impl<'a> Finding<'a> {
    /// One finding of all these hazards, led by the first of the worst; `None` if there are none.
    pub fn new(rule: &'a str, mut hazards: Vec<Hazard>) -> Option<Self> {
        hazards.order_by_key(|hazard| Reverse(hazard.gravity()));
        let mut hazards = hazards.into_iter();
        let worst = hazards.next()?;
        Some(Self { rule, worst, others: hazards.collect(), ruling: Ruling::default() })
    }

    /// Every hazard, the worst first.
    pub fn hazards(&self) -> impl Iterator<Item = &Hazard> + Clone {
        std::iter::once(&self.worst).chain(&self.others)
    }
}

/// One rule's findings, in the order of their first hazards.
pub fn merge<'a>(cx: &Context<'_>, rule: &'a str, hazards: Vec<Hazard>) -> Vec<Finding<'a>> {
    let mut groups: Vec<Vec<Hazard>> = Vec::new();
    let mut positions = FxHashMap::default();
    for hazard in hazards {
        let likeness = (hazard.group == Group::Block).then(|| {
            (block_and_roots(cx, hazard.about), hazard.attribute.clone(), hazard.gravity())
        });
        let at = *positions.entry((hazard.group.clone(), likeness)).or_insert(groups.len());
        match groups.get_mut(at) {
            Some(group) => group.push(hazard),
            None => groups.push(vec![hazard]),
        }
    }
    groups.into_iter().filter_map(|group| Finding::new(rule, group)).collect()
}

/// The blocks of a resource and of its root causes. Any other subject stands alone.
fn block_and_roots(cx: &Context<'_>, about: About) -> (Option<About>, Vec<usize>) {
    let About::Resource(id) = about else { return (Some(about), Vec::new()) };
    let mut blocks: Vec<_> = cx.root_causes(id).map(|root| cx.index.block_of(root)).collect();
    blocks.dedup();
    blocks.push(cx.index.block_of(id));
    (None, blocks)
}
