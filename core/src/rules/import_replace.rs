//! The object being imported is destroyed.

use super::Rule;
use crate::finding::Hazard;
use crate::plan::Value;
use crate::query::Context;
use crate::remedy::{Remedy, Settle};
use crate::terms::{Op, Severity};
use crate::wording::and_then;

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
    check,
};

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let ids = (0..cx.plan.resources.len()).filter(|&id| cx.resource(id).importing.is_some());
    let hazards = ids.filter(|&id| cx.is_deleted(id)).map(|id| {
        let name =
            and_then(" from ", cx.resource(id).importing.as_ref().and_then(Value::shown_text));
        Hazard {
            message: format!("{} is imported{name} and then destroyed", cx.address(id)),
            why: cx.why(id),
            op: Some(Op::Delete),
            remedy: Some(Remedy::Settle(Settle::MatchImported { id })),
            attribute: cx.forcing_attributes(id).first().map(|name| (*name).to_owned()),
            ..Hazard::new(id, Severity::Error).explaining_if(true)
        }
    });
    hazards.collect()
}
