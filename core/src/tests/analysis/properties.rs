//! Seeded properties of whole reports.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::tests::recorded::{cases_with, report_on};

/// Arrays whose order means nothing.
const UNORDERED: [&str; 6] = [
    "resource_changes",
    "resource_drift",
    "resources",
    "child_modules",
    "depends_on",
    "relevant_attributes",
];

fn recorded_plans() -> impl Iterator<Item = (String, Value)> {
    [cases_with("cases", "plan.json"), cases_with("order", "plan.json")].concat().into_iter().map(
        |case| {
            (
                case.display().to_string(),
                serde_json::from_slice(&std::fs::read(case.join("plan.json")).unwrap()).unwrap(),
            )
        },
    )
}

fn shuffled(name: &str, value: &Value, rng: &mut Rng) -> String {
    let (mut parts, [open, close]): (Vec<String>, _) = match value {
        Value::Object(members) => (
            members
                .iter()
                .map(|(key, value)| format!("{}:{}", json!(key), shuffled(key, value, rng)))
                .collect(),
            ['{', '}'],
        ),
        Value::Array(items) => {
            (items.iter().map(|item| shuffled("", item, rng)).collect(), ['[', ']'])
        }
        scalar => return scalar.to_string(),
    };
    if value.is_object() || UNORDERED.contains(&name) {
        rng.shuffle(&mut parts);
    }
    format!("{open}{}{close}", parts.join(","))
}

#[test]
fn the_report_does_not_depend_on_the_order_of_keys_or_entries() {
    let mut rng = Rng::with_seed(1);
    for (case, plan) in recorded_plans() {
        assert!(report_on(plan.to_string()) == report_on(shuffled("", &plan, &mut rng)), "{case}");
    }
}

/// Random actions over random dependencies, circular ones included.
fn tangle(rng: &mut Rng) -> String {
    let actions = [
        &["create"][..],
        &["update"],
        &["delete"],
        &["no-op"],
        &["delete", "create"],
        &["create", "delete"],
    ];
    let names: Vec<String> = (0..rng.usize(2..9)).map(|n| format!("t.n{n}")).collect();
    let some = |rng: &mut Rng| names.iter().filter(|_| rng.u8(..5) == 0).collect::<Vec<_>>();
    let changes: Vec<_> = names
        .iter()
        .map(|name| super::entry(name, json!({"actions": rng.choice(actions)})))
        .collect();
    let blocks: Value =
        names.iter().map(|name| json!({"address": name, "depends_on": some(rng)})).collect();
    let state: Value =
        names.iter().map(|name| json!({"address": name, "depends_on": some(rng)})).collect();
    let wiring = json!({
        "configuration": {"root_module": {"resources": blocks}},
        "prior_state": {"values": {"root_module": {"resources": state}}},
    });
    super::plan(&changes, wiring)
}

#[test]
fn steps_never_form_a_cycle_and_a_real_one_is_reported() {
    let mut rng = Rng::with_seed(3);
    let mut cycles = 0;
    for _ in 0..400 {
        let plan = tangle(&mut rng);
        let report = report_on(&plan);
        let mut listed = BTreeSet::new();
        for step in &report.steps {
            assert!(step.after.iter().all(|earlier| listed.contains(earlier)), "{plan}");
            assert!(listed.insert(&step.id), "{plan}");
        }
        cycles +=
            usize::from(report.findings.iter().any(|finding| finding.message.contains("cycle")));
    }
    assert!((40..360).contains(&cycles), "{cycles} of 400 tangles have a cycle");
}
