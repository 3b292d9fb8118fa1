//! The apply's steps, and what a failure at one of them leaves behind.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::is_default;
use crate::terms::Op;

/// One operation of the apply.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    /// `OP ADDRESS`, plus ` deposed KEY` for an object that was already deposed.
    pub id: String,
    /// What it does.
    pub op: Op,
    /// The position in `changes` of the change that it belongs to; absent for a join.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<usize>,
    /// One more than the longest chain of operations before it. A join has its latest input's.
    pub wave: u32,
    /// The ids of the steps that it directly waits for.
    pub after: Vec<String>,
    /// Whether a finding of error severity says that it fails or hangs.
    #[serde(skip_serializing_if = "is_default")]
    pub fails: bool,
    /// What became of it, when there is a log of the apply. A join has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<StepStatus>,
    /// The error that the log gives for it, masked. A step that is done has one if a condition
    /// failed after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// What the log of an apply shows of a [`Step`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepStatus {
    /// It completed, or turned out to have nothing to do.
    Done,
    /// It ended with an error.
    Failed,
    /// It started, and was stopped or has no end in the log.
    Interrupted,
    /// The apply did not get to it.
    NeverStarted,
}

impl StepStatus {
    /// Every status, in the order in which they are counted.
    pub const ALL: [Self; 4] = [Self::Done, Self::Failed, Self::Interrupted, Self::NeverStarted];

    /// It as people read it.
    pub fn words(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Interrupted => "interrupted",
            Self::NeverStarted => "never started",
        }
    }
}

/// How far the order of the steps can be trusted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OrderQuality {
    /// Nothing had to be assumed.
    Exact,
    /// The input hides something that could change it.
    #[default]
    Inferred,
}

/// A step, and how a failure there splits the others. With a log, the split is what happened.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Aftermath {
    /// The step's id.
    pub step: String,
    /// Whether the finding is that this step fails or hangs, as opposed to doing harm.
    pub fails: bool,
    /// Its wave: "step 1 of 4" is wave 1 of 4 waves.
    pub wave: u32,
    /// How many waves the apply has.
    pub waves: u32,
    /// The steps that it waits for.
    pub done_before: StepList,
    /// The steps on other branches, which run whether or not it fails.
    pub done_regardless: StepList,
    /// The steps on other branches that fail too.
    #[serde(skip_serializing_if = "is_default")]
    pub fail_too: StepList,
    /// The steps that wait for it, or for one of those.
    pub never_run: StepList,
    /// Whether `never_run` says nothing, because a log without its plan has only what started.
    #[serde(skip_serializing_if = "is_default")]
    pub never_run_unknown: bool,
}

/// A count of steps, with the first few of them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepList {
    /// How many there are.
    pub count: usize,
    /// How many of them are deletes.
    pub deletes: usize,
    /// The ids of the first few.
    pub steps: Vec<String>,
}

/// Where a step stands when another one fails.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It is the one that fails, or is on another branch and fails too.
    Failed,
    /// The failed step waited for it.
    DoneBefore,
    /// It is on another branch.
    DoneRegardless,
    /// It waits for a failed step.
    NeverRun,
}

impl Step {
    /// Where it stands if it is not one that the failed step waited for. `is_stranded` says whether
    /// it waits for one that fails. What a log shows outranks that.
    pub(crate) fn standing(&self, is_stranded: bool) -> Standing {
        match self.status {
            Some(StepStatus::Done) => Standing::DoneRegardless,
            Some(StepStatus::Failed | StepStatus::Interrupted) => Standing::Failed,
            Some(StepStatus::NeverStarted) => Standing::NeverRun,
            None if is_stranded => Standing::NeverRun,
            None if self.fails => Standing::Failed,
            None => Standing::DoneRegardless,
        }
    }
}

impl Standing {
    /// Whether what waits for such a step never runs.
    pub(crate) fn stops(self) -> bool {
        matches!(self, Self::Failed | Self::NeverRun)
    }
}

/// Where each step stands if the one at `failed` fails.
pub fn split_at(steps: &[Step], failed: usize) -> Vec<Standing> {
    let mut standings = vec![Standing::DoneRegardless; steps.len()];
    let Some(step) = steps.get(failed) else { return standings };
    standings[failed] = Standing::Failed;
    // Steps are listed after all that they wait for, so one sweep each way is enough.
    let mut awaited: FxHashSet<&str> = step.after.iter().map(String::as_str).collect();
    for (earlier, standing) in steps.iter().zip(&mut standings).take(failed).rev() {
        if awaited.contains(earlier.id.as_str()) {
            awaited.extend(earlier.after.iter().map(String::as_str));
            if earlier.status.is_none_or(|status| status == StepStatus::Done) {
                *standing = Standing::DoneBefore;
            }
        }
    }
    let mut stopped = FxHashSet::default();
    for (other, standing) in steps.iter().zip(&mut standings) {
        if *standing == Standing::DoneRegardless {
            *standing = other.standing(other.after.iter().any(|id| stopped.contains(id.as_str())));
        }
        if standing.stops() {
            stopped.insert(other.id.as_str());
        }
    }
    standings
}
