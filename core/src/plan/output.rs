//! The values that the root module returns.

use super::{Action, Text, Value};

/// A root output, and what the plan does to it.
#[derive(Debug, Clone, PartialEq)]
pub struct OutputChange {
    /// Its name.
    pub name: Text,
    /// Whether it is created, updated, deleted or left as it is.
    pub action: Action,
    /// Its value now; null if it is new.
    pub before: Value,
    /// Its value after the apply; null if it goes away.
    pub after: Value,
}
