//! What a plan tells of besides its changes: drift, and conditions that fail.

use serde::{Deserialize, Serialize};

use super::{DiffRow, PlanReport, is_default};

/// What happened to one object outside Terraform.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Drift {
    /// The address, as Terraform spells it.
    pub address: String,
    /// The resource type.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Whether the object is gone.
    #[serde(skip_serializing_if = "is_default")]
    pub deleted: bool,
    /// Whether the apply puts back some of what the state had, or creates the object again.
    #[serde(skip_serializing_if = "is_default")]
    pub undone: bool,
    /// Whether nobody changed it: only timestamps, version counters or values that are read for the
    /// first time differ. Otherwise such attributes are not in `diff`. Never so in a refresh-only plan.
    #[serde(skip_serializing_if = "is_default")]
    pub incidental: bool,
    /// The attributes that differ: `before` is what the state had, and `after` what was found.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<DiffRow>,
}

impl PlanReport {
    /// The drift that is more than incidental.
    pub fn drifted(&self) -> impl Iterator<Item = &Drift> {
        self.drift.iter().filter(|drift| !drift.incidental)
    }
}

/// A block with a condition that is false or cannot be evaluated.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FailedCheck {
    /// The block, such as `check.health` or `output.url`.
    pub address: String,
    /// What fails, with the conditions' own messages where they may be shown.
    pub message: String,
}
