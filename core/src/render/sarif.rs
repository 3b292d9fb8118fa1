//! SARIF 2.1.0, as GitHub code scanning takes it.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::annotation::{self, Annotation, FAILED_CHECK, MISSING};
use super::escape::{clip, visible};
use super::style::Style;
use super::{glance, markdown, words};
use crate::report::InputError;
use crate::{Report, rules};

/// GitHub keeps no more results than this from one run.
const MOST_RESULTS: usize = 5000;
const LONGEST_DESCRIPTION: usize = 1000;
const NOT_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn log(report: &Report, style: &Style) -> Value {
    let mut annotations = annotation::all(report);
    let mut notices = report.notices.clone();
    if annotations.len() > MOST_RESULTS {
        let left_out = annotations.split_off(MOST_RESULTS).len();
        notices.push(format!("{} left out", words::count(left_out, "result")));
    }
    let by_rule: BTreeMap<_, _> = annotations.iter().map(|each| (each.rule, each)).collect();
    let notifications =
        notices.iter().map(|notice| json!({"message": {"text": plain(&visible(notice))}}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "planlens",
                "semanticVersion": report.planlens_version.as_deref().unwrap_or(crate::VERSION),
                "rules": by_rule.into_values().map(descriptor).collect::<Value>(),
            }},
            "invocations": [{
                "executionSuccessful": report.errors.iter().all(InputError::is_missing),
                "toolExecutionNotifications": notifications.collect::<Value>(),
            }],
            "properties": properties(report),
            "results": annotations.iter().map(|each| result(each, style)).collect::<Value>(),
        }],
    })
}

/// SARIF has no place of its own for what is no problem.
fn properties(report: &Report) -> Value {
    let plans = report.plans.iter().map(|plan| {
        json!({"source": plan.source, "look": plan.look(), "overview": glance::overview(plan)})
    });
    let files = words::in_force(report).map(|(role, name)| (role, name.into()));
    files.chain([("look", json!(report.look())), ("plans", plans.collect())]).collect()
}

fn descriptor(example: &Annotation) -> Value {
    let (summary, full, help, severity) = match (rules::find(example.rule).ok(), example.finding) {
        (Some(rule), _) => (rule.summary, rule.what, rule.fix, rule.severity),
        (None, Some(_)) => (
            example.rule,
            "The plan breaks a rule of the team's own policy.",
            "See the rule with this id in planlens.toml.",
            example.severity,
        ),
        (None, None) if example.rule == FAILED_CHECK => (
            "A condition in the configuration fails",
            "A `check` block, a precondition, a postcondition or a validation does not hold.",
            "The result's message has the condition's own words.",
            example.severity,
        ),
        (None, None) if example.rule == MISSING => (
            "A plan is missing",
            "The run was to have a plan for this unit, so its changes have not been checked.",
            "Mend what kept the unit from being planned, and plan again.",
            example.severity,
        ),
        (None, None) => (
            "planlens could not see all of the plan",
            "The input is unreadable or hides something, so findings may be missing.",
            "The result's message says what is missing and how to supply it.",
            example.severity,
        ),
    };
    json!({
        "id": example.rule,
        "shortDescription": {"text": plain(summary)},
        "fullDescription": {"text": plain(&clip(full, LONGEST_DESCRIPTION))},
        "help": {"text": plain(help)},
        "defaultConfiguration": {"level": severity},
    })
}

fn result(annotation: &Annotation, style: &Style) -> Value {
    let (file, line) = annotation.place(style);
    let logical =
        annotation.address.map(|name| json!({"fullyQualifiedName": name, "kind": "resource"}));
    let mut result = json!({
        "ruleId": annotation.rule,
        "level": annotation.level(),
        "message": {
            "text": plain(&annotation.description()),
            "markdown": braces(&markdown::explanation(annotation)),
        },
        "locations": [{
            "physicalLocation": {
                "artifactLocation": {"uri": utf8_percent_encode(&file, NOT_IN_PATH).to_string()},
                "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2},
            },
            "logicalLocations": logical.into_iter().collect::<Value>(),
        }],
        "partialFingerprints": {"primaryLocationLineHash": annotation.fingerprint() + ":1"},
    });
    if let Some(reason) = annotation.waiver() {
        result["suppressions"] = json!([{"kind": "external", "justification": visible(reason)}]);
    }
    result
}

/// Even SARIF's plain text has links, written `[text](target)`. In HCL the escape means the same.
fn plain(text: &str) -> String {
    braces(text).replace("](", r"]\u0028")
}

/// Single braces mark placeholders.
fn braces(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
