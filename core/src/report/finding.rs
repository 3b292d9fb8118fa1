//! Something in a plan that its approver should know.

use serde::{Deserialize, Serialize};

use super::{Aftermath, Fix};
use crate::terms::{Certainty, Location, Severity, Waived};

/// One hazard, however many instances share its cause.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    /// The rule's id.
    pub rule: String,
    /// How bad it is, after the policy's overrides.
    pub severity: Severity,
    /// How bad it may be, when that is worse and only the input's form hides what decides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity_if_shown: Option<Severity>,
    /// How sure planlens is.
    pub certainty: Certainty,
    /// What kind of thing it is about.
    #[serde(skip_serializing_if = "FindingSubject::is_resource")]
    pub subject: FindingSubject,
    /// The address of that: a resource's, `output.NAME`, the block with the conditions, or `plan`.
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
    /// The steps between which something is down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub downtime: Option<Downtime>,
    /// The error or symptom to expect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<String>,
    /// What the input hides, and so what to check by hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    /// What to do instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    /// The findings that the fix's summary points to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mentions: Vec<Mention>,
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

/// Another finding of the same plan, which a fix calls "the RULE finding".
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mention {
    /// Its rule's id.
    pub rule: String,
    /// Its fingerprint.
    pub fingerprint: String,
}

/// The part of the apply during which something is down.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Downtime {
    /// The id of the step that takes it down.
    pub from: String,
    /// The id of the step that brings it back: the same one for a restart, and none if nothing in
    /// the plan does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
    /// The addresses of what stays and needs it meanwhile.
    pub dependents: Vec<String>,
}

/// What a [`Finding`] is about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingSubject {
    /// A resource.
    #[default]
    Resource,
    /// What was done to a resource outside Terraform.
    Drift,
    /// A root output.
    Output,
    /// A `check` block, or the conditions of another block.
    Check,
    /// The plan as a whole.
    Plan,
}

impl FindingSubject {
    fn is_resource(&self) -> bool {
        *self == Self::Resource
    }
}
