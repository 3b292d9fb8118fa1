//! Something shown as unchanged vanishes with its replaced parent.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "lost-child",
    severity: Severity::Warning,
    summary: "Something shown as unchanged vanishes with its replaced parent.",
    what: "A parent is replaced under its old name, and a resource that the cloud stores inside \
        it is not replaced with it.",
    why: "The child refers to the name, which does not change, so the plan leaves it alone. The \
        apply succeeds, and the child is missing until the next one.",
    example: r#"resource "aws_lambda_permission" "api" {
  function_name = aws_lambda_function.api.function_name # being replaced
}"#,
    fix: "Add the parent to the child's `replace_triggered_by`, or apply twice.",
    covers: Some(|facts| !facts.children.is_empty()),
};
