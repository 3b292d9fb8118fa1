//! A template changes, but running instances keep the old one.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "stale-rollout",
    severity: Severity::Note,
    summary: "A template changes, but running instances keep the old one.",
    what: "A group gets a new launch template or configuration, and nothing in the plan replaces \
        the instances that it runs.",
    why: "The apply succeeds, yet the change reaches only instances that start later.",
    example: r#"resource "aws_autoscaling_group" "agents" {
  launch_configuration = aws_launch_configuration.agent.name # being replaced
}"#,
    fix: "Add an `instance_refresh` block or an update policy to the group, or roll it after the \
        apply.",
    covers: Some(|facts| !facts.rollout.is_empty()),
};
