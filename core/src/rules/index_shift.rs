//! A `count` list moved by a place.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "index-shift",
    severity: Severity::Warning,
    summary: "A `count` list moved by a place.",
    what: "An instance of a `count` block takes over the identity that another index had. It is \
        an error when the objects hold data or their names are unique.",
    why: "Adding or removing an item in the middle of a list renumbers all later ones, and each \
        is rebuilt or relabelled as its neighbour.",
    example: r#"resource "aws_ecr_repository" "service" {
  count = length(var.names) # the first name was removed
  name  = var.names[count.index]
}"#,
    fix: "Use `for_each`, with a `moved` block for each instance that stays. The finding prints \
        them.",
    covers: None,
};
