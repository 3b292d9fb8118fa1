//! Finds the `count` lists whose items have moved to other indexes.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use crate::plan::{Action, Address, Key, ResourceId, Value};

/// The instances of one counted block, or of one block in a counted module.
#[derive(Debug, Clone)]
pub struct Shift<'a> {
    /// The instances, by index.
    pub members: Vec<ResourceId>,
    /// The position of the counted module call in the address; `None` if the block is counted.
    pub module: Option<usize>,
    /// The attribute that identifies an item.
    pub attribute: &'a str,
    /// Each (instance that has an item now, instance that gets it).
    pub moves: Vec<(ResourceId, ResourceId)>,
}

pub fn find<'a>(cx: &Context<'a>) -> Vec<Shift<'a>> {
    let mut shifts = Vec::new();
    for ids in cx.managed_by_type() {
        if !ids.iter().any(|&id| is_rewritten(cx, id)) {
            continue;
        }
        let mut lists: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &id in ids.iter().filter(|&&id| cx.resource(id).deposed.is_none()) {
            if let Some((list, module, index)) = list_of(&cx.resource(id).address) {
                lists.entry((list, module)).or_default().push((index, id));
            }
        }
        for ((_, module), mut members) in lists {
            members.sort_unstable();
            shifts.extend(shift_in(cx, members.into_iter().map(|(_, id)| id).collect(), module));
        }
    }
    shifts
}

fn is_rewritten(cx: &Context<'_>, id: ResourceId) -> bool {
    matches!(cx.resource(id).action, Action::Update | Action::Replace)
}

/// The address without its varying index, where that index was, and its value. A block inside a
/// counted module varies with the module unless it has several instances of its own.
fn list_of(address: &Address) -> Option<(Address, Option<usize>, u64)> {
    let mut list = address.clone();
    let counted = list.module.iter().rposition(|step| matches!(step.key, Some(Key::Index(_))));
    let (module, key) = match (&address.key, counted) {
        (Some(Key::Index(_)), _) => (None, list.key.take()),
        (_, Some(at)) => (Some(at), list.module[at].key.take()),
        _ => return None,
    };
    match key? {
        Key::Index(index) => Some((list, module, index)),
        Key::Name(_) => None,
    }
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
    let keys = cx.unique(first).iter().flat_map(|entry| &entry.detail.key).map(String::as_str);
    let others = resource.after.members().map(|(name, _)| name);
    // Other values also trade places by coincidence, so they need a second sign.
    let others = others.filter(|name| is_resized || cx.is_forced_by(first, name));
    let mut others: Vec<_> = others.collect();
    others.sort_by_key(|name| (!name.contains("name"), !cx.is_forced_by(first, name)));
    keys.chain(["name", "tags.Name"]).chain(others).find_map(|attribute| {
        let moves = moves_of(cx, &members, attribute)?;
        Some(Shift { members: members.clone(), module, attribute, moves })
    })
}

/// The items that change index, if the attribute tells the items apart.
fn moves_of(
    cx: &Context<'_>,
    members: &[ResourceId],
    attribute: &str,
) -> Option<Vec<(ResourceId, ResourceId)>> {
    let item = |values: &Value| {
        let is_item =
            super::keys::is_shown(values, attribute) && values.get(attribute).as_bool().is_none();
        is_item.then(|| super::keys::digest(values, [attribute]))?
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
