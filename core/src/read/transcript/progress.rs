//! What a line about a refresh or a step says.

use crate::plan::{Address, Outcome, Text, Value};
use crate::terms::Op;

/// The object that a progress line names.
#[derive(Clone)]
pub struct Subject {
    pub address: Address,
    pub deposed: Option<Text>,
    pub id: Option<Text>,
}

/// One line about a step.
pub struct Progress {
    pub subject: Subject,
    pub op: Op,
    /// How far the step has got; `None` on the line that starts it.
    pub outcome: Option<Outcome>,
    /// The new values, which logs of 0.11 and older list.
    pub values: Option<Value>,
}
