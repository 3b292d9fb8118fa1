//! Protection, contents or a missing snapshot name stops a delete.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "delete-blocked",
    severity: Severity::Error,
    summary: "Protection, contents or a missing snapshot name stops a delete.",
    what: "The state of an object being destroyed has a guard that makes the delete fail. Where \
        that depends on its being empty, which a plan does not show, it is a warning.",
    why: "Everything that depends on the object is destroyed first, so the failure leaves it \
        standing but stripped. A guard that is lifted in the same plan still fires, because a \
        delete reads the old state.",
    example: r#"resource "aws_dynamodb_table" "carts" {
  hash_key                    = "user" # changed
  deletion_protection_enabled = false  # was true
}"#,
    fix: "If the delete is meant, lift the guard in an apply of its own, then destroy. `planlens \
        fix` never lifts a guard for you.",
    covers: Some(|facts| !facts.guard.is_empty() || !facts.lock.is_empty()),
};
