//! Conditions, validations and `check` blocks, as planning left them.

use super::syntax::without_keys;
use super::{Text, Value};

/// The result of all the conditions of one block, over all its instances.
#[derive(Debug, Clone, PartialEq)]
pub struct Check {
    /// The block, such as `module.app.aws_instance.web`, `output.url` or `check.health`. Text and
    /// streams name no module, and only the blocks that fail.
    pub block: Text,
    /// The kind of block.
    pub kind: CheckKind,
    /// The worst result among its instances.
    pub status: CheckStatus,
    /// The messages of the conditions that fail. They are values, as they may quote a secret.
    pub messages: Vec<Value>,
}

/// What a [`Check`] belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckKind {
    /// A resource's or a data source's preconditions and postconditions.
    Resource,
    /// An output's preconditions.
    Output,
    /// A variable's validations.
    Variable,
    /// A `check` block, whose failure is only a warning.
    Assertion,
    /// A kind that this version of planlens does not know.
    Unrecognised,
}

/// How a [`Check`] came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckStatus {
    /// Every condition holds.
    Pass,
    /// It is decided during the apply, or planning did not reach it.
    Unknown,
    /// A condition is false.
    Fail,
    /// A condition could not be evaluated.
    Error,
}

impl CheckStatus {
    /// Whether a condition is false or in error.
    pub fn has_failed(self) -> bool {
        matches!(self, Self::Fail | Self::Error)
    }
}

impl Check {
    /// A check with no messages, of the block at `address`.
    pub fn new(address: &str, kind: CheckKind, status: CheckStatus) -> Self {
        Self { block: without_keys(address), kind, status, messages: Vec::new() }
    }

    /// Whether its result keeps the plan from being applied.
    pub fn stops_planning(&self) -> bool {
        self.status.has_failed()
            && matches!(self.kind, CheckKind::Resource | CheckKind::Output | CheckKind::Variable)
    }
}
