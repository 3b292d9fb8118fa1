//! Planned changes to resources and outputs, drift, and actions.

use super::refusal::damaged;
use super::values::{conceal, path, unpack};
use super::wire;
use crate::Error;
use crate::plan::{
    Action, Address, Invocation, Mode, OutputChange, Reason, Resource, Secrets, Text, Value,
};

/// The resource that a change is about, with its marked values masked.
pub fn resource(entry: &wire::ResourceChange, secrets: &mut Secrets) -> Result<Resource, Error> {
    let address =
        Address::parse(&entry.address).ok_or_else(|| damaged("an address is not valid"))?;
    let change = &entry.change;
    let (action, create_before_destroy) = action(change.action, address.mode);
    let (mut before, mut after) = match (action, change.values.as_slice()) {
        (Action::Create, [after]) => (Value::Null, unpack(after)?),
        (Action::NoOp, [before, ..]) | (_, [before]) => (unpack(before)?, Value::Null),
        (_, [before, after]) => (unpack(before)?, unpack(after)?),
        (Action::Unrecognised, _) => (Value::Hidden, Value::Hidden),
        _ if address.mode == Mode::Ephemeral => (Value::Null, Value::Null),
        _ => return Err(damaged("a change has no values")),
    };
    // A value that has only just been marked is as secret on the old side, and the reverse.
    for marked in change.sensitive_before.iter().chain(&change.sensitive_after).map(path) {
        conceal(&mut before, &marked, secrets);
        conceal(&mut after, &marked, secrets);
    }
    let deposed = (!entry.deposed.is_empty()).then(|| entry.deposed.as_str().into());
    let imported_by = |id: &str| if id.is_empty() { Value::Null } else { id.into() };
    Ok(Resource {
        previous_address: Address::parse(&entry.previous_address).filter(|old| *old != address),
        address,
        provider: entry.provider.split('"').nth(1).and_then(Resource::source_in),
        create_before_destroy: if deposed.is_some() { Some(true) } else { create_before_destroy },
        deposed,
        importing: change.importing.as_ref().map(|import| imported_by(&import.id)),
        action,
        reason: reason(entry.reason),
        before,
        after,
        replace_paths: entry.replace_paths.iter().map(path).filter(|it| !it.0.is_empty()).collect(),
        ..Resource::default()
    })
}

/// The key that the configuration has for `module.a.provider["host/namespace/name"].alias`.
pub fn provider_key(address: &str) -> Option<Text> {
    let (module, rest) = address.split_once("provider[\"")?;
    let (source, alias) = rest.split_once("\"]")?;
    let (name, alias) = (source.rsplit('/').next()?, alias.split('[').next()?);
    Some(match module.strip_suffix('.') {
        Some(module) => format!("{module}:{name}{alias}").into(),
        None => format!("{name}{alias}").into(),
    })
}

/// The change of an output, masked if it is marked.
pub fn output(entry: &wire::OutputChange, secrets: &mut Secrets) -> Result<OutputChange, Error> {
    let (action, _) = action(entry.change.action, Mode::Managed);
    let (mut before, mut after) = match (action, entry.change.values.as_slice()) {
        (Action::Create, [after]) => (Value::Null, unpack(after)?),
        (Action::NoOp, [same]) => (unpack(same)?, unpack(same)?),
        (_, [before]) => (unpack(before)?, Value::Null),
        (_, [before, after]) => (unpack(before)?, unpack(after)?),
        _ => (Value::Hidden, Value::Hidden),
    };
    let marks = entry.change.sensitive_before.iter().chain(&entry.change.sensitive_after);
    if entry.sensitive || marks.count() > 0 {
        secrets.conceal(&mut before);
        secrets.conceal(&mut after);
    }
    Ok(OutputChange { name: entry.name.as_str().into(), action, before, after })
}

/// A run of a provider's action, with its marked values masked.
pub fn invocation(
    entry: &wire::ActionInvocation,
    secrets: &mut Secrets,
) -> Result<Invocation, Error> {
    let mut config = entry.config.as_ref().map(unpack).transpose()?.unwrap_or_default();
    for marked in &entry.sensitive {
        conceal(&mut config, &path(marked), secrets);
    }
    let trigger = entry.trigger.as_ref().and_then(|trigger| Address::parse(&trigger.resource));
    Ok(Invocation::new(&entry.address, trigger, config))
}

/// The action, and whether its order shows `create_before_destroy`.
fn action(number: i32, mode: Mode) -> (Action, Option<bool>) {
    match number {
        // OpenTofu lists ephemeral resources as opened, with a number that Terraform uses too.
        _ if mode == Mode::Ephemeral => (Action::NoOp, None),
        0 => (Action::NoOp, None),
        1 => (Action::Create, None),
        2 => (Action::Read, None),
        3 => (Action::Update, None),
        5 => (Action::Delete, None),
        6 => (Action::Replace, Some(false)),
        7 => (Action::Replace, Some(true)),
        8 => (Action::Forget, None),
        9 | 10 => (Action::CreateAndForget, None),
        _ => (Action::Unrecognised, None),
    }
}

fn reason(number: i32) -> Option<Reason> {
    Some(match number {
        1 => Reason::Tainted,
        2 => Reason::Requested,
        3 => Reason::CannotUpdate,
        4 => Reason::NoResourceConfig,
        5 => Reason::WrongRepetition,
        6 => Reason::CountIndex,
        7 => Reason::EachKey,
        8 => Reason::NoModule,
        9 => Reason::Triggered,
        10 => Reason::ConfigUnknown,
        11 => Reason::DependencyPending,
        12 => Reason::NoMoveTarget,
        13 => Reason::CheckNested,
        14 => Reason::Disabled,
        // The object is forgotten, for `destroy = false` in a block that is gone.
        15 => Reason::NoResourceConfig,
        _ => return None,
    })
}
