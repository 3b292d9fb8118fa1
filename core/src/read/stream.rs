//! The events of `plan -json` and `apply -json`. They name each change, but hold no values.

use serde::Deserialize;

use super::transcript::{Counts, Failure, Found, Progress, Subject, failed_condition};
use crate::plan::{
    Action, Address, Invocation, Outcome, OutputChange, Reason, Resource, Text, Tool, Value,
};
use crate::terms::Op;

#[derive(Deserialize)]
struct Event {
    #[serde(rename = "type", default)]
    kind: Text,
    #[serde(rename = "@message", default)]
    message: Text,
    terraform: Option<Text>,
    tofu: Option<Text>,
    change: Option<Change>,
    hook: Option<Hook>,
    #[serde(default)]
    invocation: Value,
    changes: Option<Summary>,
    diagnostic: Option<Diagnostic>,
    #[serde(default)]
    outputs: std::collections::BTreeMap<Text, Output>,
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
    #[serde(default)]
    action_invocation: usize,
    operation: Text,
}

#[derive(Deserialize)]
struct Diagnostic {
    severity: Text,
    summary: String,
    #[serde(default)]
    detail: String,
    address: Option<String>,
    #[serde(default)]
    snippet: Value,
}

#[derive(Deserialize)]
struct Output {
    action: Option<Text>,
    #[serde(default)]
    sensitive: bool,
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
        "planned_action_invocation" => {
            let address = event.invocation.get("action_addr").get("addr").shown_text()?;
            let trigger = event.invocation.select("lifecycle_trigger.triggering_resource.addr");
            let trigger = trigger.first().and_then(|it| Address::parse(it.shown_text()?));
            found.current().invocations.push(Invocation::new(address, trigger, Value::Hidden));
        }
        "change_summary" => {
            let Summary {
                add,
                change,
                remove: destroy,
                import,
                forget,
                action_invocation,
                operation,
            } = event.changes?;
            let counts = Counts { add, change, destroy, import, forget };
            match operation.as_str() {
                "plan" => found.summary(counts),
                _ => found.current().applied = Some(counts),
            }
            found.current().extent.counted_actions = action_invocation;
        }
        "outputs" => {
            let planned =
                event.outputs.into_iter().filter_map(|(name, output)| output.into_change(name));
            found.current().outputs.extend(planned);
        }
        "apply_start" | "apply_progress" | "apply_complete" | "apply_errored" => {
            found.current().errored |= event.kind == "apply_errored";
            let hook = event.hook?;
            let outcome = match event.kind.as_str() {
                "apply_start" => None,
                "apply_complete" => Some(Outcome::Done),
                "apply_errored" => Some(Outcome::Failed(String::new())),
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
        "log" => found.current().note_interrupt(&event.message),
        "diagnostic" => event.diagnostic?.report(found),
        _ => {}
    }
    Some(())
}

impl Change {
    fn into_resource(self) -> Option<Resource> {
        let is_plain = self.previous_resource.is_none() && self.importing.is_none();
        let action = match action(&self.action) {
            // OpenTofu has no word for a forget with a create, and lists no other no-op.
            Action::NoOp if is_plain && reason(&self.reason).is_some() => Action::CreateAndForget,
            action => action,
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

impl Output {
    /// `None` after an apply, whose event has no actions.
    fn into_change(self, name: Text) -> Option<OutputChange> {
        let action = action(&self.action?);
        let side = |exists: bool| match exists {
            true if self.sensitive => Value::Sensitive,
            true => Value::Hidden,
            false => Value::Null,
        };
        Some(OutputChange {
            name,
            action,
            before: side(action != Action::Create),
            after: side(action != Action::Delete),
        })
    }
}

fn action(word: &str) -> Action {
    match word {
        "noop" | "move" | "import" | "open" => Action::NoOp,
        "create" => Action::Create,
        "read" => Action::Read,
        "update" => Action::Update,
        "replace" => Action::Replace,
        "delete" => Action::Delete,
        "remove" | "forget" => Action::Forget,
        _ => Action::Unrecognised,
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
        found.current().note_warning(&self.summary);
        let heading = self.snippet.get("context").shown_text();
        let details = || Some((heading?.into(), self.detail.split("\n\n").next()?.into()));
        if let Some(check) = failed_condition(&self.summary, details) {
            found.current().note_check(check);
        }
        if self.severity == "error" {
            found.current().failures.push(Failure {
                address: self.address.as_deref().and_then(Address::parse),
                message: format!("{}\n{}", self.summary, self.detail).trim_end().into(),
                block: heading.and_then(Failure::block_of),
                is_framed: true,
                ..Failure::default()
            });
        }
    }
}
