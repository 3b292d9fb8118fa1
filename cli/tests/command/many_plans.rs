//! Several files and folders in one run.

use serde_json::Value;

use crate::support::{Folder, assert_has};

fn units() -> Folder {
    Folder::new()
        .with_copy("plans/dev/tfplan.json", "launch-config-in-use/plan.json")
        .with_copy("plans/prod/tfplan.json", "launch-config-in-use/plan.json")
        .with_copy("plans/shared.json", "no-changes/plan.json")
}

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

#[test]
fn a_folder_gives_one_report_in_a_fixed_order() {
    let folder = units()
        .with("plans/package.json", r#"{"name": "x"}"#)
        .with("plans/.terraform/plan.json", "")
        .with("plans/dev/tfplan", "has a JSON copy");
    let run = folder.run("check plans --format json --jobs 3");
    let report = run.json();
    assert_eq!(run.code, 1, "{}", run.stderr);
    assert_eq!(
        column(&report["plans"], "source"),
        ["plans/dev/tfplan.json", "plans/prod/tfplan.json", "plans/shared.json"]
    );
    assert_eq!(
        report["notices"],
        serde_json::json!([
            "skipped plans/dev/tfplan and plans/package.json, which are not plans",
            "skipped plans/.terraform, which is searched only if named"
        ])
    );
    assert_eq!(run.stdout, folder.run("check plans --format json --jobs 1").stdout);
}

#[test]
fn an_unreadable_file_exits_2_and_hides_no_other_result() {
    let folder = units().with("plans/stage.json", "");
    let run = folder.run("check plans --fail-on never --output json=report");
    run.assert_refused("plans/stage.json");
    assert_has(&run.stdout, "error[in-use-delete]");
    let report: Value = serde_json::from_str(&folder.read("report")).unwrap();
    assert_eq!(column(&report["errors"], "source"), ["plans/stage.json"]);
    assert_eq!(report["verdict"], "blocked");
}

#[test]
fn a_folder_without_plans_is_an_error() {
    units()
        .with("docs/a.json", "{}")
        .run("check plans docs")
        .assert_refused("docs: this folder holds no plan");
}

#[test]
fn a_waiver_for_one_unit_leaves_the_other_blocked() {
    let policy = "[[waiver]]\nrule = 'in-use-delete'\nplan = 'plans/dev'\nreason = 'no traffic'";
    let report = units().with_policy(policy).run("check ./plans --format json").json();
    assert_eq!(column(&report["plans"], "verdict"), ["pass", "blocked", "pass"]);
    assert_eq!(report["notices"], Value::Null);
    let fingerprint = |plan: usize| &report["plans"][plan]["findings"][0]["fingerprint"];
    assert_ne!(fingerprint(0), fingerprint(1));
}
