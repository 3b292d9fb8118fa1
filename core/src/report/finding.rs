//! Something in a plan that its approver should know.

use serde::{Deserialize, Serialize};

use super::{Aftermath, Fix};

/// One hazard, however many instances share its cause.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    /// The rule's id.
    pub rule: String,
    /// How bad it is, after the policy's overrides.
    pub severity: Severity,
    /// How sure planlens is.
    pub certainty: Certainty,
    /// The resource that it is about.
    pub address: String,
    /// Every other resource involved, those in `instances` included.
    pub related: Vec<String>,
    /// The other resources that have this same finding for the same cause.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub instances: Vec<String>,
    /// What is wrong, in one line.
    pub message: String,
    /// Why the plan does this.
    pub why: String,
    /// The step at which it happens, and what a failure there leaves behind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<Aftermath>,
    /// The error or symptom to expect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<String>,
    /// What the input hides, and so what to check by hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    /// What to do instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    /// A link to the source of the catalog entry behind it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// Where the resource, or the attribute at fault, is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// An id that stays the same from one run to the next.
    pub fingerprint: String,
    /// Whether it blocks the plan under the policy.
    pub blocks: bool,
    /// Why it does not block, when a waiver or the baseline covers it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waived: Option<Waived>,
}

/// How bad a finding is.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// The apply may fail, never settle or destroy data.
    Warning,
    /// The apply will or probably will.
    #[default]
    Error,
}

/// How sure planlens is of a finding.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    /// It depends on something that the input hides.
    #[default]
    Possible,
    /// It happens unless the cloud differs from the usual.
    Likely,
    /// The plan shows all that decides it.
    Certain,
}

/// A place in the configuration's source.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// The file's path from the root module's folder, with forward slashes.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
}

/// The waiver that covers a finding.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Waived {
    /// The reason that the waiver gives.
    pub reason: String,
    /// Its last day, as `YYYY-MM-DD`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<String>,
}
