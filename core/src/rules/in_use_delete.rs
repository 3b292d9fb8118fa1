//! An object is deleted while something still uses it.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "in-use-delete",
    severity: Severity::Error,
    summary: "An object is deleted while something still uses it.",
    what: "At the step that deletes an object, another resource still holds its id or name, and \
        the cloud enforces that link.",
    why: "A replacement deletes first and updates the holder last. The cloud refuses the delete, \
        often after a long wait, and the new object is never created. With a fixed name, the \
        holder shows no change at all.",
    example: r#"resource "aws_launch_configuration" "agent" {
  name     = "agent"
  image_id = var.image # changed
}

resource "aws_autoscaling_group" "agents" {
  launch_configuration = aws_launch_configuration.agent.name
}"#,
    fix: "Set `create_before_destroy`, and give the new object another name, usually with \
        `name_prefix`; either edit alone fails. To remove the object, drop the reference in \
        one apply and the object in the next.",
    covers: Some(|facts| !facts.in_use.is_empty()),
};
