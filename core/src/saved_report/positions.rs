//! The numbers in a report that point into its lists.

use crate::report::{Origin, PlanReport};

/// Names the first kind that points past its list, or round in a circle.
pub fn stray(plan: &PlanReport) -> Option<&'static str> {
    let is_past_changes = |at: &usize| *at >= plan.changes.len();
    if plan.steps.iter().flat_map(|step| &step.change).any(is_past_changes) {
        Some("a step's `change`")
    } else if plan.steps.iter().any(|step| step.wave as usize > plan.steps.len()) {
        Some("a step's `wave`")
    } else if plan.alike.iter().flat_map(|group| &group.changes).any(is_past_changes) {
        Some("a position in `alike`")
    } else if !plan.origins.iter().all(is_chain_sound) {
        Some("an origin's `chain`")
    } else {
        None
    }
}

fn is_chain_sound(origin: &Origin) -> bool {
    origin.reached_at.iter().all(|at| *at < origin.chain.len())
        && origin.chain.iter().enumerate().all(|(at, hop)| hop.from.is_none_or(|from| from < at))
}
