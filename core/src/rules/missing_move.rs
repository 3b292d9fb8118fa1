//! Only the address changed.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "missing-move",
    severity: Severity::Warning,
    summary: "Only the address changed.",
    what: "One object is deleted and another of its type is created with the same identity. It is \
        an error when the object holds data or its name is unique.",
    why: "Terraform takes a renamed block for a new object. The old one is destroyed, and \
        nothing makes the create wait for the delete, so the two can collide.",
    example: r#"resource "aws_s3_bucket" "audit" { # was "logs"
  bucket = "acme-logs"
}"#,
    fix: "Add a `moved` block. The finding prints it, unless several candidates match equally \
        well.",
    covers: None,
};
