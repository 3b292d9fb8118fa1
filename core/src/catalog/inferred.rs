//! Entries that nobody wrote: what a type's generated row and its objects show by themselves.
//! They give warnings at most, and a written entry takes their place.

use rustc_hash::FxHashMap;

use super::sections::{Guard, GuardKind, Unique};
use super::{Entry, ResourceType, TypeFacts};
use crate::condition::Condition;
use crate::plan::{Resource, Value, is_identifier};
use crate::terms::Severity;

/// Parts of an identity that say where an object lives. The provider may fill them in.
const PLACES: [&str; 7] =
    ["location", "metadata.namespace", "namespace", "project", "region", "zone", "qualifier"];
/// How the attributes end that may say what an object belongs to.
const OWNERS: [&str; 7] = ["_arn", "_id", "_name", "backend", "bucket", "cluster", "database"];
/// What the names of flags that refuse a delete contain.
const PROTECTIONS: [&str; 7] = [
    "delete_protect",
    "deletion_protect",
    "destroy_protect",
    "termination_protect",
    "prevent_delet",
    "prevent_destroy",
    "protect_from_delet",
];
/// How the words end that switch such a flag on, where it is no boolean.
const ON: [&str; 3] = ["ACTIVE", "ENABLED", "PROTECTED"];

/// What to add to the facts of a type, given its objects in the plan.
pub fn facts(of_type: &ResourceType<'_>, objects: &[&Resource]) -> Option<TypeFacts> {
    let destroyed = objects.iter().copied().filter(|it| it.is_destroyed());
    let guard = guards(of_type, destroyed);
    let lacks_key =
        of_type.facts().all(|it| it.unique.is_empty() && it.identity != Some(Vec::new()));
    let may_clash =
        lacks_key && !of_type.provider.generates && objects.iter().any(|it| it.is_created());
    let key = may_clash.then(|| by_identity(of_type).or_else(|| by_id(of_type, objects))).flatten();
    let unique = Vec::from_iter(key.map(|key| Entry::bare(key, Severity::Warning)));
    (!guard.is_empty() || !unique.is_empty()).then(|| TypeFacts {
        guard,
        unique,
        ..TypeFacts::default()
    })
}

fn guards<'r>(
    of_type: &ResourceType<'_>,
    destroyed: impl Iterator<Item = &'r Resource>,
) -> Vec<Entry<Guard>> {
    let listed = of_type.protection();
    let is_settled = of_type.facts().any(|facts| facts.protection.is_some());
    let written = of_type.facts().flat_map(|facts| &facts.guard).filter_map(|it| it.when.as_ref());
    let described: Vec<_> = written.flat_map(Condition::paths).map(|(_, path)| path).collect();
    let mut flags: Vec<(&str, String)> = Vec::new();
    let mut suggests_protection = FxHashMap::<&str, bool>::default();
    for Resource { before, .. } in destroyed {
        let is_flag = |(name, value): &(&'r str, &Value)| {
            !is_settled
                && !value.is_blank()
                && *suggests_protection.entry(*name).or_insert_with(|| {
                    PROTECTIONS.iter().any(|it| name.contains(it)) && is_identifier(name)
                })
        };
        let named = before.members().filter(is_flag).map(|(name, _)| name);
        for path in listed.iter().copied().chain(named).filter(|it| !described.contains(it)) {
            let is_new = flags.iter().all(|(known, _)| *known != path);
            let on = before.select(path).into_iter().find_map(switched_on).filter(|_| is_new);
            flags.extend(on.map(|on| (path, on)));
        }
    }
    let entries = flags.into_iter().filter_map(|(path, on)| {
        let set = (on == "true" && !path.contains('.')).then(|| (path.into(), "false".into()));
        Some(Entry {
            when: Some(Condition::try_from(format!("old.{path} == {on}")).ok()?),
            set: set.into_iter().collect(),
            advice: Some(format!("switch {path} off in an apply of its own first")),
            confirmed: false,
            ..Entry::bare(Guard { kind: GuardKind::Protection }, Severity::Warning)
        })
    });
    entries.collect()
}

/// The value, as a condition writes it, if it switches a flag on.
fn switched_on(value: &Value) -> Option<String> {
    if value.as_bool() == Some(true) {
        return Some("true".into());
    }
    let word = value.shown_text().filter(|word| is_identifier(word))?;
    let last = word.rsplit('_').next()?;
    ON.iter().any(|on| on.eq_ignore_ascii_case(last)).then(|| format!("'{word}'"))
}

fn unique<'p>(key: Vec<&'p str>, scope: impl IntoIterator<Item = &'p str>) -> Unique {
    let scope = scope.into_iter().filter(|path| !key.contains(path)).map(str::to_owned).collect();
    let key = key.into_iter().map(str::to_owned).collect();
    Unique { key, scope, is_inferred: true, ..Unique::default() }
}

/// An identity that the service makes up never clashes, but may be built from a name.
fn by_identity(of_type: &ResourceType<'_>) -> Option<Unique> {
    let (scope, key): (Vec<_>, Vec<_>) =
        of_type.identity().into_iter().partition(|it| PLACES.contains(it));
    let is_chosen = !key.is_empty() && !key.iter().any(|path| matches!(*path, "id" | "arn"));
    is_chosen.then(|| unique(key, scope))
}

/// An id that ends in an argument's value is made of the arguments, so equal ones make it again.
fn by_id(of_type: &ResourceType<'_>, objects: &[&Resource]) -> Option<Unique> {
    let values = &objects.iter().find(|it| !it.before.is_blank())?.before;
    let arguments = || {
        let members =
            values.members().filter(|(name, _)| !matches!(*name, "id" | "arn" | "self_link"));
        members
            .filter_map(|(name, value)| Some((name, value.content().filter(|it| !it.is_empty())?)))
    };
    let ends_in = |id: &str, last: &str| {
        id.strip_suffix(last)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with([':', '/', '|', ',', '.']))
    };
    let mut ids = ["arn", "id"].into_iter().filter_map(|name| values.get(name).content());
    ids.find_map(|id| {
        let last = arguments().filter(|(_, value)| id.relates_to(*value, ends_in));
        let (key, last) = last.min_by_key(|(name, _)| *name != "name")?;
        let parts =
            arguments().filter(|(_, value)| id.relates_to(*value, |id, part| id.contains(part)));
        // An id that is the bare name leaves open what the name is unique in.
        let is_owner = |name: &&str| id == last && OWNERS.iter().any(|end| name.ends_with(end));
        let owners = values.members().map(|(name, _)| name).filter(is_owner);
        let parents = of_type.parents().into_iter().map(|(path, _)| path);
        Some(unique(
            vec![key],
            parts.map(|(name, _)| name).chain(owners).chain(parents).chain(PLACES),
        ))
    })
}
