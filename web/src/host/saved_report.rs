//! Recognises and reads the output of `planlens check --format json`.

use planlens_core::report::FORMAT_VERSION;
use planlens_core::{Error, ErrorCode, Report};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// The keys that a report has and a plan does not.
#[derive(Deserialize)]
struct Outline {
    format_version: String,
    #[serde(rename = "verdict")]
    _verdict: IgnoredAny,
    #[serde(rename = "plans")]
    _plans: IgnoredAny,
}

/// Reads a saved report. Any other input gives `None`.
pub fn read(bytes: &[u8]) -> Option<Result<Report, Error>> {
    // A search is far quicker than parsing a large plan to learn that it is not a report.
    memchr::memmem::find(bytes, b"\"verdict\"")?;
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let Outline { format_version, .. } = serde_json::from_slice(json).ok()?;
    if format_version.split('.').next() != FORMAT_VERSION.split('.').next() {
        let message = format!(
            "this report is from another version of planlens; the viewer reads format \
             {FORMAT_VERSION}"
        );
        return Some(Err(Error::new(ErrorCode::Unsupported, message)));
    }
    Some(serde_json::from_slice(json).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let message = format!(
            "this planlens report is damaged, or newer than the viewer, at line {line}, column \
             {column}"
        );
        Error::new(ErrorCode::Malformed, message)
    }))
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn refusal(json: &str) -> ErrorCode {
        read(json.as_bytes()).unwrap().unwrap_err().code
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn a_plan_that_mentions_a_verdict_is_not_a_report() {
        let plan = br#"{"format_version": "1.0", "variables": {"verdict": {}, "plans": {}}}"#;
        assert_eq!(read(plan), None);
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn a_report_is_read_in_any_key_order_and_after_a_byte_order_mark() {
        let json = "\u{feff}{\"plans\": [], \"verdict\": \"pass\", \"format_version\": \"1.7\"}";
        assert_eq!(read(json.as_bytes()).unwrap().unwrap().format_version, "1.7");
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn newer_and_damaged_reports_are_refused() {
        let newer = r#"{"format_version": "2.0", "verdict": "pass", "plans": []}"#;
        assert_eq!(refusal(newer), ErrorCode::Unsupported);
        let damaged = r#"{"format_version": "1.0", "verdict": "pass", "plans": 3}"#;
        assert_eq!(refusal(damaged), ErrorCode::Malformed);
    }
}
