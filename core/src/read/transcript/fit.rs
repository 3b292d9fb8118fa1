//! Tells whether a log is that of a plan.

use std::fmt::{self, Display};

use crate::plan::{Action, ApplyLog, Ending, LoggedStep, Resource};
use crate::terms::Op;

/// What a CI service leaves of a value that it hides.
const HIDDEN_BY_CI: &str = "***";

/// Why a log is not that of a plan. It names blocks, as an instance's key may be a secret.
pub enum Misfit {
    Unplanned(Op, String),
    OtherObject(String),
    OtherChanges,
    OtherTotals,
}

impl Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unplanned(op, block) => {
                write!(f, "it shows the {} of {block}, which is not in the plan", op.as_str())
            }
            Self::OtherObject(block) => write!(f, "{block} has another id there than in the plan"),
            Self::OtherChanges => f.write_str("it tells of other changes than the plan has"),
            Self::OtherTotals => f.write_str("it completes without some of the plan's changes"),
        }
    }
}

/// Whether the change takes a step of this kind.
pub fn takes(resource: &Resource, op: Op) -> bool {
    resource.action == Action::Unrecognised
        || match op {
            Op::Delete => resource.is_destroyed(),
            Op::Create => resource.is_created(),
            Op::Update => resource.action == Action::Update,
            Op::Read | Op::Join => resource.action == Action::Read,
        }
}

/// Whether the step is on the object that the plan has; `None` if either hides its id.
pub fn has_id_of(step: &LoggedStep, resource: &Resource) -> Option<bool> {
    let logged = step.id.as_deref().filter(|id| !id.contains(HIDDEN_BY_CI))?;
    let planned = resource.before.get("id").content()?;
    (!planned.is(|id| id.contains(HIDDEN_BY_CI))).then(|| planned.is(|id| id == logged))
}

/// The first sign that the log is of another plan. The first `planned` resources are the plan's.
pub fn misfit(
    log: &ApplyLog,
    resources: &[Resource],
    planned: usize,
    trusts_ids: bool,
) -> Option<Misfit> {
    for step in log.steps.iter().filter(|step| !step.is_implied) {
        let resource = &resources[step.resource];
        if !resource.is_managed() {
            continue;
        }
        if step.resource >= planned || !takes(resource, step.op) {
            return Some(Misfit::Unplanned(step.op, resource.address.block()));
        }
        if trusts_ids && has_id_of(step, resource) == Some(false) {
            return Some(Misfit::OtherObject(resource.address.block()));
        }
    }
    // An update may turn out to have nothing to do, and then leaves no line.
    let falls_short = |op, stated: usize| {
        let shown = log.steps.iter().filter(|step| step.op == op).count();
        let is_due = |it: &&Resource| it.action != Action::Unrecognised && takes(it, op);
        shown.max(stated) < resources[..planned].iter().filter(is_due).count()
    };
    let (added, destroyed) = log.totals.filter(|_| log.ending == Some(Ending::Complete))?;
    (falls_short(Op::Create, added) || falls_short(Op::Delete, destroyed))
        .then_some(Misfit::OtherTotals)
}
