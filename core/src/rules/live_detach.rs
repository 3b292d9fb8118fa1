//! A volume is detached from a running host.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "live-detach",
    severity: Severity::Error,
    summary: "A volume is detached from a running host.",
    what: "An attachment is deleted or replaced while its host runs, and the state has no flag \
        that stops the host or skips the detach.",
    why: "Terraform removes an attachment before its host, even when the host is destroyed too. \
        A mounted volume does not let go, so the step hangs and then fails.",
    example: r#"resource "aws_volume_attachment" "data" {
  device_name = "/dev/sdg"
  instance_id = aws_instance.db.id # the instance is being replaced
  volume_id   = aws_ebs_volume.data.id
}"#,
    fix: "Apply `stop_instance_before_detaching = true` on its own first, or `skip_destroy = \
        true` if the host is destroyed too. A delete reads the old state, so a flag that \
        arrives in the same plan does nothing.",
    covers: Some(|facts| !facts.detach.is_empty()),
};
