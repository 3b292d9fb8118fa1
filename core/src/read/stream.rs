//! The events of `plan -json` and `apply -json`. They name each change, but hold no values.

use serde::Deserialize;

use super::transcript::{Counts, Failure, Found, Progress, Subject};
use crate::plan::{Action, Address, Outcome, Reason, Resource, Text, Tool, Value};
use crate::report::Op;

#[derive(Deserialize)]
struct Event {
    #[serde(rename = "type", default)]
    kind: Text,
    terraform: Option<Text>,
    tofu: Option<Text>,
    change: Option<Change>,
    hook: Option<Hook>,
    changes: Option<Summary>,
    diagnostic: Option<Diagnostic>,
    #[serde(default)]
    outputs: std::collections::BTreeMap<String, Output>,
}

#[derive(Deserialize)]
struct Named {
    addr: String,
}

#[derive(Deserialize)]
struct Change {
    resource: Option<Named>,
    previous_resource: Option<Named>,
    #[serde(default)]
    action: Text,
    #[serde(default)]
    reason: Text,
    importing: Option<Importing>,
}

#[derive(Deserialize)]
struct Importing {
    id: Option<Text>,
}

#[derive(Deserialize)]
struct Hook {
    resource: Option<Named>,
    /// A word for a resource's step, but an object for a provider action's.
    #[serde(default)]
    action: serde_json::Value,
    id_key: Option<Text>,
    id_value: Option<Text>,
    #[serde(default)]
    elapsed_seconds: f64,
}

#[derive(Deserialize)]
struct Summary {
    add: usize,
    change: usize,
    remove: usize,
    #[serde(default)]
    import: usize,
    #[serde(default)]
    forget: usize,
    operation: Text,
}

#[derive(Deserialize)]
struct Diagnostic {
    severity: Text,
    summary: String,
    #[serde(default)]
    detail: String,
    address: Option<String>,
}

#[derive(Deserialize)]
struct Output {
    action: Option<Text>,
}

/// Reads one event. One that cannot be read leaves the plan marked as damaged.
pub fn read_event(line: &str, found: &mut Found) {
    let understood = serde_json::from_str(line).ok().and_then(|event| apply(event, found));
    found.current().is_stream = true;
    found.current().damaged |= understood.is_none();
}

fn apply(event: Event, found: &mut Found) -> Option<()> {
    match event.kind.as_str() {
        "version" => {
            let is_opentofu = Some(event.tofu.is_some());
            let version = Tool::parse_version(&event.tofu.or(event.terraform)?);
            found.opening();
            found.tool = Tool { is_opentofu, version };
        }
        "refresh_start" | "refresh_complete" => found.refresh(event.hook?.into_subject()?),
        "resource_drift" => {
            let Resource { address, after, before, .. } = event.change?.into_resource()?;
            found.drift(Resource {
                address,
                before: after,
                drifted_from: Some(before),
                ..Resource::default()
            });
        }
        "planned_change" => found.change(event.change?.into_resource()?),
        "deferred_change" => found.current().extent.deferred += 1,
        "planned_action_invocation" => found.current().extent.invokes_actions = true,
        "change_summary" => {
            let Summary { add, change, remove: destroy, import, forget, operation } =
                event.changes?;
            let counts = Counts { add, change, destroy, import, forget };
            match operation.as_str() {
                "plan" => found.summary(counts),
                _ => found.current().applied = Some(counts),
            }
        }
        "outputs" => {
            let changes = |output: &Output| output.action.as_ref().is_some_and(|a| a != "noop");
            let changed = event.outputs.into_iter().filter(|(_, output)| changes(output));
            found.current().changed_outputs.extend(changed.map(|(name, _)| name));
        }
        "apply_start" | "apply_progress" | "apply_complete" => {
            let hook = event.hook?;
            let outcome = match event.kind.as_str() {
                "apply_start" => None,
                "apply_complete" => Some(Outcome::Done),
                _ => Some(Outcome::Running { seconds: hook.elapsed_seconds as u64 }),
            };
            let ops = [Op::Delete, Op::Create, Op::Update, Op::Read];
            if let Some(op) = ops.into_iter().find(|op| hook.action == op.as_str()) {
                found.progress(Progress {
                    subject: hook.into_subject()?,
                    op,
                    outcome,
                    values: None,
                });
            }
        }
        "apply_errored" => found.current().errored = true,
        "diagnostic" => event.diagnostic?.report(found),
        _ => {}
    }
    Some(())
}

impl Change {
    fn into_resource(self) -> Option<Resource> {
        let action = match self.action.as_str() {
            "noop" | "move" | "import" => Action::NoOp,
            "create" => Action::Create,
            "read" => Action::Read,
            "update" => Action::Update,
            "replace" => Action::Replace,
            "delete" => Action::Delete,
            "remove" | "forget" => Action::Forget,
            _ => Action::Unrecognised,
        };
        let side = |exists: bool| if exists { Value::hidden_object() } else { Value::Null };
        Some(Resource {
            address: Address::parse(&self.resource?.addr)?,
            previous_address: self.previous_resource.and_then(|old| Address::parse(&old.addr)),
            importing: self
                .importing
                .map(|importing| importing.id.map_or(Value::Hidden, Value::from)),
            action,
            reason: reason(&self.reason),
            before: side(!matches!(action, Action::Create | Action::Read)),
            after: side(!matches!(action, Action::NoOp | Action::Delete | Action::Forget)),
            ..Resource::default()
        })
    }
}

fn reason(word: &str) -> Option<Reason> {
    match word {
        "cannot_update" => Some(Reason::CannotUpdate),
        "tainted" => Some(Reason::Tainted),
        "requested" => Some(Reason::Requested),
        "replace_triggered_by" => Some(Reason::Triggered),
        _ => super::json::reason(word),
    }
}

impl Hook {
    fn into_subject(self) -> Option<Subject> {
        let id = self.id_value.filter(|_| self.id_key.as_deref() == Some("id"));
        Some(Subject { address: Address::parse(&self.resource?.addr)?, deposed: None, id })
    }
}

impl Diagnostic {
    fn report(self, found: &mut Found) {
        found.current().extent.targeted |= self.summary == "Resource targeting is in effect";
        if self.severity == "error" {
            found.current().failures.push(Failure {
                address: self.address.as_deref().and_then(Address::parse),
                message: format!("{}\n{}", self.summary, self.detail).trim_end().into(),
                is_framed: true,
                ..Failure::default()
            });
        }
    }
}
