//! One direct cause of a change.

use crate::plan::ResourceId;
use crate::terms::CauseKind;

/// One direct cause of a change.
#[derive(Debug, Clone, PartialEq)]
pub struct Cause {
    /// The kind of cause.
    pub kind: CauseKind,
    /// The path through which it acts.
    pub attribute: Option<String>,
    /// The change that it comes from; `None` for a cause of the resource's own.
    pub from: Option<ResourceId>,
    /// The cause as a clause, such as `ami changes ("a" → "b")`.
    pub message: String,
}
