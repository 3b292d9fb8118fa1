//! What a failure at one step leaves behind: [`crate::report::split_at`], counted for many steps.

use crate::graph::{Order, StepId};
use crate::query::Context;
use crate::report::{Aftermath, Op, Standing, Step, StepList, StepStatus};

/// How many steps each part of an [`Aftermath`] names.
const LISTED_STEPS: usize = 5;

/// Where the steps stand when none is singled out. Singling one out changes that only near it.
pub struct Aftermaths<'s> {
    steps: &'s [Step],
    standings: Vec<Standing>,
    /// The operations of each standing, in order.
    groups: [Group; 4],
}

#[derive(Default)]
struct Group {
    steps: Vec<StepId>,
    deletes: usize,
}

impl<'s> Aftermaths<'s> {
    pub fn new(order: &Order<'_>, steps: &'s [Step]) -> Self {
        let mut standings = vec![Standing::DoneRegardless; steps.len()];
        let mut groups = <[Group; 4]>::default();
        for (id, step) in steps.iter().enumerate() {
            standings[id] = standing(order, steps, &standings, id);
            if step.op != Op::Join {
                let group = &mut groups[standings[id] as usize];
                group.steps.push(id);
                group.deletes += usize::from(step.op == Op::Delete);
            }
        }
        Self { steps, standings, groups }
    }

    /// `fails` says whether the step is expected to fail.
    pub fn of(&self, cx: &Context<'_>, step: StepId, fails: bool) -> Aftermath {
        let (before, after) = (cx.order.before(step), cx.order.after(vec![step]));
        let (standings, near) = self.single_out(&cx.order, step, &before);
        let nearest_first = [before, after].concat();
        let those = |standing| self.list(standing, &standings, step, &nearest_first, &near);
        Aftermath {
            step: self.steps[step].id.clone(),
            fails,
            wave: self.steps[step].wave,
            waves: cx.order.waves(),
            done_before: those(Standing::DoneBefore),
            done_regardless: those(Standing::DoneRegardless),
            fail_too: those(Standing::Failed),
            never_run: those(Standing::NeverRun),
            never_run_unknown: cx.plan.apply_log.as_ref().is_some_and(|log| log.hides_unstarted()),
        }
    }

    /// Where each step stands if this one fails, and in order the steps for which that may be new.
    fn single_out(
        &self,
        order: &Order<'_>,
        failed: StepId,
        before: &[StepId],
    ) -> (Vec<Standing>, Vec<StepId>) {
        let mut standings = self.standings.clone();
        let may_be_done =
            |id: &StepId| self.steps[*id].status.is_none_or(|status| status == StepStatus::Done);
        let done = Vec::from_iter(before.iter().copied().filter(may_be_done));
        done.iter().for_each(|&id| standings[id] = Standing::DoneBefore);
        standings[failed] = Standing::Failed;
        let cleared = done.iter().copied().filter(|&id| self.standings[id].stops());
        let mut near = order.after(cleared.chain([failed]).collect());
        near.extend(done.iter().chain([&failed]));
        near.sort_unstable();
        near.dedup();
        for &id in near.iter().filter(|&&id| id != failed) {
            if standings[id] != Standing::DoneBefore {
                standings[id] = standing(order, self.steps, &standings, id);
            }
        }
        (standings, near)
    }

    fn list(
        &self,
        wanted: Standing,
        standings: &[Standing],
        failed: StepId,
        nearest_first: &[StepId],
        near: &[StepId],
    ) -> StepList {
        let group = &self.groups[wanted as usize];
        let is_operation = |id: StepId| self.steps[id].op != Op::Join;
        let belongs = |id: &StepId| standings[*id] == wanted && *id != failed && is_operation(*id);
        let (mut count, mut deletes) = (group.steps.len(), group.deletes);
        for &id in near.iter().filter(|&&id| is_operation(id)) {
            let [is, was] = [belongs(&id), self.standings[id] == wanted].map(usize::from);
            count = count + is - was;
            if self.steps[id].op == Op::Delete {
                deletes = deletes + is - was;
            }
        }
        let first = |ids: &[StepId]| {
            Vec::from_iter(ids.iter().copied().filter(belongs).take(2 * LISTED_STEPS))
        };
        let (mut listed, mut others) =
            (first(nearest_first), [first(near), first(&group.steps)].concat());
        others.sort_unstable();
        others.dedup();
        others.retain(|id| !listed.contains(id));
        listed.append(&mut others);
        listed.truncate(LISTED_STEPS);
        listed.sort_unstable();
        let steps = listed.into_iter().map(|id| self.steps[id].id.clone()).collect();
        StepList { count, deletes, steps }
    }
}

/// That of a step which the failed one does not wait for, given those of the steps before it.
fn standing(order: &Order<'_>, steps: &[Step], standings: &[Standing], id: StepId) -> Standing {
    steps[id].standing(order.waits_for(id).any(|earlier| standings[earlier].stops()))
}
