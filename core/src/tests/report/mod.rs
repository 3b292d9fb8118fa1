//! What a report holds besides its findings, and how that is worded.

mod alike;
mod documents;
mod large;
mod mentions;
mod origins;
mod statements;
mod surroundings;

use serde_json::{Value, json};

use crate::report::{DiffRow, PlanReport, Shown, leaves};
use crate::tests::recorded::report_on;

fn update(address: &str, before: Value, after: Value) -> Value {
    json!({"address": address, "change": {"actions": ["update"], "before": before, "after": after}})
}

/// The report on plan JSON with these keys.
fn report_with(mut plan: Value) -> PlanReport {
    plan.as_object_mut().unwrap().entry("format_version").or_insert("1.2".into());
    plan.as_object_mut().unwrap().entry("resource_changes").or_insert(json!([]));
    report_on(plan.to_string())
}

/// Each value that changes, as `path: old > new`.
fn flat(rows: &[DiffRow]) -> Vec<String> {
    let side = |shown: Option<&Shown>| match shown {
        Some(Shown::Text(text)) => format!("{text:?}"),
        Some(Shown::Literal(text)) => text.clone(),
        Some(other) => format!("{other:?}"),
        None => "-".into(),
    };
    leaves(rows)
        .iter()
        .map(|it| format!("{}: {} > {}", it.path, side(it.before), side(it.after)))
        .collect()
}
