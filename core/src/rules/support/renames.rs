//! Finds the objects that a plan deletes at one address and creates at another.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, keys};
use crate::catalog::sections::Unique;
use crate::catalog::{Entry, Truth};
use crate::plan::{Action, ResourceId, Value};
use crate::report::{Op, Severity};

/// Attributes that name an object of a type for which the catalog gives no key.
const NAMES: [&str; 2] = ["name", "tags.Name"];
/// Each way of writing a type's new objects costs one pass over its deleted ones.
const MAX_SHAPES: usize = 32;
/// More objects than this with one signature are not searched for a common place.
const MAX_ALIKE: usize = 64;

/// A deleted object that comes back under another address.
#[derive(Debug, Clone)]
pub struct Rename {
    /// The new object, or the first of several that match.
    pub to: ResourceId,
    /// Whether it is the only match.
    pub is_clear: bool,
    /// Whether all the values agree, not just the name.
    pub is_identical: bool,
}

/// Renames by the deleted object.
pub type Renames = BTreeMap<ResourceId, Rename>;

pub fn find(cx: &Context<'_>) -> Renames {
    let mut renames = Renames::new();
    for ids in cx.managed_by_type() {
        let doing = |action| -> Vec<ResourceId> {
            let is_free = |id| cx.resource(id).deposed.is_none() && !cx.is_shifted(id);
            ids.iter()
                .copied()
                .filter(|&id| cx.resource(id).action == action && is_free(id))
                .collect()
        };
        let (mut deleted, mut created) = (doing(Action::Delete), doing(Action::Create));
        for is_identical in [true, false] {
            if deleted.is_empty() {
                break;
            }
            let shape = if is_identical { known_attributes } else { naming_attributes };
            let mut taken = FxHashSet::default();
            for (old, new) in alike(cx, &deleted, &created, shape) {
                for (from, to, is_clear) in pair_up(cx, &old, &new) {
                    renames.entry(from).or_insert(Rename { to, is_clear, is_identical });
                    taken.insert(to);
                }
            }
            deleted.retain(|id| !renames.contains_key(id));
            created.retain(|id| !taken.contains(id));
        }
    }
    // What an object's unknown arguments point at must be the same thing too.
    let successors: FxHashSet<_> = renames.values().map(|rename| rename.to).collect();
    renames.retain(|_, rename| {
        let mut sources = cx.unknown_sources(rename.to).into_iter();
        sources.all(|source| !cx.resource(source).is_created() || successors.contains(&source))
    });
    renames
}

fn known_attributes<'a>(cx: &Context<'a>, id: ResourceId) -> Vec<&'a str> {
    let known = cx.resource(id).after.members().filter(|(_, value)| {
        !value.is_blank() && !value.has_unknown() && **value != Value::Sensitive(None)
    });
    let known: Vec<_> = known.collect();
    // Flags alone, which are mostly defaults, identify nothing.
    if known.iter().all(|(_, value)| value.as_bool().is_some()) {
        return Vec::new();
    }
    known.into_iter().map(|(name, _)| name).collect()
}

fn naming_attributes<'a>(cx: &Context<'a>, id: ResourceId) -> Vec<&'a str> {
    let values = &cx.resource(id).after;
    let is_shown = |path: &&str| keys::is_shown(values, path);
    let unique = cx.unique(id).iter().map(|entry| &entry.detail);
    if let Some(unique) =
        unique.into_iter().find(|u| u.key.iter().all(|key| is_shown(&key.as_str())))
    {
        let rest = keys::expand(&unique.scope, values).into_iter();
        let rest = rest.chain(unique.overlap.iter().map(String::as_str)).filter(is_shown);
        return unique.key.iter().map(String::as_str).chain(rest).collect();
    }
    let Some(name) = NAMES.into_iter().find(is_shown) else {
        return Vec::new();
    };
    // Without a catalog key, only what could change in place may differ.
    let fixed =
        cx.catalog.forces_replacement(cx.resource(id).type_name()).iter().map(String::as_str);
    let parents = values.members().map(|(name, _)| name).filter(|name| {
        ["_id", "_name", "_arn", "type", "namespace", "location"]
            .iter()
            .any(|end| name.ends_with(end))
    });
    [name].into_iter().chain(fixed.chain(parents).filter(is_shown)).collect()
}

