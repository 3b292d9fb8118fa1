//! The object being imported is destroyed.

use super::Rule;
use crate::report::Severity;

pub const RULE: Rule = Rule {
    id: "import-replace",
    severity: Severity::Error,
    summary: "The object being imported is destroyed.",
    what: "The plan imports an object and replaces it in the same apply.",
    why: "An import is meant to adopt what exists. When the configuration differs in an \
        attribute that cannot change in place, Terraform destroys the object that it has just \
        adopted.",
    example: r#"import {
  to = aws_instance.ci
  id = "i-0abc"
}

resource "aws_instance" "ci" {
  ami = data.aws_ami.latest.id # not the image that it runs
}"#,
    fix: "Make the configuration match the object, or add the attribute to `ignore_changes`.",
    covers: None,
};
