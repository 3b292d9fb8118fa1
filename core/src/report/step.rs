//! The apply's steps, and what a failure at one of them leaves behind.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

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

/// A step, and how a failure there splits the others in three.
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
    /// The steps that wait for it.
    pub never_run: StepList,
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
    /// It is the one that fails.
    Failed,
    /// The failed step waited for it.
    DoneBefore,
    /// It is on another branch.
    DoneRegardless,
    /// It waits for the failed step.
    NeverRun,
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
            *standing = Standing::DoneBefore;
            awaited.extend(earlier.after.iter().map(String::as_str));
        }
    }
    let mut stopped = FxHashSet::from_iter([step.id.as_str()]);
    for (later, standing) in steps.iter().zip(&mut standings).skip(failed + 1) {
        if later.after.iter().any(|id| stopped.contains(id.as_str())) {
            *standing = Standing::NeverRun;
            stopped.insert(&later.id);
        }
    }
    standings
}
