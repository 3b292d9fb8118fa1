//! A plan as text or an event stream tells it, piece by piece, and its way into the model.

mod blame;
mod caveats;
mod failure;
mod found;
mod log;
mod roster;

pub use failure::Failure;
pub use found::Found;
pub use log::Progress;

use super::planned::Extent;
use crate::plan::{Action, Address, Plan, Resource, Text, Tool};
use crate::report::InputForm;
use roster::Roster;

/// The object that a progress line names.
#[derive(Clone)]
pub struct Subject {
    pub address: Address,
    pub deposed: Option<Text>,
    pub id: Option<Text>,
}

/// The numbers of a summary line. A replacement counts as one to add and one to destroy.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub add: usize,
    pub change: usize,
    pub destroy: usize,
    pub import: usize,
    pub forget: usize,
}

impl Counts {
    pub fn is_zero(self) -> bool {
        self == Self::default()
    }

    fn of(resources: &[Resource]) -> Self {
        let count = |test: fn(&Resource) -> bool| {
            resources.iter().filter(|resource| resource.is_managed() && test(resource)).count()
        };
        Self {
            add: count(Resource::is_created),
            change: count(|resource| resource.action == Action::Update),
            destroy: count(Resource::is_destroyed),
            import: count(|resource| resource.importing.is_some()),
            forget: count(|r| matches!(r.action, Action::Forget | Action::CreateAndForget)),
        }
    }
}

/// What has been read of one plan and its apply.
#[derive(Default)]
pub struct Transcript {
    unit: Option<String>,
    tool: Tool,
    changes: Vec<Resource>,
    drift: Vec<Resource>,
    refreshed: Vec<Subject>,
    progress: Vec<Progress>,
    /// The `Plan:` line; all zero for "No changes".
    summary: Option<Counts>,
    /// Whether the line that introduces the changes was seen.
    announced: bool,
    /// Whether the plan has ended, so that another change belongs to another plan.
    concluded: bool,
    pub is_opentofu: Option<bool>,
    pub is_stream: bool,
    /// Whether its resources have the nested form of 0.12 and later.
    pub is_nested: bool,
    pub in_drift: bool,
    pub destroy_mode: Option<bool>,
    pub changed_outputs: Vec<String>,
    pub failures: Vec<Failure>,
    /// The `Apply complete!` line.
    pub applied: Option<Counts>,
    /// Whether lines inside it are missing or were not understood.
    pub damaged: bool,
    pub errored: bool,
    /// Whether Terragrunt, or another program that logs as it does, reported an error.
    pub wrapper_failed: bool,
    /// Whether the error is known to have come before any apply.
    pub planning_failed: bool,
    /// What it leaves out on purpose. An error is kept apart, since it may be the apply's.
    pub extent: Extent,
}

impl Transcript {
    /// Notes a changed attribute that belongs to no resource.
    pub fn note_stray_change(&mut self) {
        self.damaged |= !self.changes.is_empty() && !self.concluded;
    }

    fn has_log(&self) -> bool {
        !self.progress.is_empty() || self.applied.is_some()
    }

    fn has_plan(&self) -> bool {
        self.announced || self.summary.is_some() || !self.changes.is_empty()
    }

    fn has_error(&self) -> bool {
        self.errored || self.wrapper_failed || !self.failures.is_empty()
    }

    /// Whether anything in it can only have come from Terraform.
    fn has_content(&self) -> bool {
        self.has_plan()
            || self.has_log()
            || self.errored
            || self.is_stream
            || self.extent.deferred > 0
            || !(self.refreshed.is_empty()
                && self.drift.is_empty()
                && self.changed_outputs.is_empty())
            || self.unit.is_some() && self.has_error()
            || self.failures.iter().any(Failure::is_from_terraform)
    }

    fn into_plan(mut self) -> Plan {
        let listed = Counts::of(&self.changes);
        let (has_plan, has_log, has_error) = (self.has_plan(), self.has_log(), self.has_error());
        let mut roster = Roster::new(std::mem::take(&mut self.changes));
        self.drift.drain(..).for_each(|drifted| roster.add_drift(drifted));
        self.refreshed.drain(..).for_each(|subject| roster.add_refreshed(subject));
        let mut log = log::replay(std::mem::take(&mut self.progress), &mut roster);
        blame::assign(&self.failures, !self.planning_failed, &mut log, &mut roster);
        let resources = roster.into_resources();
        let is_log = has_log || !log.steps.is_empty();
        let seen = caveats::Seen { listed, has_plan, is_log, has_error, resources: &resources };
        Plan {
            input: match self.is_stream {
                _ if is_log => InputForm::ApplyLog,
                true => InputForm::Stream,
                false => InputForm::Text,
            },
            caveats: caveats::of(&self, &seen),
            unit: self.unit,
            tool: Tool { is_opentofu: self.is_opentofu.or(self.tool.is_opentofu), ..self.tool },
            resources,
            destroy_mode: self.destroy_mode,
            changed_outputs: self.changed_outputs,
            apply_log: (is_log || !log.other_errors.is_empty()).then_some(log),
            ..Plan::default()
        }
    }
}
