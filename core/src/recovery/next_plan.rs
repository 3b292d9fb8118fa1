//! What the next plan will show.

use rustc_hash::FxHashSet;

use super::course::Course;
use super::fate::{Fate, Remains};
use crate::plan::{Action, Ending, ResourceId, Trouble};
use crate::query::Context;
use crate::report::{NextChange, StepStatus};
use crate::terms::Certainty::{self, Certain, Likely, Possible};
use crate::terms::{CauseKind, ChangeAction};

type Prediction = (ChangeAction, Certainty, &'static str);

pub fn predict(cx: &Context<'_>, course: &Course<'_>, fates: &[Fate]) -> Vec<NextChange> {
    let is_due = |fate: &&Fate| fate.write.is_some() && !fate.is_written();
    let due: FxHashSet<ResourceId> = fates.iter().filter(is_due).map(|fate| fate.id).collect();
    let is_stale = course.is_refused && course.log.error_of(Trouble::StalePlan).is_some();
    let mut changes = Vec::new();
    for fate in fates {
        let resource = cx.resource(fate.id);
        let old = fate.deposal().map(|it| (ChangeAction::Delete, it, "the old object lives on"));
        let current = current(cx, course, fate, &due).or_else(|| unsaved(cx, course, fate));
        for (prediction, deposed) in [(current, resource.deposed.is_some()), (old, true)] {
            let Some((action, mut certainty, mut reason)) = prediction else { continue };
            if is_stale {
                (certainty, reason) = (Possible, "unless another run has made this change");
            } else if course.has_gaps && fate.remains == Remains::Absent && old.is_none() {
                certainty = Possible;
            } else if course.is_refused || course.ending == Ending::Abrupt {
                certainty = certainty.min(Likely);
            }
            let (address, reason) = (cx.address(fate.id), reason.to_owned());
            changes.push(NextChange { address, deposed, action, certainty, reason });
        }
    }
    changes
}

/// The change that is left for the object at the address.
fn current(
    cx: &Context<'_>,
    course: &Course<'_>,
    fate: &Fate,
    due: &FxHashSet<ResourceId>,
) -> Option<Prediction> {
    let planned = cx.resource(fate.id).change_action();
    let Some(step) = fate.write.or(fate.delete) else {
        // A move, an import and a forget are in the state that even a failed apply writes.
        let is_untouched = course.log.steps.is_empty() && course.ending != Ending::Complete;
        return is_untouched.then_some((planned, Likely, "the apply did not get to it"));
    };
    let stopped = fate.delete.filter(|it| it.is_partial).unwrap_or(step);
    let reason = match stopped.status {
        StepStatus::Interrupted => "its step was interrupted, and may have gone through",
        StepStatus::Failed => "its step failed",
        _ => "it never started",
    };
    Some(match (planned, fate.remains) {
        _ if step.status == StepStatus::Done => return None,
        (_, Remains::Tainted(certainty)) => (ChangeAction::Replace, certainty, "it is tainted"),
        (_, Remains::Taken) if fate.is_deleted() => {
            (ChangeAction::Create, Certain, "the old object is gone, but its name was not free")
        }
        (_, Remains::Taken) => (planned, Certain, "its name was taken"),
        (ChangeAction::Read, _) if step.status != StepStatus::NeverStarted => return None,
        (ChangeAction::Read, _) => (planned, Likely, "it waits for a change that is still due"),
        (ChangeAction::Replace | ChangeAction::Create, _)
            if stopped.is_partial && fate.delete.is_none_or(|it| !it.is_partial) =>
        {
            let action = if fate.is_deleted() { ChangeAction::Create } else { planned };
            (action, Likely, "its create did not finish; a replace, if the state has it as tainted")
        }
        (ChangeAction::Replace, _) if fate.is_deleted() => {
            (ChangeAction::Create, Certain, "the old object is gone")
        }
        _ if stopped.status == StepStatus::Interrupted => (planned, Possible, reason),
        _ if stopped.is_partial => (planned, Likely, reason),
        _ if fate.needs_replace_flag(cx) => (planned, Certain, "-replace asks for it again"),
        _ if may_be_needless(cx, fate.id, due) => {
            (planned, Likely, "it never started; it drops out if the new values equal the old")
        }
        _ => (planned, Certain, reason),
    })
}

/// Whether the change rests only on values that were unknown, and that the next plan will know.
fn may_be_needless(cx: &Context<'_>, id: ResourceId, due: &FxHashSet<ResourceId>) -> bool {
    matches!(cx.resource(id).action, Action::Update | Action::Replace)
        && cx.causes.of(id).direct.iter().all(|cause| match cause.from {
            Some(from) => !due.contains(&from),
            None => matches!(cause.kind, CauseKind::Unknown | CauseKind::Unseen),
        })
}

/// A backend gets the state only now and then, so a run that is killed may lose a create that is done.
fn unsaved(cx: &Context<'_>, course: &Course<'_>, fate: &Fate) -> Option<Prediction> {
    let is_lost =
        course.ending == Ending::Abrupt || course.log.error_of(Trouble::LostState).is_some();
    let reason = "it was created, but the state may not have been saved since";
    (is_lost && fate.is_written() && cx.resource(fate.id).is_created()).then_some((
        ChangeAction::Create,
        Possible,
        reason,
    ))
}
