//! The order is right, but the cloud lets go slowly.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "delete-race",
    severity: Severity::Note,
    summary: "The order is right, but the cloud lets go slowly.",
    what: "A step comes straight after the one that frees or provides what it needs, and the \
        cloud takes time to catch up.",
    why: "The step may be slow, or fail once and pass on the next apply.",
    example: r#"resource "aws_lambda_function" "worker" {
  vpc_config {
    security_group_ids = [aws_security_group.worker.id] # both are destroyed
  }
}"#,
    fix: "Allow for the wait, and apply again if the step fails.",
    covers: Some(|facts| !facts.race.is_empty()),
};
