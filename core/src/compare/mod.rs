//! Tells whether a plan still does only what a reviewed one did.
//!
//! ```
//! use planlens_core::Options;
//! use planlens_core::compare::{Depth, Outcome, Snapshot, compare};
//!
//! let plan = |size: u32| format!(r#"{{"format_version": "1.2", "resource_changes": [{{
//!     "address": "aws_ebs_volume.data",
//!     "change": {{"actions": ["create"], "after": {{"size": {size}}}}}
//! }}]}}"#);
//! let (_, reviewed) = Snapshot::read(plan(100).into_bytes(), &Options::default())?;
//! let (_, current) = Snapshot::read(plan(500).into_bytes(), &Options::default())?;
//!
//! let comparison = compare(&reviewed, &current, Depth::Values);
//! assert_eq!(comparison.outcome, Outcome::Different);
//! assert_eq!(comparison.plans[0].changes[0].attributes[0].path, "size");
//! # Ok::<(), planlens_core::Error>(())
//! ```

mod change;
mod edit;
mod elements;
mod evidence;
mod findings;
mod from_plan;
mod from_report;
mod halves;
mod headline;
mod item;
mod literal;
mod order;
mod partners;
mod plans;
mod prior;
mod result;
mod side;
mod snapshot;
mod walk;

use crate::sorting::Sorting;
use std::cmp::Reverse;

pub use result::{
    AttributeDifference, ChangeDifference, Comparison, Depth, FORMAT_VERSION, FindingDifference,
    Outcome, PlanComparison, Status,
};
pub use snapshot::Snapshot;

/// Holds each current plan against the reviewed one of its name. Where each side has one plan,
/// their names do not matter.
pub fn compare(reviewed: &Snapshot, current: &Snapshot, depth: Depth) -> Comparison {
    let errors = [reviewed.errors.as_slice(), &current.errors].concat();
    let is_unread = |side: &Snapshot| side.plans.is_empty() && !side.errors.is_empty();
    let mut plans = Vec::new();
    for pair in partners::pair(reviewed, current) {
        plans.push(match pair {
            (Some(reviewed), Some(current)) => plans::compare(reviewed, current, depth),
            // The error says it all.
            _ if is_unread(reviewed) || is_unread(current) => continue,
            (None, Some(plan)) => plans::unreviewed(plan, !reviewed.errors.is_empty()),
            (Some(plan), None) => plans::missing(plan),
            (None, None) => continue,
        });
    }
    plans.order_by_key(|plan| Reverse(plan.outcome));
    let outcome = match plans.first() {
        Some(worst) if errors.is_empty() => worst.outcome,
        _ => Outcome::Unsure,
    };
    let headline = headline::of(outcome, &plans, errors.len(), depth);
    Comparison { format_version: FORMAT_VERSION, outcome, depth, headline, plans, errors }
}
