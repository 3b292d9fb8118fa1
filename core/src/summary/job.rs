//! One job: a plan, or the lack of one.

use serde::Serialize;

use super::shared::Sighting;
use crate::report::{ChangeAction, DiffRow, PlanReport};

/// How a job stands, from best to worst. The worst that applies is its status.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Its plan is whole, and has neither drift nor changes.
    Clean,
    /// The configuration asks for changes that nobody has applied.
    Unapplied,
    /// Something was changed outside Terraform.
    Drifted,
    /// It was expected, and left nothing.
    Missing,
    /// It left an error, or something that does not tell how its resources stand.
    #[default]
    Failed,
}

impl Status {
    /// Its name in the summary.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Clean => "clean",
            Self::Unapplied => "unapplied",
            Self::Drifted => "drifted",
            Self::Missing => "missing",
            Self::Failed => "failed",
        }
    }

    /// Whether the job's resources were seen.
    pub(super) fn is_known(self) -> bool {
        self < Self::Missing
    }
}

/// One root module or unit in a run.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Job {
    /// What tells it from the run's other jobs.
    pub name: String,
    /// How it stands.
    pub status: Status,
    /// How it stood in the earlier run, if it was in that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<Status>,
    /// Whether it has a failure, drift, a change or a finding that the earlier run did not have.
    pub new: bool,
    /// Whether it planned to the end, and its policy blocks that plan.
    pub blocked: bool,
    /// The reason for its status, in one line.
    pub message: String,
    /// The file that it was read from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The plan's own name, if that file is a report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// What was changed outside Terraform.
    pub drift: Vec<Drifted>,
    /// The changes that do not come from undoing drift.
    pub unapplied: Vec<Unapplied>,
    #[serde(skip)]
    pub(crate) plan: Option<Box<PlanReport>>,
    #[serde(skip)]
    pub(super) sightings: Vec<Sighting>,
    /// What the list of expected jobs calls it.
    #[serde(skip)]
    pub(super) entry: Option<String>,
    /// Whether the file has no other job.
    #[serde(skip)]
    pub(super) is_alone: bool,
}

/// An object that was changed or deleted outside Terraform.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Drifted {
    /// Its address.
    pub address: String,
    /// Whether it is gone.
    pub deleted: bool,
    /// Whether applying the plan undoes that.
    pub undone: bool,
    /// The attributes that differ, as far as the input shows them.
    pub attributes: Vec<String>,
    /// Whether the earlier run did not have it so.
    pub new: bool,
    /// Each value that differs, named by its whole path.
    #[serde(skip)]
    pub(super) values: Vec<DiffRow>,
}

/// A change that waits to be applied.
#[derive(Debug, Clone, Serialize)]
pub struct Unapplied {
    /// A resource's address, or `output.NAME`.
    pub address: String,
    /// What is to happen to it.
    pub action: ChangeAction,
    /// Whether the earlier run did not have it.
    pub new: bool,
}
