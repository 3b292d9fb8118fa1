//! What a failure at one step leaves behind.

use crate::graph::{Order, StepId};
use crate::report::{Aftermath, Op, StepList};

/// How many steps each part of an [`Aftermath`] names.
const LISTED_STEPS: usize = 5;

/// `fails` says whether the step is expected to fail.
pub fn aftermath(order: &Order<'_>, step: StepId, fails: bool) -> Aftermath {
    let [done_before, done_regardless, never_run] = order.split_at(step).map(|mut steps| {
        let count = steps.len();
        let deletes = steps.iter().filter(|&&other| order.get(other).op == Op::Delete).count();
        steps.truncate(LISTED_STEPS);
        steps.sort_unstable();
        StepList { count, deletes, steps: steps.into_iter().map(|it| order.name(it)).collect() }
    });
    Aftermath {
        step: order.name(step),
        fails,
        wave: order.get(step).wave,
        waves: order.waves(),
        done_before,
        done_regardless,
        never_run,
    }
}
