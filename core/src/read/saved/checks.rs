//! The results of conditions and `check` blocks.

use prost::Message;

use super::wire;
use crate::plan::{Address, Check, CheckKind, CheckStatus, Plan};

/// Adds a check to the plan, and the resources whose conditions fail.
pub fn add(message: &[u8], plan: &mut Plan) {
    let Ok(results) = wire::CheckResults::decode(message) else { return };
    let kind = match results.kind {
        1 => CheckKind::Resource,
        2 => CheckKind::Output,
        3 => CheckKind::Assertion,
        4 => CheckKind::Variable,
        _ => CheckKind::Unrecognised,
    };
    let mut check = Check::new(&results.address, kind, status(results.status));
    for instance in &results.instances {
        check.messages.extend(instance.messages.iter().map(|message| message.as_str().into()));
        if kind == CheckKind::Resource && status(instance.status).has_failed() {
            plan.stopped_at.extend(Address::parse(&instance.address));
        }
    }
    plan.checks.push(check);
}

fn status(number: i32) -> CheckStatus {
    match number {
        1 => CheckStatus::Pass,
        2 => CheckStatus::Fail,
        3 => CheckStatus::Error,
        _ => CheckStatus::Unknown,
    }
}
