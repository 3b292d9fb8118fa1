//! Stored data is destroyed.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "data-loss",
    severity: Severity::Error,
    summary: "Stored data is destroyed.",
    what: "The apply destroys an object that holds data. The finding says what, how much, and \
        whether a copy remains. With a copy it is a warning, and an instance's root disk is a \
        note.",
    why: "The replacement starts empty, whichever is created first. Whether a copy is kept \
        depends on the old state, not on this plan's values.",
    example: r#"resource "aws_db_instance" "main" {
  storage_encrypted   = true # changed
  skip_final_snapshot = true
}"#,
    fix: "Undo the edit that forces the replacement, or copy the data first. To stop managing an \
        object without destroying it, use a `removed` block.",
    covers: Some(|facts| !facts.data.is_empty()),
};
