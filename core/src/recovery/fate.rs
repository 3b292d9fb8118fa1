//! What an apply left of each change.

use super::course::Course;
use crate::graph::StepId;
use crate::plan::{Ending, Reason, ResourceId};
use crate::query::Context;
use crate::report::StepStatus;
use crate::terms::{Certainty, Op};

use self::Remains::{Absent, Tainted, Taken, Untracked};

/// What the error of a create holds, in lower case, and what that says of the new object. A provider
/// records its id, if it has one, and Terraform then keeps the object as tainted.
const SIGNS: [(&str, Remains); 14] = [
    ("provisioner error", Tainted(Certainty::Certain)),
    ("was present, but now absent", Untracked(Certainty::Likely)),
    ("inconsistent result after apply", Tainted(Certainty::Likely)),
    ("invalid result object after apply", Tainted(Certainty::Likely)),
    ("plugin did not respond", Untracked(Certainty::Possible)),
    ("request cancelled", Untracked(Certainty::Possible)),
    ("already exists", Taken),
    ("alreadyexists", Taken),
    ("alreadyownedbyyou", Taken),
    ("waiting for ", Tainted(Certainty::Likely)),
    ("): attaching ", Untracked(Certainty::Likely)),
    ("context canceled", Untracked(Certainty::Possible)),
    ("context deadline exceeded", Untracked(Certainty::Possible)),
    ("timeout while waiting", Untracked(Certainty::Possible)),
];

/// What a create that is not done has left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remains {
    Absent,
    /// The state has the object, and marks it for replacement.
    Tainted(Certainty),
    /// The object exists, and the state lacks it.
    Untracked(Certainty),
    /// Another object has its name.
    Taken,
}

/// How far one step got.
#[derive(Clone, Copy)]
pub struct Progress {
    pub status: StepStatus,
    /// Whether it stopped somewhere between its start and its end.
    pub is_partial: bool,
}

pub struct Fate {
    pub id: ResourceId,
    /// Its create, update or read.
    pub write: Option<Progress>,
    pub delete: Option<Progress>,
    pub remains: Remains,
}

impl Fate {
    pub fn is_written(&self) -> bool {
        self.write.is_some_and(|it| it.status == StepStatus::Done)
    }

    pub fn is_deleted(&self) -> bool {
        self.delete.is_some_and(|it| it.status == StepStatus::Done)
    }

    pub fn is_tainted(&self) -> bool {
        matches!(self.remains, Tainted(_))
    }

    /// How sure it is that the old object lives on behind a new one, if it does.
    pub fn deposal(&self) -> Option<Certainty> {
        self.delete.filter(|_| !self.is_deleted())?;
        match self.remains {
            Tainted(certainty) => Some(certainty),
            _ => self.is_written().then_some(Certainty::Certain),
        }
    }

    /// Whether it is still to be replaced for a reason that the next plan will not have.
    pub fn needs_replace_flag(&self, cx: &Context<'_>) -> bool {
        matches!(cx.resource(self.id).reason, Some(Reason::Requested | Reason::Triggered))
            && !(self.is_deleted() || self.is_written() || self.is_tainted())
    }
}

/// One for each change, in the order of their addresses.
pub fn of_changes(cx: &Context<'_>, course: &Course<'_>) -> Vec<Fate> {
    let progress = |step: StepId| {
        let status = course.statuses[step]?;
        Some(Progress { status, is_partial: course.started[step] && status != StepStatus::Done })
    };
    let changes = (0..cx.plan.resources.len()).filter(|id| cx.resource(*id).is_listed());
    let fates = changes.map(|id| {
        let create = cx.order.step(id, Op::Create);
        let create = create.filter(|step| progress(*step).is_some_and(|it| it.is_partial));
        Fate {
            id,
            write: cx.order.write_step(id).and_then(progress),
            delete: cx.order.step(id, Op::Delete).and_then(progress),
            remains: create.map_or(Absent, |step| remains(course, step)),
        }
    });
    fates.collect()
}

fn remains(course: &Course<'_>, create: StepId) -> Remains {
    let errors = course.errors.get(&create).map(|errors| errors.join("\n").to_lowercase());
    let errors = errors.unwrap_or_default();
    let was_cut_off =
        course.ending == Ending::Abrupt || course.statuses[create] == Some(StepStatus::Interrupted);
    match SIGNS.iter().find(|(words, _)| errors.contains(words)) {
        Some((_, remains)) => *remains,
        None if errors.starts_with("reading ") => Tainted(Certainty::Likely),
        None if was_cut_off => Untracked(Certainty::Possible),
        None => Absent,
    }
}
