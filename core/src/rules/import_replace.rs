//! The object being imported is destroyed.

use super::Rule;
use crate::finding::Hazard;
use crate::plan::{ResourceId, Value};
use crate::query::Context;
use crate::remedy::fixes::{Settings, added_lines, in_words, lifecycle, with_code};
use crate::report::{Edit, Fix, Op, Severity};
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
            fix: Some(fix(cx, id)),
            attribute: cx.forcing_attributes(id).first().map(|name| (*name).to_owned()),
            ..Hazard::new(id, Severity::Error).needless()
        }
    });
    hazards.collect()
}

/// Plain values can be written as the object has them; anything else is ignored.
fn fix(cx: &Context<'_>, id: ResourceId) -> Fix {
    let (resource, address) = (cx.resource(id), cx.address(id));
    let forcing = cx.forcing_attributes(id);
    if forcing.is_empty() {
        return in_words(format!("import {address} in an apply that does not replace it"));
    }
    // Instances share their block, so one of them cannot be given its own literal.
    let is_single = resource.address.key.is_none()
        && resource.address.module.iter().all(|step| step.key.is_none());
    let (plain, ignored): (Vec<_>, Vec<_>) = forcing.into_iter().partition(|name| {
        let old = resource.before.get(name);
        is_single
            && !old.is_blank()
            && !old.is_concealed()
            && matches!(old, Value::String(_) | Value::Number(_) | Value::Bool(_))
    });
    let settings: Settings = plain
        .into_iter()
        .map(|name| (name.into(), resource.before.get(name).redacted().to_string()))
        .collect();
    let mut edits = cx.set_arguments(id, &settings);
    let ignore =
        |name: &&str| Edit::IgnoreChanges { address: address.clone(), attribute: (*name).into() };
    edits.extend(ignored.iter().map(ignore));
    let ignoring = (!ignored.is_empty())
        .then(|| lifecycle(&format!("ignore_changes = [{}]", ignored.join(", "))));
    let code: Vec<_> = (!settings.is_empty())
        .then(|| added_lines(&settings))
        .into_iter()
        .chain(ignoring)
        .collect();
    with_code(format!("make {address} match the object that exists"), code.join("\n"), edits)
}
