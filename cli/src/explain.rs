//! `planlens explain`: a rule's or a resource type's manual page, or the list of rules.

use std::io::Write;

use planlens_core::catalog::Catalog;
use planlens_core::render::{self, Style, write_json};
use planlens_core::report::CaveatCode;
use planlens_core::rules::{self, RULES, Rule};
use serde_json::{Value, json};

use crate::args::{AnswerFormat, ExplainArgs};
use crate::{Failure, output};

pub fn run(args: &ExplainArgs, style: &Style) -> Result<(), Failure> {
    let catalog = Catalog::builtin();
    if let Some(name) = args.name.as_deref().filter(|name| is_type_name(name)) {
        return explain_type(name, args.format, &catalog);
    }
    let rule = args.name.as_deref().map(find).transpose()?;
    output::print(|out| match (rule, args.format) {
        (Some(rule), AnswerFormat::Text) => out.write_all(rule.to_text().as_bytes()),
        (Some(rule), AnswerFormat::Json) => write_json(&to_json(rule, &catalog), out),
        (None, AnswerFormat::Text) => out.write_all(render::rule_list(style).as_bytes()),
        (None, AnswerFormat::Json) => {
            write_json(&RULES.iter().map(|rule| to_json(rule, &catalog)).collect::<Vec<_>>(), out)
        }
    })
}

/// A type has an underscore. `data_loss` is a misspelt rule, though.
fn is_type_name(name: &str) -> bool {
    name.contains('_') && rules::find(&name.replace('_', "-")).is_err()
}

fn explain_type(name: &str, format: AnswerFormat, catalog: &Catalog) -> Result<(), Failure> {
    let page = catalog.page(name).ok_or_else(|| {
        catalog.doubt_type(name).unwrap_or_else(|| format!("the catalog has no type `{name}`"))
    })?;
    output::print(|out| match format {
        AnswerFormat::Text => write!(out, "{page}"),
        AnswerFormat::Json => write_json(&page, out),
    })
}

fn find(id: &str) -> Result<&'static Rule, String> {
    if serde_json::from_value::<CaveatCode>(id.into()).is_ok() {
        return Err(format!(
            "`{id}` is a caveat, not a rule; its message in the report says what was not seen"
        ));
    }
    rules::find(id)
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
