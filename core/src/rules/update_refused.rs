//! The cloud rejects an in-place update.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "update-refused",
    severity: Severity::Error,
    summary: "The cloud rejects an in-place update.",
    what: "An attribute changes in place in a way that the provider plans but the cloud refuses. \
        An update that goes through with downtime is a note.",
    why: "The plan looks harmless, and the apply stops halfway.",
    example: r#"resource "aws_ebs_volume" "data" {
  size = 50 # was 100
}"#,
    fix: "Keep the old value, or set the flag that allows the change. An update reads the new \
        values, so one apply is enough.",
    covers: Some(|facts| !facts.update.is_empty()),
};
