//! `planlens explain`: a rule's or a resource type's manual page, or the list of rules.

use std::io::Write;

use planlens_core::catalog::Catalog;
use planlens_core::policy::{Policy, RuleSummary};
use planlens_core::render::{self, Style, visible, write_json};
use planlens_core::report::CaveatCode;
use planlens_core::rules::{self, RULES, Rule};
use serde_json::{Value, json};

use crate::args::{AnswerFormat, ExplainArgs, LayerArgs, PolicyArgs};
use crate::{Failure, output, settings};

pub fn run(args: &ExplainArgs, style: &Style) -> Result<(), Failure> {
    let policy = policy(&args.layers)?;
    let (catalog, own) = (policy.catalog(), policy.own_rules());
    let Some(name) = args.name.as_deref() else { return list(&own, catalog, args.format, style) };
    let (text, mut json) = match own.iter().find(|rule| rule.id == name) {
        Some(rule) => {
            let title = format!("{}[{name}]: {}", rule.severity.as_str(), rule.summary);
            (visible(&title) + "\n", json!(rule))
        }
        None if is_type_name(name) => return explain_type(name, args.format, catalog),
        None => {
            let rule = find(name, &policy)?;
            let json = (args.format == AnswerFormat::Json).then(|| to_json(rule, catalog));
            (rule.to_text(), json.unwrap_or_default())
        }
    };
    let settings = policy.settings_of(name);
    output::print(|out| match (args.format, settings.is_empty()) {
        (AnswerFormat::Text, true) => out.write_all(text.as_bytes()),
        (AnswerFormat::Text, false) => {
            write!(out, "{text}\n{}", render::rule_settings(&settings, style))
        }
        (AnswerFormat::Json, is_empty) => {
            if !is_empty {
                json["policy"] = json!(settings);
            }
            write_json(&json, out)
        }
    })
}

/// A mistake in a policy that nobody named does not lock the manual.
fn policy(layers: &LayerArgs) -> Result<Policy, Failure> {
    match settings::policy_to_describe(&PolicyArgs::of_checkout(layers)) {
        Err(failure) if layers.config.is_empty() && layers.central.is_empty() => {
            settings::announce(&[format!("the policy is left out: {failure}")]);
            Ok(Policy::default())
        }
        outcome => outcome,
    }
}

fn list(
    own: &[RuleSummary<'_>],
    catalog: &Catalog,
    format: AnswerFormat,
    style: &Style,
) -> Result<(), Failure> {
    output::print(|out| match format {
        AnswerFormat::Text => out.write_all(render::rule_list(own, style).as_bytes()),
        AnswerFormat::Json => {
            let built_in = RULES.iter().map(|rule| to_json(rule, catalog));
            write_json(&Vec::from_iter(built_in.chain(own.iter().map(|rule| json!(rule)))), out)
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

fn find(id: &str, policy: &Policy) -> Result<&'static Rule, String> {
    if serde_json::from_value::<CaveatCode>(id.into()).is_ok() {
        return Err(format!(
            "`{id}` is a caveat, not a rule; its message in the report says what was not seen"
        ));
    }
    rules::find(id).map_err(|unknown| policy.suggest_own_rule(id).unwrap_or(unknown))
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
