//! A new resource may share its charge with an unchanged one that plan text does not show.

use rustc_hash::FxHashSet;

use crate::catalog::Entry;
use crate::catalog::sections::Exclusive;
use crate::finding::Hazard;
use crate::plan::{Action, Fingerprint, ResourceId};
use crate::query::{Context, keys};
use crate::remedy::Remedy;
use crate::terms::{InputForm, Op};
use crate::wording::list;

/// `found` are the conflicts that the plan does show.
pub fn conflicts(cx: &Context<'_>, found: &[Hazard]) -> Vec<Hazard> {
    if cx.plan.input != InputForm::Text {
        return Vec::new();
    }
    let known = found.iter().flat_map(|it| it.related.iter().copied().chain(it.about.resource()));
    let (known, new_names): (FxHashSet<_>, _) = (known.collect(), new_names(cx));
    let mut hazards = Vec::new();
    for ids in cx.managed_by_type() {
        let is_added =
            |id: &ResourceId| cx.resource(*id).action == Action::Create && !known.contains(id);
        let added = ids.iter().copied().filter(is_added);
        let added = Vec::from_iter(added.filter(|&id| !is_part_of_new(cx, id, &new_names)));
        let Some(&sample) = added.first() else { continue };
        for (entry, types) in unseen_rivals(cx, sample) {
            hazards.extend(added.iter().filter_map(|&id| possible(cx, id, entry, &types)));
        }
    }
    Hazard::worst_of_each(hazards)
}

/// Each entry that concerns the resource, with the types that it could meet out of sight.
fn unseen_rivals<'a>(
    cx: &Context<'a>,
    id: ResourceId,
) -> Vec<(&'a Entry<Exclusive>, Vec<&'a str>)> {
    let own_type = cx.type_of(id);
    let own = cx.entries_of(id, |facts| &facts.exclusive).map(|entry| {
        (entry, Vec::from_iter(entry.detail.rivals.iter().map(String::as_str).chain([own_type])))
    });
    let theirs = cx.catalog.exclusive_of(own_type).map(|(name, entry)| (entry, vec![name]));
    let mut rivals = Vec::from_iter(own.chain(theirs));
    if !cx.omits_unchanged() {
        // Text lists the unchanged ones by id, which gives the key only of what takes sole charge.
        for (entry, types) in &mut rivals {
            let is_listed =
                |name| cx.managed_of(name).any(|it| cx.resource(it).action == Action::NoOp);
            types
                .retain(|&name| entry.detail.rivals.iter().any(|it| it == name) && is_listed(name));
        }
    }
    rivals.retain(|(_, types)| !types.is_empty());
    rivals
}

/// The last word of its type.
fn kind_of<'a>(cx: &Context<'a>, id: ResourceId) -> &'a str {
    cx.type_of(id).rsplit('_').next().unwrap_or_default()
}

/// The kind of each created object, with each of its names and with none.
type NewNames<'a> = FxHashSet<(&'a str, Option<Fingerprint>)>;

fn new_names<'a>(cx: &Context<'a>) -> NewNames<'a> {
    let created = (0..cx.plan.resources.len()).filter(|&id| cx.resource(id).is_created());
    let names = created.flat_map(|id| {
        let kind = kind_of(cx, id);
        let names = ["name", kind].map(|path| cx.resource(id).after.get(path).fingerprint());
        names.into_iter().chain([None]).map(move |name| (kind, name))
    });
    names.collect()
}

/// Whether an attribute such as `role` or `bucket` points at an object that is created with it.
fn is_part_of_new(cx: &Context<'_>, id: ResourceId, names: &NewNames<'_>) -> bool {
    let mut set = cx
        .resource(id)
        .after
        .members()
        .filter(|(name, value)| *name != kind_of(cx, id) && !value.is_blank());
    set.any(|(attribute, value)| names.contains(&(attribute, value.fingerprint())))
}

fn possible(
    cx: &Context<'_>,
    id: ResourceId,
    entry: &Entry<Exclusive>,
    types: &[&str],
) -> Option<Hazard> {
    let values = cx.resource(id).planned();
    keys::identity(values, &entry.detail.key, &[])?;
    let (key, types) = (keys::describe(values, &entry.detail.key), list(types));
    let hazard = Hazard {
        message: format!("{} may conflict with a resource that does not change", cx.address(id)),
        why: format!("only one resource can have charge of {key}"),
        expect: entry.effect.clone(),
        remedy: Some(Remedy::words("keep one of the two").unless_advised(entry.advice.as_ref())),
        ..cx.hazard(id, Op::Create, entry)?
    };
    let check = format!("whether any unchanged {types} has it too, which this input does not show");
    Some(hazard.hidden(cx, check).without_a_sign())
}
