//! What the log of an apply says has happened.

use super::ResourceId;
use crate::terms::Op;

/// The steps that a log shows, in the order in which they started.
#[derive(Debug, Clone, Default)]
pub struct ApplyLog {
    /// One entry for each step that started.
    pub steps: Vec<LoggedStep>,
    /// Error messages that could not be tied to a step.
    pub other_errors: Vec<String>,
    /// Whether the plan's list of changes came with it.
    pub has_plan: bool,
    /// Whether it runs to `Apply complete!`.
    pub is_complete: bool,
}

impl ApplyLog {
    /// Whether there may be steps that never started, and that nothing names.
    pub fn hides_unstarted(&self) -> bool {
        !self.has_plan && !self.is_complete
    }
}

/// One step in a log.
#[derive(Debug, Clone)]
pub struct LoggedStep {
    /// The object acted on.
    pub resource: ResourceId,
    /// What was done to it.
    pub op: Op,
    /// How far it got.
    pub outcome: Outcome,
}

/// How a logged step ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// It completed.
    Done,
    /// The log ends while it is still running.
    Running {
        /// The last elapsed time that the log gives.
        seconds: u64,
    },
    /// It failed with this message, which is for matching: it may quote a secret.
    Failed(String),
}
