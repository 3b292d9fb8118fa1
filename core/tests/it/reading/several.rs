//! Inputs that hold more than one plan.

use super::*;

const NO_CHANGES: &str = "No changes. Your infrastructure matches the configuration.\n";

/// Each plan as `unit: number of changes, blocking caveats`.
fn outline(input: &str) -> Vec<String> {
    let line = |p: &Plan| {
        format!("{}: {} {:?}", p.unit.as_deref().unwrap_or("-"), changes(p).len(), blocking(p))
    };
    plans(input).iter().map(line).collect()
}

#[test]
fn interleaved_terragrunt_units_are_told_apart() {
    let [app, net] = [("app", REPLACEMENT), ("net", flat::PLAN)]
        .map(|(unit, text)| prefixed(text, &format!("10:00:01.001 STDOUT [{unit}] terraform: ")));
    let (mut app, mut log) = (app.lines(), String::new());
    for line in net.lines() {
        log.extend([app.next().unwrap_or(""), "\n", line, "\n10:00:02.000 INFO   [app] working\n"]);
    }
    assert_eq!(outline(&log), ["app: 1 []", "net: 3 []"]);
    log += "10:00:03.000 ERROR  [dns] cannot read its inputs\n";
    assert_eq!(outline(&log)[2], "dns: 0 [Incomplete, Errored]");
}

#[test]
fn terragrunt_json_records_are_unpacked() {
    let record = |unit, text| {
        format!(
            r#"{{"time":"t","level":"stdout","working-dir":"{unit}","msg":{}}}"#,
            serde_json::json!(text)
        )
    };
    let log = [record("app", REPLACEMENT), record("net", NO_CHANGES)].join("\n");
    assert_eq!(outline(&log), ["app: 1 []", "net: 0 []"]);
}

#[test]
fn an_atlantis_comment_gives_a_plan_for_each_project() {
    let start = format!(
        "Ran Plan for 3 projects:\n\n1. dir: `app` workspace: `default`\n---\n\
         ### 1. dir: `app` workspace: `default`\n```diff\n{REPLACEMENT}```\n\
         Plan: 1 to add, 0 to change, 1 to destroy.\n\
         ### 2. project: `dns` dir: `.` workspace: `default`\n```diff\n{NO_CHANGES}```\n"
    );
    assert_eq!(outline(&start), ["app: 1 []", "dns: 0 [Incomplete]"]);
    let whole =
        start + "### 3. dir: `db` workspace: `prod`\n**Plan Error**\n```\nexit status 1\n```";
    assert_eq!(outline(&whole), ["app: 1 []", "dns: 0 []", "db:prod: 0 [Incomplete, Errored]"]);
}

#[test]
fn plans_that_follow_each_other_are_numbered() {
    let other = REPLACEMENT.replace("ami-2", "ami-3");
    assert_eq!(
        outline(&format!("{REPLACEMENT}{NO_CHANGES}{other}")),
        ["1: 1 []", "2: 0 []", "3: 1 []"]
    );
    assert_eq!(outline(&format!("{REPLACEMENT}{}", flat::PLAN)), ["1: 1 []", "2: 3 []"]);
    let cut = &REPLACEMENT[..REPLACEMENT.find("Plan:").unwrap()];
    assert_eq!(outline(&format!("{cut}{NO_CHANGES}")), ["1: 1 [Incomplete]", "2: 0 []"]);
}

#[test]
fn a_plan_that_is_repeated_or_summed_up_first_counts_once() {
    let summary = "Plan: 1 to add, 0 to change, 1 to destroy.\n";
    for start in [REPLACEMENT, summary, "# aws_instance.app must be replaced\n"] {
        assert_eq!(outline(&format!("{start}{REPLACEMENT}")), ["-: 1 []"], "{start}");
    }
}

#[test]
fn a_plan_behind_an_unknown_prefix_does_not_slip_past() {
    let log = format!("{NO_CHANGES}{}", prefixed(REPLACEMENT, "job 2 says "));
    assert_eq!(outline(&log), ["1: 0 []", "2: 0 [Incomplete]"]);
}

#[test]
fn each_json_document_is_a_plan_or_the_input_is_refused() {
    let nested = include_str!("recorded/nested.json");
    for between in ["\n", ""] {
        assert_eq!(outline(&format!("{EMPTY_JSON}{between}{nested}")), ["1: 0 []", "2: 4 []"]);
    }
    for second in [&nested[..200], &nested[9..], "{", r#"{"format_version":"1.0","values":{}}"#] {
        assert!(read(format!("{EMPTY_JSON}\n{second}").as_bytes()).is_err(), "{second}");
    }
}
