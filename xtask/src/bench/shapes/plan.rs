//! Writes plan JSON.

use serde_json::{Map, Value, json};

#[derive(Default)]
pub struct Plan {
    changes: Vec<Value>,
    state: Vec<Value>,
    blocks: Vec<Value>,
    calls: Map<String, Value>,
}

impl Plan {
    pub fn change(
        &mut self,
        address: &str,
        actions: &[&str],
        before: Value,
        after: Value,
        forced_by: &str,
        depends_on: &[&str],
    ) {
        if !before.is_null() {
            self.state
                .push(json!({"address": address, "values": before, "depends_on": depends_on}));
        }
        let unknown = if after[forced_by].is_null() && !forced_by.is_empty() {
            json!({"id": true, forced_by: true})
        } else {
            json!({"id": true})
        };
        let paths = if forced_by.is_empty() { json!([]) } else { json!([[forced_by]]) };
        let change = json!({"actions": actions, "before": before, "after": after, "after_unknown": unknown, "replace_paths": paths});
        self.changes.push(json!({"address": address, "change": change}));
    }

    pub fn block(&mut self, address: &str, attribute: &str, references: &[&str]) {
        let expression =
            if references.is_empty() { json!({}) } else { json!({"references": references}) };
        self.blocks.push(json!({"address": address, "expressions": {attribute: expression}}));
    }

    pub fn call(&mut self, name: &str, call: Value) {
        self.calls.insert(name.into(), call);
    }

    /// For a plan whose source is given with it.
    pub fn finish_without_configuration(self) -> String {
        json!({"format_version": "1.2", "resource_changes": self.changes}).to_string()
    }

    pub fn finish(self) -> String {
        let plan = json!({
            "format_version": "1.2",
            "terraform_version": "1.15.5",
            "complete": true,
            "resource_changes": self.changes,
            "prior_state": {"values": {"root_module": {"resources": self.state}}},
            "configuration": {"root_module": {"resources": self.blocks, "module_calls": self.calls}},
        });
        plan.to_string()
    }
}
