//! The name stays taken after the delete.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "name-reserved",
    severity: Severity::Error,
    summary: "The name stays taken after the delete.",
    what: "An object is deleted and another is created under its name, but the cloud holds the \
        name back for a time.",
    why: "The delete succeeds and the create fails, which leaves neither object.",
    example: r#"resource "aws_secretsmanager_secret" "api" {
  name = "api-key" # replaced, with a 30-day recovery window
}"#,
    fix: "Give the new object another name, or shorten the hold in an apply of its own first.",
    covers: Some(|facts| !facts.reserved.is_empty()),
};
