//! Entries of `action_invocations`.

use serde::Deserialize;

use super::marks::Marks;
use crate::plan::{Address, Invocation, Secrets, Text, Value};

#[derive(Deserialize, Default)]
#[serde(default, bound = "'de: 'a")]
pub struct RawInvocation<'a> {
    address: Text,
    config_values: Value,
    config_unknown: Marks<'a>,
    config_sensitive: Marks<'a>,
    lifecycle_action_trigger: Value,
}

impl RawInvocation<'_> {
    /// The invocation, with its marked values masked.
    pub fn into_invocation(mut self, secrets: &mut Secrets) -> Invocation {
        self.config_unknown.set_unknown(&mut self.config_values);
        self.config_sensitive.conceal(&mut self.config_values, secrets);
        let trigger = self.lifecycle_action_trigger.get("triggering_resource_address");
        let trigger = trigger.shown_text().and_then(Address::parse);
        Invocation::new(&self.address, trigger, self.config_values)
    }
}