/// Groups of deleted and created objects that agree on the attributes that `shape` picks.
fn alike<'a>(
    cx: &Context<'a>,
    deleted: &[ResourceId],
    created: &[ResourceId],
    shape: fn(&Context<'a>, ResourceId) -> Vec<&'a str>,
) -> Vec<(Vec<ResourceId>, Vec<ResourceId>)> {
    let mut by_shape: BTreeMap<Vec<&str>, Vec<ResourceId>> = BTreeMap::new();
    for &id in created {
        by_shape.entry(shape(cx, id)).or_default().push(id);
    }
    by_shape.remove(&Vec::new());
    let mut found = Vec::new();
    for (paths, created) in by_shape.into_iter().take(MAX_SHAPES) {
        let digest = |values| keys::digest(values, paths.iter().copied());
        let mut groups: FxHashMap<u64, (Vec<_>, Vec<_>)> = FxHashMap::default();
        for (id, digest) in
            created.iter().filter_map(|&id| Some((id, digest(&cx.resource(id).after)?)))
        {
            groups.entry(digest).or_default().1.push(id);
        }
        for &id in deleted {
            if let Some(group) = digest(&cx.resource(id).before).and_then(|d| groups.get_mut(&d)) {
                group.0.push(id);
            }
        }
        found.extend(groups.into_values().filter(|(old, _)| !old.is_empty()));
    }
    found.sort();
    found
}

/// Each (from, to, whether that is clear). Among objects that look alike, a shared local address
/// or instance key settles which is which.
fn pair_up(
    cx: &Context<'_>,
    old: &[ResourceId],
    new: &[ResourceId],
) -> Vec<(ResourceId, ResourceId, bool)> {
    let local = |id| cx.resource(id).address.local();
    let keys = |id| {
        let address = &cx.resource(id).address;
        let keys = address.module.iter().map(|step| &step.key).chain([&address.key]).flatten();
        keys.map(ToString::to_string).collect::<String>()
    };
    let hints: [&dyn Fn(ResourceId) -> String; 3] = [&|_| String::new(), &local, &keys];
    let mut partners = FxHashMap::default();
    let mut taken = FxHashSet::default();
    for hint in hints {
        let mut groups: BTreeMap<String, (Vec<_>, Vec<_>)> = BTreeMap::new();
        for &id in old.iter().filter(|id| !partners.contains_key(*id)) {
            groups.entry(hint(id)).or_default().0.push(id);
        }
        for &id in new.iter().filter(|id| !taken.contains(*id)) {
            groups.entry(hint(id)).or_default().1.push(id);
        }
        for (from, to) in groups.into_values() {
            if let ([from], [to]) = (from.as_slice(), to.as_slice())
                && cx.may_share_place(*from, *to)
            {
                partners.insert(*from, *to);
                taken.insert(*to);
            }
        }
    }
    let free: Vec<_> = new.iter().filter(|id| !taken.contains(*id)).take(MAX_ALIKE).collect();
    let pairs = old.iter().filter_map(|&from| match partners.get(&from) {
        Some(&to) => Some((from, to, true)),
        None => {
            free.iter().find(|&&&to| cx.may_share_place(from, to)).map(|&&to| (from, to, false))
        }
    });
    pairs.collect()
}

impl Context<'_> {
    /// How bad it is to destroy an object and make it again for no reason.
    pub fn severity_of_rebuilding(&self, id: ResourceId) -> Severity {
        let is_guarded = self.entries_of(id, |facts| &facts.guard).any(|guard| {
            guard.ceiling() > Severity::Note && guard.holds(&self.subject(id)) == Truth::True
        });
        let is_at_risk = self.is_deleted(id) && (is_guarded || self.holds_data(id));
        if is_at_risk || self.fixed_key(id).is_some() { Severity::Error } else { Severity::Warning }
    }

    /// What comes of it when `new` takes over the key of `old`.
    pub fn cost_of_rebuilding(&self, old: ResourceId, new: ResourceId) -> Option<String> {
        let is_ordered = self.precedes((old, Op::Delete), (new, Op::Create));
        let entry = self.fixed_key(new).filter(|_| !is_ordered)?;
        Some(match entry.errors.first() {
            _ if entry.detail.overwrites => {
                "no error, but if the create comes first, the delete removes the new object".into()
            }
            error => format!(
                "{}, unless the old one happens to go first",
                error?.replace(" ... ", " … ")
            ),
        })
    }

    /// A unique key that the configuration spells out for the object.
    fn fixed_key(&self, id: ResourceId) -> Option<&Entry<Unique>> {
        let id = self.renames().get(&id).map_or(id, |rename| rename.to);
        let is_fixed = |path: &String| keys::is_shown(self.resource(id).planned(), path);
        self.unique(id).iter().find(|entry| entry.detail.key.iter().all(is_fixed))
    }
}
