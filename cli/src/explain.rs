//! `planlens explain`: a rule's manual page, or the list of rules.

use std::io::Write;

use planlens_core::catalog::Catalog;
use planlens_core::render::{self, Style, write_json};
use planlens_core::report::CaveatCode;
use planlens_core::rules::{self, RULES, Rule};
use planlens_core::suggest::closest;
use serde_json::{Value, json};

use crate::args::{AnswerFormat, ExplainArgs};
use crate::{Failure, output};

pub fn run(args: &ExplainArgs, style: &Style) -> Result<(), Failure> {
    let rule = args.rule.as_deref().map(find).transpose()?;
    let catalog = Catalog::builtin();
    output::print(|out| match (rule, args.format) {
        (Some(rule), AnswerFormat::Text) => out.write_all(rule.to_text(&catalog).as_bytes()),
        (Some(rule), AnswerFormat::Json) => write_json(&to_json(rule, &catalog), out),
        (None, AnswerFormat::Text) => out.write_all(render::rule_list(style).as_bytes()),
        (None, AnswerFormat::Json) => {
            write_json(&RULES.iter().map(|rule| to_json(rule, &catalog)).collect::<Vec<_>>(), out)
        }
    })
}

fn find(id: &str) -> Result<&'static Rule, String> {
    if serde_json::from_value::<CaveatCode>(id.into()).is_ok() {
        return Err(format!(
            "`{id}` is a caveat, not a rule; its message in the report says what was not seen"
        ));
    }
    rules::find(id).ok_or_else(|| match closest(id, RULES.iter().map(|rule| rule.id)).first() {
        Some(near) => format!("unknown rule `{id}`; did you mean `{near}`?"),
        None => format!("unknown rule `{id}`; `planlens explain` lists the built-in ones"),
    })
}

fn to_json(rule: &Rule, catalog: &Catalog) -> Value {
    json!({
        "id": rule.id,
        "severity": rule.severity,
        "summary": rule.summary,
        "what": rule.what,
        "why": rule.why,
        "example": rule.example,
        "fix": rule.fix,
        "types": rule.types(catalog),
    })
}
