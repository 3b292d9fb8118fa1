//! Comparing plans.

mod actions;
mod properties;
mod text;
mod values;

use serde_json::{Value, json};

use crate::compare::{Comparison, Depth, Outcome, Snapshot, compare};
use crate::{Options, check};

fn snapshot(input: impl AsRef<[u8]>) -> Snapshot {
    Snapshot::read(input.as_ref().to_vec(), &Options::default()).unwrap().1
}

/// The JSON report on an input.
fn report(input: impl AsRef<[u8]>) -> Vec<u8> {
    serde_json::to_vec(&check(input.as_ref(), &Options::default()).unwrap()).unwrap()
}

fn between(reviewed: impl AsRef<[u8]>, current: impl AsRef<[u8]>) -> Comparison {
    compare(&snapshot(reviewed), &snapshot(current), Depth::Values)
}

fn plan(changes: &[Value]) -> String {
    json!({"format_version": "1.2", "resource_changes": changes}).to_string()
}

/// An entry of `resource_changes`. `actions` are joined by commas, and a `"?"` is unknown.
fn change(address: &str, actions: &str, before: Value, after: Value) -> Value {
    fn unknown(value: &Value) -> Value {
        match value {
            Value::Object(members) => {
                members.iter().map(|(name, it)| (name, unknown(it))).collect()
            }
            Value::Array(items) => items.iter().map(unknown).collect(),
            _ => (value == "?").into(),
        }
    }
    let actions: Vec<_> = actions.split(',').collect();
    json!({"address": address, "change": {
        "actions": actions, "before": before, "after_unknown": unknown(&after), "after": after,
    }})
}

/// The outcome between two plans, and between the first one's report and the second.
#[track_caller]
fn assert_outcomes(reviewed: &[Value], current: &[Value], expected: [Outcome; 2]) {
    let (reviewed, current) = (plan(reviewed), plan(current));
    let found = [between(&reviewed, &current), between(report(&reviewed), &current)];
    assert_eq!(found.each_ref().map(|it| it.outcome), expected, "{current}\n{found:#?}");
}
