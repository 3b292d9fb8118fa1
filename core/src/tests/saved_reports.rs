//! Reports that are read back.

use std::io::{Cursor, Read};

use serde_json::{Value, json};

use super::recorded::{case_file, cases_with};
use crate::read::{Look, look};
use crate::report::{PlanReport, Verdict};
use crate::{Error, ErrorCode, Options, Report, check, read_report};

const REFUSAL: &str = r#"{"error":{"code":"empty","message":"the input is empty"}}"#;

fn report() -> Report {
    check(&case_file("cascade/plan.json"), &Options::default()).unwrap()
}

fn read(bytes: impl AsRef<[u8]>) -> Option<Result<Report, Error>> {
    read_report("job.json", bytes.as_ref())
}

/// Why the report is refused once the value at a pointer is another.
fn refusal_with(edits: &[(&str, Value)]) -> Error {
    let mut json = serde_json::to_value(report()).unwrap();
    for (pointer, value) in edits {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        json.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    read(json.to_string()).unwrap().unwrap_err()
}

#[test]
fn every_recorded_report_reads_back_and_no_plan_is_taken_for_one() {
    for form in ["plan.json", "tfplan", "plan.txt"] {
        for case in cases_with("cases", form) {
            let plan = std::fs::read(case.join(form)).unwrap();
            assert_eq!(read(&plan), None, "{case:?}");
            let json = serde_json::to_string(&check(&plan, &Options::default()).unwrap()).unwrap();
            let again = serde_json::to_string(&read(&json).unwrap().unwrap()).unwrap();
            assert_eq!(again, json, "{case:?}");
        }
    }
}

#[test]
fn other_json_is_no_report() {
    for json in [
        r#"{"format_version": "1.0", "variables": {"verdict": {}, "plans": {}}}"#,
        r#"{"format_version": "1.0", "verdict": "same"}"#,
        r#"{"error": {"code": 404, "message": "Not Found"}}"#,
        r#"{"format_version": "1.2", "terraform_ver"#,
        "",
    ] {
        assert_eq!(read(json), None, "{json}");
    }
}

#[test]
fn a_report_reads_the_same_however_it_was_saved() {
    let sorted = serde_json::to_string_pretty(&serde_json::to_value(report()).unwrap()).unwrap();
    let text = format!("\u{feff} {} \r\n", sorted.replace('\n', "\r\n"));
    let mut packed = Vec::new();
    let mut packer = flate2::read::GzEncoder::new(text.as_bytes(), flate2::Compression::fast());
    packer.read_to_end(&mut packed).unwrap();
    let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [packed, little, big, text.into_bytes()] {
        assert_eq!(read(&bytes), Some(Ok(report())));
        assert_eq!(look(Cursor::new(bytes)).unwrap(), Look::Report);
    }
}

#[test]
fn an_error_in_a_reports_place_is_a_failed_job() {
    let report = read(REFUSAL).unwrap().unwrap();
    assert_eq!((report.exit_code(), report.verdict), (2, Verdict::Blocked));
    assert_eq!(report.errors[0].source, "job.json");
    assert_eq!(report.errors[0].error.code, ErrorCode::Empty);
    assert_eq!(look(Cursor::new(REFUSAL)).unwrap(), Look::Report);
}

#[test]
fn joined_reports_are_all_read_and_nothing_else_may_follow() {
    let json = serde_json::to_string(&report()).unwrap();
    let joined = read(format!("{json}\n{REFUSAL}{json}\n")).unwrap().unwrap();
    assert_eq!((joined.plans.len(), joined.errors.len()), (2, 1));
    let error = read(format!("{json}\nError: exit 1")).unwrap().unwrap_err();
    assert!(error.message.contains("something else follows"), "{error}");
}

#[test]
fn a_later_minor_version_is_read_unless_it_has_what_is_unknown() {
    let later = r#"{"plans": [], "new": 1, "verdict": "pass", "format_version": "1.10"}"#;
    assert_eq!(read(later).unwrap().unwrap().format_version, "1.10");
    let unknown = ("/plans/0/input", json!("private"));
    for (version, code, words) in [
        ("2.0", ErrorCode::Unsupported, "format 2.0"),
        ("1.10", ErrorCode::Unsupported, "format 1.10"),
        ("1.0", ErrorCode::Malformed, "damaged"),
    ] {
        let error = refusal_with(&[("/format_version", json!(version)), unknown.clone()]);
        assert_eq!(error.code, code);
        assert!(error.message.contains(words) && !error.message.contains("private"), "{error}");
    }
}

#[test]
fn a_report_that_is_cut_off_says_so() {
    let json = serde_json::to_string(&report()).unwrap();
    for end in (json.find("\"verdict\"").unwrap() + 12..json.len()).step_by(97) {
        let error = read(&json.as_bytes()[..end]).unwrap().unwrap_err();
        assert!(error.message.contains("report is damaged: it is cut off"), "{end}: {error}");
    }
}

#[test]
fn no_position_in_a_report_is_trusted() {
    for (pointer, value) in [
        ("/plans/0/steps/0/change", json!(999)),
        ("/plans/0/steps/0/wave", json!(4_000_000_000_u32)),
        ("/plans/0/alike", json!([{"changes": [0, 999]}])),
        ("/plans/0/origins", json!([{"reached_at": [0]}])),
        ("/plans/0/origins", json!([{"chain": [{"from": 1}, {"from": 0}]}])),
        ("/plans", json!([{}])),
    ] {
        assert_eq!(refusal_with(&[(pointer, value)]).code, ErrorCode::Malformed, "{pointer}");
    }
}

#[test]
fn namesakes_get_numbers_that_no_other_plan_has() {
    let named = |source: &str| PlanReport { source: source.into(), ..PlanReport::default() };
    let plans = ["a", "a (2)", "a", "a", "a (3)"].map(named).into();
    let mut report = Report { plans, ..Report::default() };
    report.number_namesakes();
    let names: Vec<_> = report.plans.iter().map(|plan| &plan.source).collect();
    assert_eq!(names, ["a", "a (2)", "a (3)", "a (4)", "a (3) (2)"]);
}
