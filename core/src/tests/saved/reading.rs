//! A saved plan says what its JSON says, and more.

use std::fs;

use crate::Options;
use crate::report::{CaveatCode, OrderQuality, PlanReport};

use super::{MAIN, Saved, field, recorded, report};

const SECRET: &str = "CANARY-9f3b";
/// Terraform 1.3, which saves no marks from the providers' schemas, and 1.15, which does.
const OLD_TOOL: &str = "cases/detach-targeted";
const NEW_TOOL: &str = "cases/no-changes";
const CREATE: u8 = 1;
const DELETE: u8 = 5;

fn has_caveat(report: &PlanReport, code: CaveatCode) -> bool {
    report.caveats.iter().any(|caveat| caveat.code == code)
}

#[test]
fn both_forms_give_the_same_changes_and_findings() {
    let gist = |report: PlanReport| {
        let changes = report.changes.into_iter().map(|it| (it.address, it.action, it.forced_by));
        let findings = report.findings.into_iter().map(|it| (it.rule, it.address, it.severity));
        (changes.collect::<Vec<_>>(), findings.collect::<Vec<_>>())
    };
    let mut compared = 0;
    for case in fs::read_dir(recorded("cases")).unwrap().map(|entry| entry.unwrap().path()) {
        let Ok(saved) = fs::read(case.join("tfplan")) else { continue };
        let saved = report(&saved, &Options::default());
        assert_eq!(saved.order, OrderQuality::Exact, "{case:?}");
        let json = report(&fs::read(case.join("plan.json")).unwrap(), &Options::default());
        assert_eq!(gist(saved), gist(json), "{case:?}");
        compared += 1;
    }
    assert!(compared > 40, "{compared}");
}

#[test]
fn targets_and_errors_are_caveats() {
    assert!(has_caveat(&Saved::of("cases/detach-targeted").report(), CaveatCode::Partial));
    let complete = Saved::of("cases/tainted");
    assert_eq!(complete.report().caveats, []);
    assert!(has_caveat(&complete.with_fields(&[0xa0, 0x01, 1]).report(), CaveatCode::Errored));
}

#[test]
fn the_tool_is_named() {
    let tool = |case| serde_json::to_value(Saved::of(case).report().tool).unwrap();
    assert_eq!(tool("cases/detach-flag-too-late"), "OpenTofu 1.11");
    assert_eq!(tool("cases/detach-targeted"), "Terraform 1.3");
}

/// A plan that creates one more resource, with one string attribute that carries no mark.
fn creating(attribute: &str, text: &str) -> Saved {
    with_change(OLD_TOOL, CREATE, attribute, text)
}

fn with_change(case: &str, action: u8, attribute: &str, text: &str) -> Saved {
    let mut values = Vec::new();
    rmpv::encode::write_value(&mut values, &vec![(attribute.into(), text.into())].into()).unwrap();
    let change = [vec![0x08, action], field(2, &field(1, &values))].concat();
    let entry = [field(13, b"acme_thing.new"), field(9, &change)].concat();
    Saved::of(case).with_fields(&field(3, &entry))
}

fn shows(plan: &Saved, text: &str, show_values: bool) -> bool {
    let report = report(&plan.bytes(), &Options { show_values, ..Options::default() });
    serde_json::to_string(&report).unwrap().contains(text)
}

#[test]
fn an_unmarked_value_is_shown_only_if_harmless_or_asked_for() {
    assert!(!shows(&creating("seed", SECRET), SECRET, false));
    assert!(shows(&creating("seed", SECRET), SECRET, true));
    assert!(shows(&creating("display_name", "Front door"), "Front door", false));
}

#[test]
fn a_new_tool_marks_what_it_plans_but_perhaps_not_what_it_deletes() {
    assert!(shows(&with_change(NEW_TOOL, CREATE, "motto", "Carry on"), "Carry on", false));
    assert!(!shows(&with_change(NEW_TOOL, DELETE, "seed", SECRET), SECRET, false));
}

#[test]
fn an_access_policy_is_shown_from_any_tool() {
    let policy = r#"{"Statement": [{"Action": "s3:DeleteBucket"}]}"#;
    for (case, action) in [(OLD_TOOL, CREATE), (NEW_TOOL, DELETE)] {
        assert!(shows(&with_change(case, action, "policy", policy), "s3:DeleteBucket", false));
    }
}

#[test]
fn a_sensitive_variable_is_never_shown() {
    let variable = format!("variable \"v\" {{\n  sensitive = true\n  default = \"{SECRET}\"\n}}\n");
    assert!(!shows(&creating("name", SECRET).with(MAIN, variable), SECRET, true));

    let input = [&[0xa0 + SECRET.len() as u8], SECRET.as_bytes()].concat();
    let input = field(2, &[field(1, b"v"), field(2, &field(1, &input))].concat());
    let plan = creating("name", SECRET).with(MAIN, "variable \"v\" { sensitive = true }");
    assert!(!shows(&plan.with_fields(&input), SECRET, true));

    for case in ["cases/secret-forces-replace", "cases/database-encrypted"] {
        assert!(!shows(&Saved::of(case), SECRET, true), "{case}");
    }
}
