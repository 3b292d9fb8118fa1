//! What a failure at one step leaves behind.

use crate::graph::{Order, StepId};
use crate::query::Context;
use crate::report::{Aftermath, Op, Standing, Step, StepList, StepStatus};

/// How many steps each part of an [`Aftermath`] names.
const LISTED_STEPS: usize = 5;

/// `fails` says whether the step is expected to fail.
pub fn aftermath(cx: &Context<'_>, steps: &[Step], step: StepId, fails: bool) -> Aftermath {
    let [before, beside, after] = cx.order.split_at(step);
    let standings = standings(&cx.order, steps, step, &before);
    let those = |standing| {
        let nearest_first = [&before, &after, &beside].into_iter().flatten().copied();
        list(steps, nearest_first.filter(|other| standings[*other] == standing).collect())
    };
    Aftermath {
        step: steps[step].id.clone(),
        fails,
        wave: steps[step].wave,
        waves: cx.order.waves(),
        done_before: those(Standing::DoneBefore),
        done_regardless: those(Standing::DoneRegardless),
        fail_too: those(Standing::Failed),
        never_run: those(Standing::NeverRun),
        never_run_unknown: cx.plan.apply_log.as_ref().is_some_and(|log| log.hides_unstarted()),
    }
}

/// As [`crate::report::split_at`], by position and so without hashing.
fn standings(
    order: &Order<'_>,
    steps: &[Step],
    failed: StepId,
    before: &[StepId],
) -> Vec<Standing> {
    let mut standings = vec![Standing::DoneRegardless; steps.len()];
    standings[failed] = Standing::Failed;
    for &earlier in before {
        if steps[earlier].status.is_none_or(|status| status == StepStatus::Done) {
            standings[earlier] = Standing::DoneBefore;
        }
    }
    for (id, step) in steps.iter().enumerate() {
        if standings[id] == Standing::DoneRegardless {
            let is_stranded = order.waits_for(id).any(|earlier| standings[earlier].stops());
            standings[id] = step.standing(is_stranded);
        }
    }
    standings
}

fn list(steps: &[Step], mut ids: Vec<StepId>) -> StepList {
    let count = ids.len();
    let deletes = ids.iter().filter(|&&id| steps[id].op == Op::Delete).count();
    ids.truncate(LISTED_STEPS);
    ids.sort_unstable();
    StepList { count, deletes, steps: ids.into_iter().map(|id| steps[id].id.clone()).collect() }
}
