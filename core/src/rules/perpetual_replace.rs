//! A replacement will come back on the next plan.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "perpetual-replace",
    severity: Severity::Error,
    summary: "A replacement will come back on the next plan.",
    what: "The attribute that forces a replacement is not really changing: the cloud reads it \
        back in another form, or it comes from a lookup that keeps moving.",
    why: "Applying does not settle it. The object is destroyed again on every apply.",
    example: r#"resource "aws_instance" "web" {
  security_groups = [aws_security_group.web.id] # takes names, not ids
}"#,
    fix: "Write the value as the cloud reports it, use the argument meant for it, or add it to \
        `ignore_changes`.",
    covers: Some(|facts| !facts.perpetual.is_empty() || !facts.launch_only.is_empty()),
};
