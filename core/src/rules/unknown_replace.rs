//! A value that is merely unknown forces a replacement.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "unknown-replace",
    severity: Severity::Warning,
    summary: "A value that is merely unknown forces a replacement.",
    what: "A data source is read only during the apply and its result feeds an attribute that \
        cannot change in place; or something that holds data is replaced only because such an \
        attribute is not known yet.",
    why: "Terraform must assume that an unknown value differs, and it goes through with the \
        replacement even when the value turns out the same. A tag edit can so destroy a \
        volume.",
    example: r#"module "store" {
  source     = "./store" # reads its zone from a data source
  depends_on = [aws_vpc.main] # has a pending change
}"#,
    fix: "Drop the `depends_on` that defers the read, or take the value from something that is \
        known when planning.",
    covers: None,
};
