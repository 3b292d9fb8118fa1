//! What a comparison finds: the public JSON format, and all that renderers and the viewer see.

use serde::Serialize;

use crate::report::{ChangeAction, InputError, Severity, Shown};

/// The version of the JSON format. Within one major version, fields are only added.
pub const FORMAT_VERSION: &str = "1.0";

/// How the current plans differ from the reviewed ones.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    /// See [`FORMAT_VERSION`].
    pub format_version: &'static str,
    /// The worst of the plans' outcomes; unsure if any input could not be read.
    pub outcome: Outcome,
    /// What was compared.
    pub depth: Depth,
    /// The outcome in a sentence or two.
    pub headline: String,
    /// One entry for each pair of plans, and for each plan without a partner. Worst first.
    pub plans: Vec<PlanComparison>,
    /// The inputs that could not be read.
    pub errors: Vec<InputError>,
}

impl Comparison {
    /// The command's exit code: 0 nothing but what was reviewed, 1 more or other, 2 cannot tell.
    pub fn exit_code(&self) -> u8 {
        match self.outcome {
            Outcome::Same | Outcome::Less => 0,
            Outcome::Different => 1,
            Outcome::Unsure => 2,
        }
    }
}

/// How much of each change is compared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    /// Addresses, actions and values.
    #[default]
    Values,
    /// Addresses and actions alone.
    Shape,
}

/// What the current plan does, held against the reviewed one. Later is worse.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The same.
    #[default]
    Same,
    /// Only some of it.
    Less,
    /// No difference shows, but not everything could be compared.
    Unsure,
    /// Something more, or something else.
    Different,
}

/// How one change, attribute or finding differs. Later is worse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Only the reviewed plan has it.
    Gone,
    /// The current plan does a part of it.
    Less,
    /// One side does not hold what would tell.
    Unsure,
    /// Both have it, and they differ.
    Different,
    /// Only the current plan has it.
    New,
}

impl Status {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Gone => "gone",
            Self::Less => "less",
            Self::Unsure => "unsure",
            Self::Different => "different",
            Self::New => "new",
        }
    }

    /// What a change with this status makes of its plan.
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Gone | Self::Less => Outcome::Less,
            Self::Unsure => Outcome::Unsure,
            Self::Different | Self::New => Outcome::Different,
        }
    }
}

/// One current plan against its reviewed one.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PlanComparison {
    /// The reviewed plan's name, if there is one.
    pub reviewed: Option<String>,
    /// The current plan's name, if there is one.
    pub current: Option<String>,
    /// What its changes and doubts come to. Findings have no say.
    pub outcome: Outcome,
    /// How many changes are the same in both.
    pub same: usize,
    /// The other changes, worst first.
    pub changes: Vec<ChangeDifference>,
    /// The findings that are new, gone or of another severity, worst first.
    pub findings: Vec<FindingDifference>,
    /// Why the plans as a whole cannot be called the same, a sentence each.
    pub doubts: Vec<String>,
    /// What was not compared, and does not bear on the outcome.
    pub notices: Vec<String>,
}

/// A change that is not the same in both plans.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ChangeDifference {
    /// How it differs.
    pub status: Status,
    /// A resource's address as in the report, `output.NAME`, or an `action` block's.
    pub address: String,
    /// The key of a deposed object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deposed: Option<String>,
    /// What the reviewed plan does to it. A provider's action has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reviewed: Option<ChangeAction>,
    /// What the current plan does to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current: Option<ChangeAction>,
    /// The difference in words that follow the address: `is replaced, and was to be updated`.
    pub message: String,
    /// The values that differ or cannot be compared, worst first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<AttributeDifference>,
}

/// A value that is not the same in both plans.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AttributeDifference {
    /// `different`, `unsure`, or `less` for an edit that is no longer made.
    pub status: Status,
    /// Where it is, such as `ingress[0].from_port`. Empty for an output's whole value.
    pub path: String,
    /// Whether these are the values before the apply, and not the planned ones.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub prior: bool,
    /// The reviewed plan's value; none for null. An `unsure` one has values only if they are sensitive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reviewed: Option<Shown>,
    /// The current plan's value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current: Option<Shown>,
}

/// A finding that is not the same in both plans.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FindingDifference {
    /// `new`, `gone`, or `different` in severity.
    pub status: Status,
    /// The rule's id.
    pub rule: String,
    /// Its severity in the current plan; in the reviewed one if it is gone.
    pub severity: Severity,
    /// Its severity in the reviewed plan, if it is `different`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<Severity>,
    /// The first address for which it differs.
    pub address: String,
    /// The finding's own message.
    pub message: String,
}
