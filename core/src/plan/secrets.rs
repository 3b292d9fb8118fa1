//! The sensitive values of a plan, gathered so that their unmarked copies can be masked too.

use std::collections::BTreeSet;

use super::{Text, Value};

/// Sensitive texts. Its `Debug` form shows none of them.
#[derive(Clone, Default)]
pub struct Secrets {
    texts: BTreeSet<Text>,
}

impl Secrets {
    /// Notes every string inside a value as sensitive.
    pub fn learn(&mut self, value: &Value) {
        value.for_each_leaf(&mut |leaf| {
            if let Some(text) = leaf.as_str() {
                self.texts.insert(text.into());
            }
        });
    }

    /// Masks a value that the input marks as sensitive, and notes it.
    pub fn conceal(&mut self, value: &mut Value) {
        self.learn(value);
        value.mask();
    }

    /// The noted texts, in order.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(Text::as_str)
    }
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Secrets({})", self.texts.len())
    }
}
