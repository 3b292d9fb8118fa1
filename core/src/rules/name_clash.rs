//! Two objects need one name or slot at once.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "name-clash",
    severity: Severity::Error,
    summary: "Two objects need one name or slot at once.",
    what: "An object is created under a name that another still has: its own predecessor, another \
        resource that gives the name up too late, or one that keeps it.",
    why: "The create fails. Where the API overwrites instead, the apply succeeds and the old \
        object's delete then removes the new one.",
    example: r#"resource "aws_lb_target_group" "app" {
  name = "app"
  port = 8080 # changed

  lifecycle {
    create_before_destroy = true
  }
}"#,
    fix: "Let the provider generate the name from a prefix, or choose a new name. \
        `create_before_destroy` spreads to everything that a resource depends on, so the \
        setting may be on a dependent.",
    covers: Some(|facts| !facts.unique.is_empty()),
};
