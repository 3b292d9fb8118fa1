//! Spells that have a cause in common are one incident, led by the object where it starts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use super::advice::Adviser;
use super::spell::{Deserted, Kind, Spell, Spells};
use super::users::serving_users;
use crate::finding::{Downtime, Group, Hazard};
use crate::plan::ResourceId;
use crate::query::Context;
use crate::sorting::Sorting;
use crate::wording::verb;

pub fn hazards(cx: &Context<'_>, spells: Spells) -> Vec<Hazard> {
    if spells.is_empty() {
        return Vec::new();
    }
    let (causes, adviser) = (by_cause(cx, &spells), Adviser::new(cx));
    let mut incidents = BTreeMap::<_, Vec<_>>::new();
    for (id, spell) in spells {
        let cause = (causes.find(cx.index.block_of(id)), spell.hazard.severity);
        incidents.entry(cause).or_default().push((id, spell));
    }
    let mut hazards = Vec::new();
    for (cause, mut spells) in incidents {
        spells.order_by_key(|(id, it)| (Reverse(it.hazard.gravity()), cx.order.write_step(*id)));
        let ids = Vec::from_iter(spells.iter().map(|(id, _)| *id));
        let mut whole = Some(whole_downtime(cx, &spells));
        let mut remedy = Some(adviser.for_all(&spells));
        for (id, spell) in spells {
            let time = whole.take().unwrap_or_else(|| spell.time.clone());
            let remedy = remedy.take().unwrap_or_else(|| adviser.for_one(id, &spell));
            let hazard = Hazard {
                message: message(cx, id, &spell, &time),
                expect: expect(cx, &time, spell.hazard.expect.as_deref(), id == ids[0]),
                remedy: Some(remedy),
                related: time.dependents.clone(),
                downtime: Some(time),
                group: Group::Cause(format!("{cause:?}")),
                ..spell.hazard
            };
            hazards.push(hazard);
        }
    }
    hazards
}

/// Joins blocks through their root causes, their groups, and a move that takes them all.
fn by_cause(cx: &Context<'_>, spells: &Spells) -> UnionFind<usize> {
    let mut blocks = UnionFind::new(cx.index.blocks.len());
    let is_succeeded = |id| spells.get(&id).is_some_and(|it| matches!(it.kind, Kind::Succeeded(_)));
    for (&id, spell) in spells {
        let needs = cx.links.dependencies(id).map(|link| link.dependency);
        let moved = needs.filter(|&other| is_succeeded(id) && is_succeeded(other));
        let fellows = spell.group.iter().map(|group| group.first);
        for other in cx.root_causes(id).chain(moved).chain(fellows) {
            blocks.union(cx.index.block_of(id), cx.index.block_of(other));
        }
    }
    blocks
}

/// From the first going to the last return. The first spell says whether there is a return.
fn whole_downtime(cx: &Context<'_>, spells: &[(ResourceId, Spell)]) -> Downtime {
    let times = || spells.iter().map(|(_, spell)| &spell.time);
    let mut seen: FxHashSet<_> = spells.iter().map(|(id, _)| *id).collect();
    let named = times().flat_map(|time| time.dependents.iter().copied());
    let dependents = named.chain(spells.iter().flat_map(|(id, _)| serving_users(cx, *id)));
    let first = &spells[0].1.time;
    Downtime {
        from: times().map(|time| time.from).fold(first.from, usize::min),
        until: first.until.and(times().filter_map(|time| time.until).max()),
        dependents: dependents.filter(|&id| seen.insert(id)).collect(),
    }
}

fn message(cx: &Context<'_>, id: ResourceId, spell: &Spell, time: &Downtime) -> String {
    let (address, from) = (cx.address(id), cx.order.get(time.from).wave);
    let span = match time.until.map(|step| cx.order.get(step).wave) {
        Some(until) if until > from => format!("from step {from} to step {until}"),
        Some(_) => format!("at step {from}"),
        None => format!("from step {from} on"),
    };
    let all = |size| if size == 2 { "both".into() } else { format!("all {size}") };
    match (&spell.kind, &spell.group) {
        (Kind::Withdrawn, Some(Deserted { name, .. })) => format!("{name} has no members {span}"),
        (Kind::Restarted(changed), Some(Deserted { name, noun, size: size @ 2.., .. })) => {
            format!("changing {changed} interrupts {} {noun} of {name} at once", all(*size))
        }
        (_, Some(Deserted { name, noun, size: size @ 2.., .. })) => {
            format!("{} {noun} of {name} are down at once, {span}", all(*size))
        }
        (Kind::Restarted(changed), _) => format!("changing {changed} interrupts {address}"),
        (Kind::Succeeded(new), _) => {
            format!("{address} is down {span}: its delete does not wait for {}", cx.address(*new))
        }
        (Kind::Readdressed(what), _) if time.until.is_none() => {
            format!("{address} gets a new {what}, and nothing in the plan passes it on")
        }
        (Kind::Readdressed(what), _) => {
            format!("{address} gets a new {what}, and neither answers {span}")
        }
        (Kind::Replaced | Kind::Withdrawn, _) => {
            format!("{address} is down {span}: it is deleted before it is created again")
        }
    }
}

/// The steps by name unless they are one object's, who notices, and whatever the spell adds.
fn expect(cx: &Context<'_>, time: &Downtime, more: Option<&str>, is_whole: bool) -> Option<String> {
    let is_own = |until| cx.order.get(until).resource == cx.order.get(time.from).resource;
    let steps = time.until.filter(|&until| !is_own(until)).map(|until| {
        format!(
            "no service from \"{}\" until \"{}\"",
            cx.order.name(time.from),
            cx.order.name(until)
        )
    });
    let dependents = (is_whole && !time.dependents.is_empty()).then(|| {
        format!(
            "{} {} on it",
            cx.addresses(&time.dependents),
            verb("depend", time.dependents.len())
        )
    });
    let parts = Vec::from_iter(steps.into_iter().chain(dependents).chain(more.map(str::to_owned)));
    (!parts.is_empty()).then(|| parts.join("; "))
}
