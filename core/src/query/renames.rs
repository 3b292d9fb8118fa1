//! Finds the objects that a plan deletes at one address and creates at another.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::moves::{Rename, Renames};
use super::{Context, Namesakes, keys};
use crate::catalog::sections::Unique;
use crate::plan::{Action, ResourceId, Value};
use crate::sorting::Sorting;

/// How the attributes end that usually say what an object belongs to.
const PARENT_ENDINGS: [&str; 6] = ["_id", "_name", "_arn", "type", "namespace", "location"];

impl Context<'_> {
    /// The deleted objects that come back under another address.
    pub fn renames(&self) -> &Renames {
        self.renames.get_or_init(|| find(self))
    }
}

fn find(cx: &Context<'_>) -> Renames {
    let mut renames = Renames::new();
    for ids in cx.managed_by_type() {
        let doing = |action| -> Vec<ResourceId> {
            let is_shifted =
                |id| cx.shifts().givers.contains(&id) || cx.shifts().takers.contains(&id);
            let is_free = |id| cx.resource(id).deposed.is_none() && !is_shifted(id);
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
    let successors: FxHashSet<_> = renames.values().map(|rename| rename.to).collect();
    renames.retain(|_, rename| !has_new_parent(cx, rename.to, &successors));
    renames
}

/// Whether an argument that cannot change in place points at something that is really new.
fn has_new_parent(cx: &Context<'_>, id: ResourceId, successors: &FxHashSet<ResourceId>) -> bool {
    let fixed = cx.types.of(id).forces_replacement();
    cx.links.dependencies(id).any(|link| {
        link.attribute().is_some_and(|name| cx.resource(id).after.get(name).has_unknown())
            && (fixed.is_empty() || fixed.iter().any(|path| link.feeds(path)))
            && cx.resource(link.dependency).is_created()
            && !successors.contains(&link.dependency)
    })
}

/// Every path at which a new object's value is known. A block that has unknown fields counts
/// with the others.
fn known_attributes(cx: &Context<'_>, id: ResourceId) -> Vec<String> {
    let values = &cx.resource(id).after;
    let mut known = Vec::new();
    let mut todo: Vec<_> = values.members().map(|(name, value)| (name.to_owned(), value)).collect();
    while let Some((path, value)) = todo.pop() {
        if value.has_unknown() {
            let fields = value.select("").into_iter().take(1).flat_map(Value::members);
            todo.extend(fields.map(|(name, field)| (format!("{path}.{name}"), field)));
        } else if !value.is_blank() && *value != Value::Sensitive {
            known.push((path, value));
        }
    }
    // Flags alone, which are mostly defaults, identify nothing.
    if known.iter().all(|(_, value)| value.as_bool().is_some()) {
        return Vec::new();
    }
    // Having no labels sets an object apart from one that has some.
    let tags = cx.types.of(id).provider.tags.iter();
    let unlabelled = tags.filter(|path| values.select(path).iter().all(|it| it.is_blank()));
    known.into_iter().map(|(path, _)| path).chain(unlabelled.cloned()).collect()
}

/// The paths that say which object a new one is: its unique key, or else its name and parents.
fn naming_attributes(cx: &Context<'_>, id: ResourceId) -> Vec<String> {
    let values = &cx.resource(id).after;
    let is_shown = |path: &&str| keys::is_shown(values, path);
    let (key, rest): (Vec<_>, Vec<_>) = if let Some(entry) = cx.fixed_key(id) {
        let Unique { key, scope, overlap, .. } = &entry.detail;
        let rest =
            keys::expand(scope, values).into_iter().chain(overlap.iter().map(String::as_str));
        (key.iter().map(String::as_str).collect(), rest.collect())
    } else if let Some(name) = keys::NAMES.into_iter().find(is_shown) {
        let fixed = cx.types.of(id).forces_replacement().iter().map(String::as_str);
        let names = values.members().map(|(name, _)| name);
        let parents = names.filter(|name| PARENT_ENDINGS.iter().any(|end| name.ends_with(end)));
        (vec![name], fixed.chain(parents).chain(["metadata.namespace"]).collect())
    } else {
        return Vec::new();
    };
    let is_known = |path: &&str| is_shown(path) && keys::digest(values, [*path]).is_some();
    key.into_iter().chain(rest.into_iter().filter(is_known)).map(str::to_owned).collect()
}

/// Groups of deleted and created objects that agree on the attributes that `shape` picks.
fn alike(
    cx: &Context<'_>,
    deleted: &[ResourceId],
    created: &[ResourceId],
    shape: fn(&Context<'_>, ResourceId) -> Vec<String>,
) -> Vec<(Vec<ResourceId>, Vec<ResourceId>)> {
    let mut by_shape: BTreeMap<Vec<String>, Vec<ResourceId>> = BTreeMap::new();
    for &id in created {
        by_shape.entry(shape(cx, id)).or_default().push(id);
    }
    by_shape.remove(&Vec::new());
    let by_attribute = by_attribute(cx, if by_shape.is_empty() { &[] } else { deleted });
    let mut found = Vec::new();
    for (paths, created) in by_shape {
        let digest = |values| keys::digest(values, paths.iter().map(String::as_str));
        let mut groups: FxHashMap<u64, (Vec<_>, Vec<_>)> = FxHashMap::default();
        for (id, digest) in
            created.iter().filter_map(|&id| Some((id, digest(&cx.resource(id).after)?)))
        {
            groups.entry(digest).or_default().1.push(id);
        }
        for id in candidates(cx, &by_attribute, &paths, &created)
            .unwrap_or_else(|| cx.effort.meter(created[0], deleted.iter().copied()).collect())
        {
            if let Some(group) = digest(&cx.resource(id).before).and_then(|d| groups.get_mut(&d)) {
                group.0.push(id);
            }
        }
        found.extend(groups.into_values().filter(|(old, _)| !old.is_empty()));
    }
    found.order();
    found
}

/// Deleted objects by the digest of each top-level attribute.
type ByAttribute = FxHashMap<u64, Vec<ResourceId>>;

fn by_attribute(cx: &Context<'_>, deleted: &[ResourceId]) -> ByAttribute {
    let mut index = ByAttribute::default();
    for &id in deleted {
        let values = &cx.resource(id).before;
        for digest in values.members().filter_map(|(name, _)| attribute_digest(values, name)) {
            index.entry(digest).or_default().push(id);
        }
    }
    index
}

/// `None` for a nested path, and for an attribute with nothing in it.
fn attribute_digest(values: &Value, name: &str) -> Option<u64> {
    let digest = keys::digest(values, [name]).filter(|_| !name.contains('.'));
    digest.filter(|_| digest != keys::digest(values, []))
}

/// The deleted objects that have the rarest attribute of some new one, so that a type's many ways
/// of being written do not each cost a pass over all of them. `None` if one has no such attribute.
fn candidates(
    cx: &Context<'_>,
    index: &ByAttribute,
    paths: &[String],
    created: &[ResourceId],
) -> Option<Vec<ResourceId>> {
    let holders = |digest: &u64| index.get(digest).map_or(&[][..], Vec::as_slice);
    let rarest = created.iter().map(|&id| {
        let digests =
            paths.iter().filter_map(|path| attribute_digest(&cx.resource(id).after, path));
        digests.min_by_key(|digest| holders(digest).len())
    });
    let rarest: FxHashSet<_> = rarest.collect::<Option<_>>()?;
    let mut ids =
        Vec::from_iter(cx.effort.meter(created[0], rarest.iter().flat_map(holders).copied()));
    ids.sort_unstable();
    ids.dedup();
    Some(ids)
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
    let mut free = Namesakes::default();
    new.iter().filter(|id| !taken.contains(*id)).for_each(|&id| free.push(id));
    let pairs = old.iter().filter_map(|&from| match partners.get(&from) {
        Some(&to) => Some((from, to, true)),
        None => cx.near(from, &free).next().map(|to| (from, to, false)),
    });
    pairs.collect()
}
