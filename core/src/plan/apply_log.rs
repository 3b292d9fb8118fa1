//! What the log of an apply says has happened.

use super::{Address, ResourceId, Text};
use crate::terms::Op;

/// The steps that a log shows, in the order in which they started.
#[derive(Debug, Clone, Default)]
pub struct ApplyLog {
    /// One entry for each step that started.
    pub steps: Vec<LoggedStep>,
    /// The errors that could not be tied to one of those.
    pub other_errors: Vec<LoggedError>,
    /// The data sources that it shows read, where it has no plan to tell that from a refresh.
    pub reads: Vec<Address>,
    /// How the apply ended; `None` if this is not known to be an apply of the plan.
    pub ending: Option<Ending>,
    /// Whether the plan's list of changes came with it.
    pub has_plan: bool,
    /// Whether it begins in the middle of a step.
    pub starts_late: bool,
    /// How many objects its last line says were added and destroyed.
    pub totals: Option<(usize, usize)>,
    /// Whether it was given beside a plan, or as the log to recover from.
    pub is_given: bool,
    /// Its name, if it is another input than the plan.
    pub name: Option<String>,
    /// How many other runs that input holds.
    pub other_runs: usize,
}

impl ApplyLog {
    /// Whether there may be steps that never started, and that nothing names.
    pub fn hides_unstarted(&self) -> bool {
        !self.has_plan && self.ending != Some(Ending::Complete)
    }

    /// The first error that tells of this trouble.
    pub fn error_of(&self, trouble: Trouble) -> Option<&LoggedError> {
        self.other_errors.iter().find(|error| error.trouble == Some(trouble))
    }
}

/// How the log of an apply ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// With `Apply complete!`.
    Complete,
    /// With errors, which are printed once every step has stopped.
    Errors,
    /// With errors, after a signal to stop.
    Interrupted,
    /// With neither, or after a second signal. The state may not have been written.
    Abrupt,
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
    /// The id that the object had, for matching: it may be a secret.
    pub id: Option<Text>,
    /// Whether only the words of an error tell of it.
    pub is_implied: bool,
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
    /// It failed with this message, which may quote a secret. It is empty if none could be tied to
    /// the step.
    Failed(String),
}

/// An error of no step that started.
#[derive(Debug, Clone)]
pub struct LoggedError {
    /// The resource that it names.
    pub address: Option<Address>,
    /// What it says, which may quote a secret.
    pub message: String,
    /// What it means for the run as a whole.
    pub trouble: Option<Trouble>,
}

/// An error that is about the run, whatever step is running.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    /// The backend did not take the state.
    UnsavedState,
    /// Nor could it be written to a file, so it was printed.
    PrintedState,
    /// Nor could it be printed.
    LostState,
    /// The run could not release its lock.
    LockKept,
    /// The run could not get the lock.
    LockRefused,
    /// The saved plan no longer fits.
    StalePlan,
    /// The run was told to stop.
    Halted,
}

impl Trouble {
    /// Whether an apply that meets it takes no step.
    pub fn is_refusal(self) -> bool {
        matches!(self, Self::StalePlan | Self::LockRefused)
    }
}
