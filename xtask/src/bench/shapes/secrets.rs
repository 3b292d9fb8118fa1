//! Many secrets, each of which must be looked for in every value.

use serde_json::json;

use super::plan::Plan;

/// Each resource changes its own password, and has a copy of that inside a longer text.
pub fn distinct(count: usize) -> String {
    let mut plan = Plan::default();
    for n in 0..count {
        let values = |round: usize| {
            let password = format!("Zq{round}-{:012x}", n * 2_654_435_761);
            let note = format!("Service {n} signs in with {password} until that is rotated.");
            json!({"id": format!("user-{n:08}"), "password": password, "description": note})
        };
        plan.change(&format!("acme_user.u{n}"), &["update"], values(1), values(2), "", &[]);
    }
    plan.finish()
}
