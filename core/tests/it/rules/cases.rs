//! Every recorded case gets the findings that its `case.json` asks for, in every input form.

use std::collections::BTreeSet;
use std::fs;

use planlens_core::report::{Certainty, Finding, Severity};
use planlens_core::rules;
use serde::Deserialize;

use crate::recorded::{cases_with, report_on};

#[derive(Deserialize)]
struct Case {
    expect: Expect,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Expect {
    must: Vec<Wanted>,
    may: Vec<String>,
    never: Vec<String>,
    clean: bool,
}

#[derive(Deserialize)]
struct Wanted {
    rule: String,
    address: String,
}

impl Wanted {
    fn is_met_by(&self, finding: &Finding) -> bool {
        finding.rule == self.rule
            && (finding.address == self.address || finding.related.contains(&self.address))
            && (finding.severity > Severity::Note
                || rules::find(&self.rule).unwrap().severity == Severity::Note)
    }
}

impl Expect {
    fn allows(&self, finding: &Finding) -> bool {
        let is_named = self.may.contains(&finding.rule)
            || self.must.iter().any(|must| must.rule == finding.rule);
        !self.never.contains(&finding.rule)
            && (finding.severity == Severity::Note || is_named && !self.clean)
    }
}

/// Text hides what proves a plan safe, so it may get more findings, if they are only possible.
fn assert_cases_hold(input: &str, is_text: bool) {
    let mut faults = Vec::new();
    for folder in cases_with("cases", input) {
        let name = folder.file_name().unwrap().to_string_lossy();
        let Case { expect } =
            serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap()).unwrap();
        let bytes = fs::read(folder.join(input)).unwrap();
        let findings = report_on(&bytes).findings;
        // Text from a plan without a refresh does not even name the unchanged resources.
        let is_named =
            |must: &&Wanted| !is_text || String::from_utf8_lossy(&bytes).contains(&must.address);
        let missed = expect
            .must
            .iter()
            .filter(|must| !findings.iter().any(|finding| must.is_met_by(finding)));
        faults.extend(
            missed
                .filter(is_named)
                .map(|must| format!("{name}: no {} on {}", must.rule, must.address)),
        );
        for finding in &findings {
            let is_hedged =
                finding.certainty == Certainty::Possible && finding.severity < Severity::Error;
            if !(expect.allows(finding) || is_text && is_hedged) {
                faults.push(format!("{name}: false alarm: {}", finding.message));
            }
            if finding.why.is_empty() || finding.fix.is_none() {
                faults.push(format!("{name}: no reason or no fix: {}", finding.message));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn json_plans_get_their_findings() {
    assert_cases_hold("plan.json", false);
}

#[test]
fn saved_plans_get_their_findings() {
    assert_cases_hold("tfplan", false);
}

#[test]
fn text_plans_get_their_findings_and_only_hedge_beyond_them() {
    assert_cases_hold("plan.txt", true);
}

#[test]
fn every_rule_has_a_recorded_case() {
    let mut untested: BTreeSet<_> = rules::RULES.iter().map(|rule| rule.id).collect();
    for folder in cases_with("cases", "case.json") {
        let case: Case =
            serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap()).unwrap();
        untested.retain(|id| case.expect.must.iter().all(|must| must.rule != *id));
    }
    assert_eq!(untested, BTreeSet::new());
}
