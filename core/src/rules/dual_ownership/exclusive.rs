//! A resource takes sole charge of something that another one manages too.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::catalog::Entry;
use crate::catalog::sections::Exclusive;
use crate::condition::Truth;
use crate::finding::Hazard;
use crate::plan::{Action, ResourceId, Scalar, Value};
use crate::query::{Context, Namesakes, keys};
use crate::remedy::{Remedy, Settle};

/// One part of what a resource takes charge of.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Charge {
    Value(u64),
    /// Something of a resource that is not made yet.
    Resource(ResourceId),
}

/// Those that have one charge: all of them, and those of the type that takes it alone.
#[derive(Default)]
struct Claimants {
    all: Namesakes,
    sole: Namesakes,
}

pub fn conflicts(cx: &Context<'_>) -> Vec<Hazard> {
    let mut hazards = Vec::new();
    for ids in cx.managed_by_type() {
        for entry in cx.entries_of(ids[0], |facts| &facts.exclusive) {
            let by_charge = claimants(cx, ids, entry).into_values();
            hazards.extend(by_charge.flat_map(|claimants| in_each_place(cx, &claimants, entry)));
        }
    }
    hazards
}

fn claimants(
    cx: &Context<'_>,
    ids: &[ResourceId],
    entry: &Entry<Exclusive>,
) -> BTreeMap<Vec<Charge>, Claimants> {
    let own_type = cx.type_of(ids[0]);
    let rivals = entry.detail.rivals.iter().filter(|rival| *rival != own_type);
    let mut by_charge = BTreeMap::<_, Claimants>::new();
    for id in ids.iter().copied().chain(rivals.flat_map(|rival| cx.managed_of(rival))) {
        let Some(charge) = charge_of(cx, id, &entry.detail) else { continue };
        let claimants = by_charge.entry(charge).or_default();
        claimants.all.push(id);
        if cx.type_of(id) == own_type && entry.holds(&cx.subject(id)) != Truth::False {
            claimants.sole.push(id);
        }
    }
    by_charge
}

/// One key in two accounts is two charges, so each claimant that is written is looked at.
fn in_each_place(cx: &Context<'_>, claimants: &Claimants, entry: &Entry<Exclusive>) -> Vec<Hazard> {
    let (mut hazards, mut covered) = (Vec::new(), FxHashSet::default());
    for &id in claimants.all.all().iter().filter(|&&id| cx.resource(id).action != Action::NoOp) {
        if covered.contains(&id) {
            continue;
        }
        let Some(sole) = cx.near(id, &claimants.sole).next() else { continue };
        let others: Vec<_> = cx.near(sole, &claimants.all).filter(|&other| other != sole).collect();
        covered.extend(others.iter().copied().chain([sole]));
        hazards.extend(conflict(cx, sole, others, entry));
    }
    hazards
}

fn conflict(
    cx: &Context<'_>,
    id: ResourceId,
    related: Vec<ResourceId>,
    entry: &Entry<Exclusive>,
) -> Option<Hazard> {
    let written =
        related.iter().chain([&id]).copied().find(|&id| cx.resource(id).action != Action::NoOp)?;
    if related.is_empty() {
        return None;
    }
    let (address, names) = (cx.address(id), cx.addresses(&related));
    let key = keys::describe(cx.resource(written).planned(), &entry.detail.key);

    Some(Hazard {
        message: format!("{address} conflicts with {names}"),
        why: format!("it takes sole charge of {key}, which they have in common"),
        expect: Some(
            entry.effect.clone().unwrap_or_else(|| "no error; the last write wins".into()),
        ),
        remedy: Some(Remedy::Settle(Settle::MergeInto { id, advice: entry.advice.clone() })),
        step_of: Some(written),
        related,
        ..cx.hazard(id, cx.write_op(written), entry)?.likely()
    })
}

fn charge_of(cx: &Context<'_>, id: ResourceId, exclusive: &Exclusive) -> Option<Vec<Charge>> {
    let values = Some(cx.resource(id).planned()).filter(|values| !values.is_blank())?;
    let key = exclusive.key.iter().map(|path| values.get(path));
    // Text shows an unchanged resource's id alone, and such an id is its key joined by slashes.
    let is_hidden = key.clone().all(|value| *value == Value::Hidden);
    let texts: Option<Vec<_>> = key.clone().map(Value::content).collect();
    let joined = if is_hidden {
        values.get("id").content().map(|id| Scalar::joined([id], ""))
    } else {
        texts.map(|texts| Scalar::joined(texts, "/"))
    };
    let mut charge = match joined {
        Some(text) => vec![Charge::Value(keys::digest(&Value::String(text), [""])?)],
        None => exclusive.key.iter().map(|path| key_part(cx, id, path)).collect::<Option<_>>()?,
    };
    charge.push(Charge::Value(keys::digest(values, exclusive.scope.iter().map(String::as_str))?));
    Some(charge)
}

fn key_part(cx: &Context<'_>, id: ResourceId, path: &str) -> Option<Charge> {
    let values = cx.resource(id).planned();
    if *values.get(path) != Value::Unknown {
        return keys::is_shown(values, path)
            .then(|| keys::digest(values, [path]).map(Charge::Value))?;
    }
    let mut sources =
        cx.links.dependencies(id).filter(|link| link.feeds(path)).map(|link| link.dependency);
    let only = sources.next().filter(|&only| sources.all(|other| other == only))?;
    cx.resource(only).is_created().then_some(Charge::Resource(only))
}
