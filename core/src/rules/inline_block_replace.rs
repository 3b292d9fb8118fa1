//! A change to a launch-only block replaces its whole host.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "inline-block-replace",
    severity: Severity::Warning,
    summary: "A change to a launch-only block replaces its whole host.",
    what: "Adding, changing or dropping an element of a block that is set only at launch forces \
        the replacement of its host.",
    why: "The edit looks small, but it destroys the host and every disk that is deleted with it.",
    example: r#"resource "aws_instance" "app" {
  ebs_block_device {
    device_name = "/dev/sdf"
  }
  ebs_block_device { # added
    device_name = "/dev/sdh"
  }
}"#,
    fix: "Manage the disks as separate volumes and attachments, and import those that exist. The \
        finding gives the blocks with your ids.",
    covers: Some(|facts| !facts.launch_only.is_empty()),
};
