//! What an apply left behind, and the way on from there.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Change, InputForm, PlanReport, is_default};
use crate::terms::{Certainty, ChangeAction};

/// What the log of an apply shows, set against its plan. Each step has its own status.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recovery {
    /// The log's name, when it is another input than the plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    /// How the apply ended.
    pub outcome: ApplyOutcome,
    /// That in a sentence, with how many steps have each status.
    pub summary: String,
    /// Whether there is only the log. The steps that never started are then missing from the plan's
    /// steps and from `next_plan`, and their number is not known.
    #[serde(skip_serializing_if = "is_default")]
    pub without_plan: bool,
    /// What is broken now, the most pressing first.
    pub broken: Vec<Broken>,
    /// The errors that belong to no step, masked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// What to do, in order.
    pub commands: Vec<NextCommand>,
    /// The changes of the plan that those commands make, by address, if no resource is edited.
    pub next_plan: Vec<NextChange>,
}

impl Recovery {
    /// Whether the apply made every change, and left nothing broken.
    pub fn is_needless(&self) -> bool {
        self.outcome == ApplyOutcome::Complete && self.broken.is_empty()
    }
}

impl PlanReport {
    /// Whether this is the report on a log that is worth trying as the
    /// [`Options::log`](crate::Options::log) of `plan`: the two change some object alike, or the log
    /// names none.
    pub fn may_be_log_of(&self, plan: &Self) -> bool {
        let is_log = self.recovery.as_ref().is_some_and(|recovery| recovery.log.is_none());
        is_log && !matches!(self.input, InputForm::Json | InputForm::Saved) && {
            let logged: FxHashSet<_> = self.changes.iter().map(|change| &change.address).collect();
            let is_logged = |change: &Change| logged.contains(&change.address);
            plan.recovery.is_none() && (logged.is_empty() || plan.changes.iter().any(is_logged))
        }
    }
}

/// How an apply ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ApplyOutcome {
    /// It made every change.
    Complete,
    /// It ended with an error.
    #[default]
    Failed,
    /// It was told to stop, and shut down in good order.
    Interrupted,
    /// The log has no end: the process was killed or is still running, or the log is cut short.
    Unfinished,
    /// It did not start, because the plan was stale or the state was locked.
    Refused,
}

/// One thing that an apply left broken.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Broken {
    /// In what way.
    pub kind: BrokenKind,
    /// The objects; none for the state, its lock or the plan. Half of a move has the old one first.
    pub addresses: Vec<String>,
    /// How far the log shows it.
    pub certainty: Certainty,
    /// What is wrong, in a sentence or two.
    pub message: String,
}

/// The kinds of [`Broken`], the most pressing first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BrokenKind {
    /// The backend's state lacks what the apply did.
    UnsavedState,
    /// The state is locked.
    Lock,
    /// The saved plan no longer fits the state.
    StalePlan,
    /// An object was deleted, and its replacement was not created.
    #[default]
    Deleted,
    /// An object was to go from one address to another by a delete and a create, and only one ran.
    HalfMoved,
    /// An object may exist that the state does not have.
    Untracked,
    /// A new object was left unfinished, and the next plan replaces it.
    Tainted,
    /// An old object lives on beside its replacement.
    Deposed,
    /// An update or a delete stopped part of the way.
    HalfChanged,
}

impl BrokenKind {
    /// Its name in the report.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::UnsavedState => "unsaved-state",
            Self::Lock => "lock",
            Self::StalePlan => "stale-plan",
            Self::Deleted => "deleted",
            Self::HalfMoved => "half-moved",
            Self::Untracked => "untracked",
            Self::Tainted => "tainted",
            Self::Deposed => "deposed",
            Self::HalfChanged => "half-changed",
        }
    }
}

/// One thing to do.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NextCommand {
    /// What to do and why. A command in it stands between backticks, and takes a decision.
    pub description: String,
    /// The command, quoted for a POSIX shell; absent where a person has to act.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

/// One change that the next plan will show.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NextChange {
    /// The object's address.
    pub address: String,
    /// Whether it is an old object that was deposed.
    #[serde(skip_serializing_if = "is_default")]
    pub deposed: bool,
    /// What will be planned for it.
    pub action: ChangeAction,
    /// How far the log shows that.
    pub certainty: Certainty,
    /// Why, and what the plan shows otherwise.
    pub reason: String,
}
