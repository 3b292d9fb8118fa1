//! What the viewer is showing in detail, and what that touches.

use super::index::{Index, ResourceId};
use super::outcome::{Outcome, outcomes};
use super::selection::Target;

pub struct Focus {
    pub target: Option<Target>,
    /// Whether the user picked it, as opposed to the viewer opening on it.
    pub chosen: bool,
    pub main: Option<ResourceId>,
    /// For each resource, whether the target is about it.
    pub selected: Vec<bool>,
    /// For each resource, whether it is one of those, a cause or effect of one, or in the finding.
    pub lit: Vec<bool>,
    /// For each step, what becomes of it if the target's step fails.
    pub outcomes: Option<Vec<Outcome>>,
}

impl Focus {
    pub fn new(index: &Index, choice: Option<Target>) -> Self {
        let chosen = choice.is_some();
        let target = choice.or_else(|| Target::opening(index));
        let resources = target.as_ref().map(|target| target.resources(index)).unwrap_or_default();
        let mut lit = index.reach(&resources, |resource| &resource.causes);
        let effects = index.reach(&resources, |resource| &resource.effects);
        lit.iter_mut().zip(effects).for_each(|(lit, is_effect)| *lit |= is_effect);
        if let Some(Target::Finding(finding)) = target {
            let related = index.plan().findings[finding].related.iter();
            related.filter_map(|address| index.resource_id(address)).for_each(|id| lit[id] = true);
        }
        let failure = target.as_ref().and_then(|target| target.failure(index));
        Self {
            chosen,
            main: resources.first().copied(),
            selected: index.reach(&resources, |_| &[]),
            lit,
            outcomes: failure.map(|step| outcomes(index, step)),
            target,
        }
    }
}
