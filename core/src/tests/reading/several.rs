//! Inputs that hold more than one plan.

use super::*;
use crate::tests::recorded::case_file;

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

#[test]
fn any_two_forms_can_be_joined() {
    let saved = case_file("volume-shrunk/tfplan");
    let json = case_file("volume-shrunk/plan.json");
    let forms = [
        (gzip(&saved), "Update aws_ebs_volume.data"),
        (gzip(&json), "Update aws_ebs_volume.data"),
        (saved, "Update aws_ebs_volume.data"),
        (json.trim_ascii().to_vec(), "Update aws_ebs_volume.data"),
        ([b"[", json.trim_ascii(), b"]\n"].concat(), "Update aws_ebs_volume.data"),
    ];
    let text = (REPLACEMENT.as_bytes().to_vec(), "Replace aws_instance.app");
    for first in forms.iter().chain([&text]) {
        for second in &forms {
            for (a, b) in [(first, second), (second, first)] {
                let mut found: Vec<_> =
                    plans([&*a.0, &*b.0].concat()).iter().flat_map(changes).collect();
                let mut expected = [a.1, b.1];
                found.sort();
                expected.sort();
                assert_eq!(found, expected);
            }
        }
    }
}

#[test]
fn a_part_that_cannot_be_read_does_not_pass_with_the_rest() {
    let saved = case_file("no-changes/tfplan");
    let utf16: Vec<u8> = "\u{feff}"
        .encode_utf16()
        .chain(NO_CHANGES.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    let whole = [&saved, EMPTY_JSON.as_bytes(), NO_CHANGES.as_bytes()];
    let broken = [
        &saved[..500],
        &saved[4..],
        &utf16,
        b"tfplan\x02\0\xff",
        b"\nError: no lock\n",
        b"\n{\"encrypted_data\":\"AA\"}\n",
    ];
    for (whole, broken) in whole.into_iter().flat_map(|whole| broken.map(|broken| (whole, broken)))
    {
        for input in [[whole, broken].concat(), [broken, whole].concat()] {
            let is_whole = |plans: Vec<Plan>| plans.iter().all(|plan| blocking(plan).is_empty());
            // A saved plan shows where the text before or after it ends.
            let is_readable = whole == saved && broken == utf16;
            assert_eq!(
                read(&input).is_ok_and(is_whole),
                is_readable,
                "{}",
                String::from_utf8_lossy(&input)
            );
        }
    }
}

#[test]
fn arrays_hold_plans_events_or_text() {
    let stream = include_str!("recorded/nested-stream.jsonl");
    let value = |text| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let events: Vec<_> = stream.lines().map(value).collect();
    let pretty: String = events.iter().map(|event| format!("{event:#}\n")).collect();
    let array = serde_json::json!(events);
    for input in [array.to_string(), format!("{array:#}"), pretty] {
        assert_eq!(outline(&input), outline(stream));
    }
    let mixed = serde_json::json!([[value(EMPTY_JSON)], REPLACEMENT]);
    assert_eq!(outline(&mixed.to_string()), ["1: 1 []", "2: 0 []"]);
    let text = array.to_string();
    assert!(read(&text.as_bytes()[..text.len() - 1]).unwrap_err().message.contains("cut off"));
}

#[test]
fn a_unit_that_printed_only_an_error_has_failed() {
    for prefix in ["10:00:01.001 STDERR [UNIT] tofu: ", "[UNIT] "] {
        let unit = |name, text| prefixed(text, &prefix.replace("UNIT", name));
        let log = unit("net", NO_CHANGES) + &unit("db", "Error: the moon is full");
        assert_eq!(outline(&log), ["net: 0 []", "db: 0 [Incomplete, Errored]"]);
    }
}
