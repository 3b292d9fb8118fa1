//! Entries of `resource_changes` and `resource_drift`.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::marks::Marks;
use super::values::{self, Borrowed};
use crate::plan::{Action, Address, OutputChange, Reason, Resource, Secrets, Text, Value};

/// An entry, turned into the model as soon as it is parsed so that its raw form never piles up.
#[derive(Deserialize)]
#[serde(try_from = "RawEntry<'a>", bound = "'de: 'a")]
pub struct Entry<'a> {
    resource: Resource,
    before_sensitive: Marks<'a>,
    after_sensitive: Marks<'a>,
    pub from_opentofu: bool,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct RawEntry<'a> {
    /// The drift entries of Terraform 1.0.0 have only its parts.
    address: Option<Borrowed<'a>>,
    module_address: Option<Borrowed<'a>>,
    name: Option<Borrowed<'a>>,
    index: Option<&'a RawValue>,
    previous_address: Option<Text>,
    mode: Option<Text>,
    #[serde(rename = "type")]
    type_name: Option<Borrowed<'a>>,
    provider_name: Option<Borrowed<'a>>,
    deposed: Option<Text>,
    action_reason: Option<Borrowed<'a>>,
    #[serde(default)]
    change: RawChange<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default, bound = "'de: 'a")]
pub struct RawChange<'a> {
    actions: Option<Vec<Text>>,
    before: Value,
    after: Value,
    after_unknown: Marks<'a>,
    before_sensitive: Marks<'a>,
    after_sensitive: Marks<'a>,
    replace_paths: Value,
    importing: Value,
}

impl RawEntry<'_> {
    fn address(&self) -> Option<Address> {
        if let Some(Borrowed(whole)) = self.address.as_ref().filter(|it| !it.0.is_empty()) {
            return Address::parse(whole);
        }
        let module = self.module_address.as_ref().filter(|it| !it.0.is_empty());
        let module = module.map(|Borrowed(module)| format!("{module}.")).unwrap_or_default();
        let key = self.index.map(|key| format!("[{}]", key.get())).unwrap_or_default();
        let (type_name, name) = (&self.type_name.as_ref()?.0, &self.name.as_ref()?.0);
        Address::parse(&format!("{module}{type_name}.{name}{key}"))
    }
}

impl RawChange<'_> {
    /// The change of a root output, with its marked values masked.
    pub fn into_output(mut self, name: Text, secrets: &mut Secrets) -> OutputChange {
        self.after_unknown.set_unknown(&mut self.after);
        for marks in [&self.before_sensitive, &self.after_sensitive] {
            marks.conceal(&mut self.before, secrets);
            marks.conceal(&mut self.after, secrets);
        }
        let action = self.actions.map_or(Action::NoOp, |words| action(&words).0);
        OutputChange { name, action, before: self.before, after: self.after }
    }
}

impl<'a> TryFrom<RawEntry<'a>> for Entry<'a> {
    type Error = &'static str;

    fn try_from(raw: RawEntry<'a>) -> Result<Self, Self::Error> {
        let mut address = raw.address().ok_or("a resource's address is not valid")?;
        if raw.mode.as_deref() == Some("data") {
            address.mode = crate::plan::Mode::Data;
        }
        if raw
            .type_name
            .is_some_and(|Borrowed(name)| !name.is_empty() && name != address.type_name.as_str())
        {
            return Err("a resource's address does not match its type");
        }
        let RawChange {
            actions, before, mut after, after_unknown, replace_paths, importing, ..
        } = raw.change;
        let (action, create_before_destroy) = action(&actions.unwrap_or_default());
        if action == Action::NoOp {
            after = Value::Null;
        } else if !matches!(action, Action::Delete | Action::Forget) {
            after_unknown.set_unknown(&mut after);
        }
        let deposed = raw.deposed.filter(|key| !key.is_empty());
        let resource = Resource {
            previous_address: raw
                .previous_address
                .as_deref()
                .and_then(Address::parse)
                .filter(|old| *old != address),
            address,
            provider: raw.provider_name.as_ref().and_then(|name| Resource::source_in(&name.0)),
            create_before_destroy: if deposed.is_some() {
                Some(true)
            } else {
                create_before_destroy
            },
            deposed,
            importing: (importing != Value::Null).then(|| importing.get("id").clone()),
            action,
            reason: raw.action_reason.and_then(|word| reason(&word.0)),
            before,
            after,
            replace_paths: replace_paths
                .items()
                .iter()
                .map(values::path)
                .filter(|path| !path.0.is_empty())
                .collect(),
            ..Resource::default()
        };
        Ok(Self {
            resource,
            before_sensitive: raw.change.before_sensitive,
            after_sensitive: raw.change.after_sensitive,
            from_opentofu: raw.provider_name.is_some_and(|name| name.0.contains(".opentofu.")),
        })
    }
}

impl Entry<'_> {
    /// The resource, with its marked values masked.
    pub fn into_resource(mut self, secrets: &mut Secrets) -> Resource {
        self.before_sensitive.conceal(&mut self.resource.before, secrets);
        // A value that has only just been marked is as secret on the old side, and the reverse.
        self.after_sensitive.conceal(&mut self.resource.before, secrets);
        self.after_sensitive.conceal(&mut self.resource.after, secrets);
        self.before_sensitive.conceal(&mut self.resource.after, secrets);
        self.resource
    }
}

/// The action, and whether its order shows `create_before_destroy`.
fn action(words: &[Text]) -> (Action, Option<bool>) {
    match words.iter().map(Text::as_str).collect::<Vec<_>>().as_slice() {
        // OpenTofu lists ephemeral resources as opened, which changes nothing.
        ["no-op" | "open"] => (Action::NoOp, None),
        ["create"] => (Action::Create, None),
        ["read"] => (Action::Read, None),
        ["update"] => (Action::Update, None),
        ["delete"] => (Action::Delete, None),
        ["forget"] => (Action::Forget, None),
        ["delete", "create"] => (Action::Replace, Some(false)),
        ["create", "delete"] => (Action::Replace, Some(true)),
        ["create", "forget"] | ["forget", "create"] => (Action::CreateAndForget, None),
        _ => (Action::Unrecognised, None),
    }
}

/// The reason that an `action_reason` names.
pub fn reason(word: &str) -> Option<Reason> {
    Some(match word {
        "replace_because_cannot_update" => Reason::CannotUpdate,
        "replace_because_tainted" => Reason::Tainted,
        "replace_by_request" => Reason::Requested,
        "replace_by_triggers" => Reason::Triggered,
        "delete_because_no_resource_config" => Reason::NoResourceConfig,
        "delete_because_wrong_repetition" => Reason::WrongRepetition,
        "delete_because_count_index" => Reason::CountIndex,
        "delete_because_each_key" => Reason::EachKey,
        "delete_because_no_module" => Reason::NoModule,
        "delete_because_no_move_target" => Reason::NoMoveTarget,
        "delete_because_enabled_false" => Reason::Disabled,
        "forgot_because_lifecycle_destroy_in_state" => Reason::NoResourceConfig,
        "read_because_config_unknown" => Reason::ConfigUnknown,
        "read_because_dependency_pending" => Reason::DependencyPending,
        "read_because_check_nested" => Reason::CheckNested,
        _ => return None,
    })
}
