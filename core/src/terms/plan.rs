//! The kinds of input, change, step, cause and link.

use serde::{Deserialize, Serialize};

/// The form that a plan was read from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum InputForm {
    /// `terraform show -json`.
    #[default]
    Json,
    /// The file from `terraform plan -out`.
    Saved,
    /// Console text.
    Text,
    /// The event stream of `terraform plan -json`.
    Stream,
    /// The log of an apply, alone or after its plan.
    ApplyLog,
}

/// What a change does, in one word.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum ChangeAction {
    /// Destroys it and creates another.
    Replace,
    /// Destroys it.
    Delete,
    /// Changes it in place.
    Update,
    /// Creates it.
    Create,
    /// Reads a data source during the apply.
    Read,
    /// Drops it from the state and leaves it alive.
    Forget,
    /// Only changes its address.
    Move,
    /// Only imports it.
    Import,
    /// Something that planlens does not know.
    #[default]
    Unknown,
}

impl ChangeAction {
    /// Its name in the report.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Replace => "replace",
            Self::Delete => "delete",
            Self::Update => "update",
            Self::Create => "create",
            Self::Read => "read",
            Self::Forget => "forget",
            Self::Move => "move",
            Self::Import => "import",
            Self::Unknown => "unknown",
        }
    }
}

/// What a [`Step`] does.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    /// Destroys an object.
    Delete,
    /// Creates an object.
    Create,
    /// Changes an object in place.
    Update,
    /// Reads a data source.
    Read,
    /// Does nothing. It passes order along, so that n steps waiting for m cost n + m edges.
    #[default]
    Join,
}

impl Op {
    /// The word that starts a step's id.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Delete => "delete",
            Self::Create => "create",
            Self::Update => "update",
            Self::Read => "read",
            Self::Join => "join",
        }
    }
}

/// The kinds of [`Cause`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CauseKind {
    /// The configuration asks for another value.
    Edit,
    /// The object was changed outside Terraform, and the plan changes it back.
    Drift,
    /// The value comes from another change.
    Upstream,
    /// The value is unknown until apply, and nothing visible explains that.
    Unknown,
    /// The object is tainted.
    Tainted,
    /// `-replace` names it.
    Requested,
    /// Its `replace_triggered_by` fired.
    Triggered,
    /// A data source waits for another change.
    Deferred,
    /// It is no longer in the configuration, or is a leftover.
    Removed,
    /// The input does not show the cause.
    Unseen,
}

/// The evidence for a dependency, strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LinkReason {
    /// An expression refers to it.
    Reference,
    /// `depends_on` names it, on the block or on a module call around it.
    DependsOn,
    /// Inferred: an attribute holds its id.
    MatchingId,
    /// The state records the dependency.
    Stored,
    /// Inferred: the two types always link, and this is the only candidate.
    CatalogPair,
}
