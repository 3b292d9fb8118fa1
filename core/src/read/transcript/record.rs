//! All that the lines of one run have said so far.

use super::counts::Counts;
use super::echoes::Echoes;
use super::failure::Failure;
use super::progress::{Progress, Subject};
use crate::plan::{Address, Check, Invocation, OutputChange, Resource, Tool};
use crate::read::extent::Extent;

/// The warnings of a plan and of an apply with `-target` or `-exclude`.
const TARGETING: [&str; 2] =
    ["Resource targeting is in effect", "Applied changes may be incomplete"];

/// What the first and the second signal to stop print.
const INTERRUPTS: [&str; 2] = ["Interrupt received.", "Two interrupts received."];

/// What has been read of one plan and its apply.
#[derive(Default)]
pub struct Transcript {
    pub(super) unit: Option<String>,
    pub(super) tool: Tool,
    pub(super) changes: Vec<Resource>,
    pub(super) drift: Vec<Resource>,
    pub(super) refreshed: Vec<Subject>,
    pub(super) progress: Vec<Progress>,
    /// The data sources whose read is complete, and that no plan before it lists.
    pub(super) reads: Vec<Address>,
    /// The lines of provisioners that would pass for Terraform's own.
    pub echoes: Echoes,
    /// The `Plan:` line; all zero for "No changes".
    pub(super) summary: Option<Counts>,
    /// Whether the line that introduces the changes was seen.
    pub(super) announced: bool,
    /// Whether the plan has ended, so that another change belongs to another plan.
    pub(super) concluded: bool,
    pub is_opentofu: Option<bool>,
    pub is_stream: bool,
    /// Whether its resources have the nested form of 0.12 and later.
    pub is_nested: bool,
    pub in_drift: bool,
    pub destroy_mode: Option<bool>,
    pub refresh_only: bool,
    pub outputs: Vec<OutputChange>,
    pub checks: Vec<Check>,
    pub invocations: Vec<Invocation>,
    pub failures: Vec<Failure>,
    /// The `Apply complete!` line.
    pub applied: Option<Counts>,
    /// How many signals to stop it tells of: after two, the program exits at once.
    pub interrupts: u8,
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
    /// Takes the summary of a warning.
    pub fn note_warning(&mut self, summary: &str) {
        self.extent.targeted |= TARGETING.iter().any(|words| summary.starts_with(words));
    }

    pub(super) fn note_progress(&mut self, progress: Progress) {
        if self.progress.is_empty() {
            self.failures.iter_mut().for_each(|failure| failure.precedes_steps = true);
        }
        self.progress.push(progress);
    }

    /// Takes a line that may tell of a signal to stop.
    pub fn note_interrupt(&mut self, text: &str) {
        let position = INTERRUPTS.iter().position(|words| text.trim_start().starts_with(words));
        self.interrupts = self.interrupts.max(position.map_or(0, |at| at as u8 + 1));
    }

    /// Takes a condition that failed. The messages of one block come together.
    pub fn note_check(&mut self, check: Check) {
        match self.checks.last_mut().filter(|last| last.block == check.block) {
            Some(known) if known.messages.last() == check.messages.last() => {}
            Some(known) => known.messages.extend(check.messages),
            None => self.checks.push(check),
        }
    }

    /// Takes a line of an apply that runs an action. A plan before it has listed that already.
    pub fn note_started_action(&mut self, invocation: Invocation) {
        if !self.has_plan() {
            self.invocations.push(invocation);
        }
    }

    /// The resource that was listed last.
    pub fn last_change(&self) -> Option<Address> {
        self.changes.last().map(|resource| resource.address.clone())
    }

    /// Notes a changed attribute that belongs to no resource.
    pub fn note_stray_change(&mut self) {
        self.damaged |= !self.changes.is_empty() && !self.concluded;
    }

    pub(super) fn has_log(&self) -> bool {
        !self.progress.is_empty() || self.applied.is_some()
    }

    pub(super) fn has_plan(&self) -> bool {
        self.announced || self.summary.is_some() || !self.changes.is_empty()
    }

    pub(super) fn has_error(&self) -> bool {
        let is_overcome = |failure: &Failure| self.applied.is_some() && failure.is_bygone();
        self.errored || self.wrapper_failed || !self.failures.iter().all(is_overcome)
    }

    /// Whether anything in it can only have come from Terraform.
    pub(super) fn has_content(&self) -> bool {
        self.has_plan()
            || self.has_log()
            || self.errored
            || self.is_stream
            || self.extent.deferred > 0
            || !(self.refreshed.is_empty() && self.drift.is_empty() && self.outputs.is_empty())
            || self.unit.is_some() && self.has_error()
            || self.failures.iter().any(Failure::is_from_terraform)
    }
}
