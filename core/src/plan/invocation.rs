//! Provider actions: things that an apply does without changing any resource.

use super::syntax::without_keys;
use super::{Address, Text, Value};

/// One run of an `action` block.
#[derive(Debug, Clone, PartialEq)]
pub struct Invocation {
    /// The block, such as `action.aws_lambda_invoke.migrate`.
    pub block: Text,
    /// The resource whose change triggers it; `None` for `-invoke`.
    pub trigger: Option<Address>,
    /// Its arguments.
    pub config: Value,
}

impl Invocation {
    /// A run of the action at `address`.
    pub fn new(address: &str, trigger: Option<Address>, config: Value) -> Self {
        Self { block: without_keys(address), trigger, config }
    }
}
