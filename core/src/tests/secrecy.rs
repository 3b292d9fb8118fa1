//! Over every recorded case: a secret reaches no output, and marking one changes no decision.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::render::{self, Format, Style};
use crate::report::PlanReport;
use crate::{Options, check};
use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::tests::recorded::{cases_with, report_on};
use crate::tests::saved::Saved;

const SECRET: &str = "Zq81xkP4hunter2w";

fn plan_json(case: &Path) -> Value {
    serde_json::from_slice(&fs::read(case.join("plan.json")).unwrap()).unwrap()
}

fn changes(plan: &mut Value) -> impl Iterator<Item = &mut Value> {
    plan["resource_changes"].as_array_mut().into_iter().flatten().map(|it| &mut it["change"])
}

/// Every format with every value asked for, or else the error.
fn all_outputs(input: &[u8]) -> String {
    let report = match check(input, &Options { show_values: true, ..Options::default() }) {
        Ok(report) => report,
        Err(error) => return error.message,
    };
    let (style, mut output) = (Style { uncapped: true, ..Style::default() }, Vec::new());
    for (format, ..) in Format::ALL {
        render::write(&report, *format, &style, &mut output).unwrap();
    }
    String::from_utf8(output).unwrap()
}

/// The ids that the cloud made up, which findings quote and which occur nowhere by chance.
fn generated_ids(case: &Path) -> BTreeSet<String> {
    let mut plan = plan_json(case);
    let ids = changes(&mut plan).filter_map(|change| change["before"]["id"].as_str());
    // Under the name of a password, an ARN only points at one.
    let is_generated = |id: &&str| {
        !id.starts_with("arn:")
            && id.len() > 11
            && id.bytes().filter(u8::is_ascii_digit).count() > 5
    };
    ids.filter(is_generated).map(str::to_owned).collect()
}

/// Checks that the ids which `clear` shows are gone from `marked`, and counts them.
fn assert_ids_hidden(case: &Path, clear: &[u8], marked: impl Fn(&[String]) -> Vec<u8>) -> usize {
    let shown = all_outputs(clear);
    let ids: Vec<_> = generated_ids(case).into_iter().filter(|id| shown.contains(id)).collect();
    let output = all_outputs(&marked(&ids));
    assert!(output.contains("\"format_version\""), "{case:?} is refused: {output}");
    for id in &ids {
        assert!(!output.contains(id), "{case:?} shows {id}");
    }
    ids.len()
}

/// Appends the secret to some strings of a resource, and adds it to some maps as a key.
fn plant(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::String(text) if rng.u8(..3) == 0 => text.push_str(SECRET),
        Value::Array(items) => items.iter_mut().for_each(|item| plant(item, rng)),
        Value::Object(members) => {
            members.values_mut().for_each(|member| plant(member, rng));
            for map in members.values_mut().filter_map(Value::as_object_mut).filter(|_| rng.bool())
            {
                map.insert(SECRET.into(), "x".into());
            }
        }
        _ => {}
    }
}

#[test]
fn a_secret_planted_in_plan_json_reaches_no_format_and_no_error() {
    let mut rng = Rng::with_seed(2);
    for case in cases_with("cases", "plan.json") {
        let mut plan = plan_json(&case);
        plan["variables"]["planted"] = json!({"value": SECRET});
        plan["configuration"]["root_module"]["variables"]["planted"] = json!({"sensitive": true});
        for change in changes(&mut plan) {
            ["before", "after"].into_iter().for_each(|side| plant(&mut change[side], &mut rng));
        }
        let text = plan.to_string();
        let cut = &text[..text.find(SECRET).unwrap() + SECRET.len()];
        for input in [&text, cut] {
            assert!(!all_outputs(input.as_bytes()).contains(SECRET), "{case:?}");
        }
    }
}

#[test]
fn a_sensitive_variable_of_a_saved_plan_reaches_no_format() {
    let hidden = cases_with("cases", "tfplan").into_iter().map(|case| {
        let saved = Saved::of(case.to_str().unwrap());
        assert_ids_hidden(&case, &saved.bytes(), |ids| {
            let source = format!("variable \"v\" {{\nsensitive = true\ndefault = {ids:?}\n}}\n");
            saved.clone().with("tfconfig/m-/planted.tf", source).bytes()
        })
    });
    assert!(hidden.sum::<usize>() > 50);
}

#[test]
fn a_password_in_plan_text_reaches_no_format() {
    let hidden = cases_with("cases", "plan.txt").into_iter().filter_map(|case| {
        let text = fs::read_to_string(case.join("plan.txt")).unwrap();
        let heading = text.find(" resource \"").filter(|_| case.join("plan.json").is_file())?;
        let (start, body) = text.split_at(heading + text[heading..].find('\n')? + 1);
        Some(assert_ids_hidden(&case, text.as_bytes(), |ids| {
            let line = |(n, id)| format!("        password_{n} = \"{id}\"\n");
            [start, &ids.iter().enumerate().map(line).collect::<String>(), body].concat().into()
        }))
    });
    assert!(hidden.sum::<usize>() > 50);
}

#[test]
fn a_secret_in_a_logged_error_reaches_no_format() {
    let logs = cases_with("cases", "apply.txt").into_iter().map(|case| case.join("apply.txt"));
    let mut logs: Vec<_> = logs.map(|log| fs::read_to_string(log).unwrap()).collect();
    logs.retain(|log| log.contains("Error: "));
    assert!(logs.len() > 5);
    let events = include_str!("reading/recorded/failed-apply-stream.jsonl");
    logs.push(events.replace(r#""detail":""#, r#""detail":"Error: "#));
    for log in logs {
        let output = all_outputs(log.replace("Error: ", &format!("Error: {SECRET}: ")).as_bytes());
        assert!(output.contains("\"format_version\"") && !output.contains(SECRET), "{log}");
    }
}

fn decisions(report: PlanReport) -> Vec<String> {
    let findings = report.findings.iter().map(|it| {
        format!("{:?}", (&it.rule, &it.address, it.severity, it.certainty, &it.related, it.blocks))
    });
    let causes = report.changes.iter().map(|it| format!("{:?}", (&it.address, &it.root_causes)));
    let steps = report.steps.iter().map(|it| format!("{:?}", (&it.id, &it.after)));
    findings.chain(causes).chain(steps).collect()
}

#[test]
fn marking_every_value_changes_no_finding_cause_or_step() {
    for case in cases_with("cases", "plan.json") {
        let mut plan = plan_json(&case);
        let clear = decisions(report_on(plan.to_string()));
        for change in changes(&mut plan) {
            for side in ["before", "after"] {
                let names = change[side].as_object().into_iter().flat_map(Map::keys);
                let marks: Value = names.map(|name| (name.clone(), json!(true))).collect();
                change[format!("{side}_sensitive")] = marks;
            }
        }
        assert_eq!(decisions(report_on(plan.to_string())), clear, "{case:?}");
    }
}
