//! Plan JSON, masking, links, causes and order.

mod causes;
mod json;
mod masking;
mod order;
mod properties;

use crate::report::{Change, PlanReport};
use serde_json::{Value, json};

use crate::tests::recorded::report_on;

/// A plan with these changes, and `extra` for its other top-level keys.
fn plan(changes: &[Value], extra: Value) -> String {
    let mut plan = json!({"format_version": "1.2", "terraform_version": "1.15.5", "complete": true, "resource_changes": changes});
    plan.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    plan.to_string()
}

fn entry(address: &str, change: Value) -> Value {
    json!({"address": address, "change": change})
}

/// A replacement that `attribute` forces. A null `new` is unknown.
fn replaced(address: &str, id: &str, attribute: &str, old: Value, new: Value) -> Value {
    let change = json!({
        "actions": ["delete", "create"],
        "before": {"id": id, attribute: old},
        "after": {attribute: new},
        "after_unknown": {"id": true, attribute: new.is_null()},
        "replace_paths": [[attribute]],
    });
    entry(address, change)
}

/// Root blocks, each an address, an argument and what that refers to, with the same in the state.
fn wired(blocks: &[(&str, &str, &[&str])], state: &[(&str, &[&str])]) -> Value {
    let block = |(address, argument, references): &(&str, &str, &[&str])| {
        let expression =
            if references.is_empty() { json!({}) } else { json!({"references": references}) };
        json!({"address": address, "expressions": {*argument: expression}})
    };
    let stored = |(address, depends_on): &(&str, &[&str])| json!({"address": address, "depends_on": depends_on});
    json!({
        "configuration": {"root_module": {"resources": blocks.iter().map(block).collect::<Value>()}},
        "prior_state": {"values": {"root_module": {"resources": state.iter().map(stored).collect::<Value>()}}},
    })
}

fn report(changes: &[Value], extra: Value) -> PlanReport {
    report_on(plan(changes, extra))
}

fn change<'a>(report: &'a PlanReport, address: &str) -> &'a Change {
    report.changes.iter().find(|change| change.address == address).unwrap()
}
