//! Finds the `count` lists whose items have moved to other indexes.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::moves::{Shift, Shifts};
use super::{Context, keys};
use crate::plan::{Action, Address, Key, ResourceId, Value};
use crate::sorting::Sorting;

impl<'a> Context<'a> {
    /// The `count` lists whose items change places.
    pub fn shifts(&self) -> &Shifts<'a> {
        self.shifts.get_or_init(|| find(self))
    }
}

fn find<'a>(cx: &Context<'a>) -> Shifts<'a> {
    let mut shifts = Shifts::default();
    for ids in cx.managed_by_type().filter(|ids| ids.iter().any(|&id| is_rewritten(cx, id))) {
        let mut lists: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &id in ids.iter().filter(|&&id| cx.resource(id).deposed.is_none()) {
            for (list, module, index) in lists_of(&cx.resource(id).address) {
                lists.entry((module, list)).or_default().push((index, id));
            }
        }
        for ((module, _), mut members) in lists {
            members.sort_unstable();
            shifts.lists.extend(shift_in(
                cx,
                members.into_iter().map(|(_, id)| id).collect(),
                module,
            ));
        }
    }
    (shifts.givers, shifts.takers) =
        shifts.lists.iter().flat_map(|shift| &shift.moves).copied().unzip();
    shifts
}

fn is_rewritten(cx: &Context<'_>, id: ResourceId) -> bool {
    matches!(cx.resource(id).action, Action::Update | Action::Replace)
}

/// For each index in an address: the address without it, its module's position, and its value.
fn lists_of(address: &Address) -> impl Iterator<Item = (Address, Option<usize>, u64)> {
    let in_modules = address.module.iter().enumerate().map(|(at, step)| (Some(at), &step.key));
    [(None, &address.key)].into_iter().chain(in_modules).filter_map(|(module, key)| {
        let Some(Key::Index(index)) = key else { return None };
        let mut list = address.clone();
        *module.map_or(&mut list.key, |at| &mut list.module[at].key) = None;
        Some((list, module, *index))
    })
}

fn name_of(address: &Address, module: Option<usize>) -> String {
    let Some(at) = module else { return address.block() };
    let calls = address.module[..=at].iter().map(|step| format!("module.{}", step.name));
    calls.collect::<Vec<_>>().join(".")
}

fn shift_in<'a>(
    cx: &Context<'a>,
    members: Vec<ResourceId>,
    module: Option<usize>,
) -> Option<Shift<'a>> {
    let first = members.iter().copied().find(|&id| is_rewritten(cx, id))?;
    let resource = cx.resource(first);
    let is_resized = (members.iter())
        .any(|&id| matches!(cx.resource(id).action, Action::Create | Action::Delete));
    let written = cx.unique(first).iter().filter(|entry| !entry.detail.is_inferred);
    let unique = written.flat_map(|entry| &entry.detail.key).map(String::as_str);
    let others = resource.after.members().map(|(name, _)| name);
    // Other values also trade places by coincidence, so they need a second sign.
    let others = others.filter(|name| is_resized || cx.is_forced_by(first, name));
    let mut others: Vec<_> = others.collect();
    others.order_by_key(|name| (!name.contains("name"), !cx.is_forced_by(first, name)));
    unique.chain(keys::NAMES).chain(others).find_map(|attribute| {
        let moves = moves_of(cx, &members, attribute)?;
        Some(Shift {
            name: name_of(&resource.address, module),
            members: members.clone(),
            module,
            attribute,
            moves,
        })
    })
}

/// The items that change index, if the attribute tells the items apart.
fn moves_of(
    cx: &Context<'_>,
    members: &[ResourceId],
    attribute: &str,
) -> Option<Vec<(ResourceId, ResourceId)>> {
    let item = |values: &Value| {
        // Numbers are mostly worked out from the index, and flags identify nothing.
        let is_plain = matches!(values.get(attribute), Value::Number(_))
            || values.get(attribute).as_bool().is_some();
        (keys::is_shown(values, attribute) && !is_plain)
            .then(|| keys::digest(values, [attribute]))?
    };
    let mut owners = FxHashMap::default();
    for (id, old) in members.iter().filter_map(|&id| Some((id, item(&cx.resource(id).before)?))) {
        if owners.insert(old, id).is_some() {
            return None;
        }
    }
    let mut seen = FxHashSet::default();
    let mut moves = Vec::new();
    for (id, new) in members.iter().filter_map(|&id| Some((id, item(cx.resource(id).planned())?))) {
        if !seen.insert(new) {
            return None;
        }
        moves.extend(owners.get(&new).filter(|&&from| from != id).map(|&from| (from, id)));
    }
    (!moves.is_empty()).then_some(moves)
}
