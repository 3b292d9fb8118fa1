//! `checks`: the results of conditions and `check` blocks.

use crate::plan::{Address, Check, CheckKind, CheckStatus, Plan, Value};

/// Adds each check to the plan, and the resources whose conditions fail.
pub fn add(checks: &Value, plan: &mut Plan) {
    for entry in checks.items() {
        let kind = match entry.get("address").get("kind").shown_text() {
            Some("resource") => CheckKind::Resource,
            Some("output_value") => CheckKind::Output,
            Some("var") => CheckKind::Variable,
            Some("check") => CheckKind::Assertion,
            _ => CheckKind::Unrecognised,
        };
        let mut check = Check::new(address(entry), kind, status(entry));
        for instance in entry.get("instances").items() {
            check.messages.extend(instance.select("problems.message").into_iter().cloned());
            if kind == CheckKind::Resource && status(instance).has_failed() {
                plan.stopped_at.extend(Address::parse(address(instance)));
            }
        }
        plan.checks.push(check);
    }
}

fn address(entry: &Value) -> &str {
    entry.get("address").get("to_display").shown_text().unwrap_or_default()
}

fn status(entry: &Value) -> CheckStatus {
    match entry.get("status").shown_text() {
        Some("pass") => CheckStatus::Pass,
        Some("fail") => CheckStatus::Fail,
        Some("error") => CheckStatus::Error,
        _ => CheckStatus::Unknown,
    }
}
