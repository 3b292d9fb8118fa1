//! The text, the stream and the JSON of one plan say the same, as far as each shows it.

use std::collections::BTreeSet;

use crate::plan::{Action, Value};
use crate::report::InputForm;

use super::*;

/// Whether a value from text could be this one from JSON. Text orders sets in its own way.
fn fits(text: &Value, json: &Value) -> bool {
    match (text, json) {
        (Value::Hidden | Value::Sensitive, _) => true,
        _ if json.is_concealed() => true,
        (Value::Unknown, _) => json.has_unknown(),
        (Value::List(items), Value::List(others)) => {
            let shown = || items.iter().filter(|item| **item != Value::Hidden);
            (items.contains(&Value::Hidden) || items.len() == others.len())
                && shown().all(|item| others.iter().any(|other| fits(item, other)))
        }
        // Text prints a block that stands alone as it does one of a list.
        (Value::List(items), Value::Object(_)) => items.iter().all(|item| fits(item, json)),
        (Value::Object(_), Value::Object(_)) => text
            .members()
            .chain(json.members())
            .all(|(name, _)| fits(text.get(name), json.get(name))),
        (Value::Object(_) | Value::List(_), Value::String(_)) if !text.is_blank() => {
            json.document().is_some_and(|decoded| fits(text, &decoded))
        }
        (Value::String(a), Value::String(b)) => {
            let (a, b) = (a.shown().unwrap(), b.shown().unwrap());
            let decoded = |text: &str| serde_json::from_str::<serde_json::Value>(text).ok();
            // A colour code inside a value is removed with Terraform's own.
            a.trim() == b.split('\x1b').next().unwrap().trim()
                || decoded(a).is_some_and(|a| Some(a) == decoded(b))
        }
        (Value::Null, Value::List(items)) => items.iter().all(is_all_blank),
        (Value::Null, _) => is_all_blank(json) || *json == Value::Unknown,
        _ => text.same_as(json) == Some(true),
    }
}

fn is_all_blank(value: &Value) -> bool {
    let mut blank = true;
    value.for_each_leaf(&mut |leaf| blank &= leaf.is_blank());
    blank
}

fn disagreements(text: &Plan, json: &Plan) -> Vec<String> {
    let mut found = Vec::new();
    let mut compare = |what: &str, ours: String, theirs: String| {
        found.extend((ours != theirs).then(|| format!("{what}: {ours}, but JSON has {theirs}")));
    };
    compare("changes", changes(text).join(" "), changes(json).join(" "));
    compare("outputs", changed_outputs(text).join(" "), changed_outputs(json).join(" "));
    compare("caveats", format!("{:?}", blocking(text)), format!("{:?}", blocking(json)));
    for ours in text.resources.iter().filter(|resource| resource.is_change()) {
        let is_twin = |r: &&Resource| (&r.address, &r.deposed) == (&ours.address, &ours.deposed);
        let theirs = json.resources.iter().find(is_twin).unwrap();
        let facts = |r: &Resource| {
            let order = r.create_before_destroy.filter(|_| r.action == Action::Replace);
            format!("{:?}", (&r.previous_address, &r.importing, order))
        };
        compare("facts", facts(ours), facts(theirs));
        let roots = |r: &Resource| {
            format!("{:?}", r.replace_paths.iter().map(|p| p.root()).collect::<BTreeSet<_>>())
        };
        // Old JSON has no paths, and text has no marker on a dynamically typed attribute.
        if !theirs.replace_paths.is_empty() && ours.type_name() != "terraform_data" {
            compare("forcing", roots(ours), roots(theirs));
            compare("reason", format!("{:?}", ours.reason), format!("{:?}", theirs.reason));
        }
        for (a, b) in [(&ours.before, &theirs.before), (&ours.after, &theirs.after)] {
            for (name, _) in a.members().chain(b.members()) {
                if !fits(a.get(name), b.get(name)) {
                    compare(
                        name,
                        a.get(name).redacted().to_string(),
                        b.get(name).redacted().to_string(),
                    );
                }
            }
        }
    }
    found
}

#[test]
fn text_and_json_agree_for_every_recorded_case() {
    let mut found = Vec::new();
    for case in cases_with(&["plan.txt", "plan.json"]) {
        let [text, json] = ["plan.txt", "plan.json"].map(|file| plan(bytes(&case, file)));
        let name = case.file_name().unwrap().display();
        found.extend(disagreements(&text, &json).iter().map(|line| format!("{name}: {line}")));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn coloured_text_of_awkward_values_agrees_with_its_json() {
    let text = plan(include_str!("recorded/nested-coloured.txt"));
    let json = plan(include_str!("recorded/nested.json"));
    assert_eq!(disagreements(&text, &json), [""; 0]);
    assert_eq!(changed_outputs(&text), changed_outputs(&json));
}

#[test]
fn the_stream_agrees_with_its_json() {
    let stream = plan(include_str!("recorded/nested-stream.jsonl"));
    let json = plan(include_str!("recorded/nested.json"));
    assert_eq!(changes(&stream), changes(&json));
    assert_eq!((stream.input, blocking(&stream)), (InputForm::Stream, vec![]));
    assert_eq!((stream.tool, changed_outputs(&stream)), (json.tool, changed_outputs(&json)));
    let id = |plan| resource(plan, "terraform_data.up").before.get("id");
    assert_eq!(id(&stream), id(&json));
}

#[test]
fn the_saved_plan_and_its_json_agree_beyond_the_changes() {
    for case in cases_with(&["tfplan", "plan.json"]) {
        let [saved, json] = ["tfplan", "plan.json"].map(|file| {
            let plan = plan(bytes(&case, file));
            let drifted = plan
                .resources
                .iter()
                .chain(&plan.deleted_outside)
                .filter(|it| it.drifted_from.is_some());
            let drifted: BTreeSet<_> = drifted.map(|it| it.address.to_string()).collect();
            let checks: BTreeSet<_> = plan.checks.iter().map(|it| format!("{it:?}")).collect();
            (drifted, checks, changed_outputs(&plan), blocking(&plan))
        });
        assert_eq!(saved, json, "{}", case.display());
    }
}
