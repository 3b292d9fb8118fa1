//! Access that widens or is lost, and changes that only look so.

mod documents;
mod grants;
mod losses;
mod many;
mod networks;
mod overwrite;
mod switches;
mod text;

use serde_json::{Value, json};

use super::written::{Change, findings};
use crate::report::{Finding, Severity};

/// The messages of the warnings about access.
fn said(changes: &[Change]) -> Vec<String> {
    messages(findings(changes))
}

fn messages(findings: Vec<Finding>) -> Vec<String> {
    let loud = findings.into_iter().filter(|it| it.severity > Severity::Note);
    loud.filter(|it| it.rule.starts_with("access-")).map(|it| it.message).collect()
}

fn policy(statements: &[Value]) -> String {
    json!({"Version": "2012-10-17", "Statement": statements}).to_string()
}

fn allow(action: impl Into<Value>, resource: impl Into<Value>) -> Value {
    json!({"Effect": "Allow", "Action": action.into(), "Resource": resource.into()})
}

fn with(mut object: Value, key: &str, value: impl Into<Value>) -> Value {
    object[key] = value.into();
    object
}
