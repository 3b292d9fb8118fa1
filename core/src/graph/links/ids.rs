//! Finds the resources whose ids another one's attributes hold.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::catalog::id_fingerprint;
use crate::plan::{Action, Fingerprint, Plan, Resource, ResourceId, Scalar, Value};

/// The attributes by which providers refer to an object.
const IDENTIFIERS: [&str; 3] = ["id", "arn", "self_link"];
/// A value that more resources than this go by identifies none of them, unless one is the parent
/// of the others.
const MOST_OWNERS: usize = 16;
/// Longer values are documents, and are not searched for an id.
const LONGEST_BUILT_NAME: usize = 255;

/// The resources that go by each value.
type Owners = FxHashMap<Fingerprint, SmallVec<[ResourceId; 2]>>;

/// An old value of one resource that identifies another.
#[derive(Clone, Copy)]
pub struct Held<'a> {
    pub attribute: &'a str,
    pub owner: ResourceId,
    /// Whether the match is evidence by itself: the value looks generated and has one true owner.
    pub is_telling: bool,
}

pub struct Ids<'a> {
    plan: &'a Plan,
    owners: Owners,
    /// For input without a configuration: old values that a replacement will compute anew.
    recomputed: Owners,
}

impl<'a> Ids<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let mut ids = Self { plan, owners: FxHashMap::default(), recomputed: FxHashMap::default() };
        ids.owners.reserve(2 * plan.resources.len());
        for (id, resource) in plan.resources.iter().enumerate() {
            for name in IDENTIFIERS {
                add(&mut ids.owners, resource.before.get(name), id);
            }
            if plan.config.is_none() && resource.action == Action::Replace {
                let is_effect = |name: &str| {
                    !is_forcing(resource, name) && *resource.after.get(name) == Value::Unknown
                };
                for (_, value) in resource.before.members().filter(|(name, _)| is_effect(name)) {
                    add(&mut ids.recomputed, value, id);
                }
            }
        }
        for owners in ids.owners.values_mut().filter(|owners| owners.len() > MOST_OWNERS) {
            let best = owners.iter().map(|&owner| rank(plan, owner)).min();
            owners.retain(|owner| Some(rank(plan, *owner)) == best);
        }
        ids
    }

    /// The other resources that this one's old values identify.
    pub fn held_by(&self, id: ResourceId) -> Vec<Held<'a>> {
        let resource = &self.plan.resources[id];
        let mut held = Vec::new();
        for (attribute, value) in resource
            .before
            .members()
            .filter(|(name, value)| may_hold_id(value) && !IDENTIFIERS.contains(name))
        {
            let earlier = held.len();
            value.for_each_leaf(&mut |leaf| {
                let owners = lookup(&self.owners, leaf);
                if owners.is_empty() {
                    return;
                }
                let rank = |owner: &ResourceId| rank(self.plan, *owner);
                let best = owners.iter().map(rank).min();
                let is_unique =
                    owners.iter().filter(|owner| Some(rank(owner)) == best).count() == 1;
                held.extend(owners.iter().filter(|owner| **owner != id).map(|owner| Held {
                    attribute,
                    owner: *owner,
                    is_telling: is_unique && Some(rank(owner)) == best && looks_generated(leaf),
                }));
            });
            if held.len() == earlier
                && !self.recomputed.is_empty()
                && is_forcing(resource, attribute)
                && resource.after.get(attribute).has_unknown()
            {
                held.extend(self.recomputed_source(id, value).map(|owner| Held {
                    attribute,
                    owner,
                    is_telling: true,
                }));
            }
        }
        held
    }

    /// The replaced resource that had this value and loses it. A name built from another's id, such
    /// as `app-${id}`, is matched by its start or its end.
    fn recomputed_source(&self, id: ResourceId, value: &Value) -> Option<ResourceId> {
        let name = value.content().filter(|name| name.is(|text| text.len() <= LONGEST_BUILT_NAME));
        self.sole_source(id, value).or_else(|| {
            let pieces = name?.parts(|text| {
                let joints = text.match_indices(['-', '_', '/', ':', '.']);
                joints.flat_map(|(at, _)| [&text[..at], &text[at + 1..]])
            });
            let pieces = pieces.map(|piece| Value::String(Scalar::joined([piece], "")));
            pieces.filter(looks_generated).find_map(|piece| self.sole_source(id, &piece))
        })
    }

    /// The one other resource, preferably in the same module, that recomputes exactly this value.
    fn sole_source(&self, id: ResourceId, value: &Value) -> Option<ResourceId> {
        let module = |id: &ResourceId| &self.plan.resources[*id].address.module;
        let mut sources = lookup(&self.recomputed, value).to_vec();
        sources.retain(|source| *source != id);
        if sources.len() > 1 {
            sources.retain(|source| module(source) == module(&id));
        }
        sources.first().copied().filter(|_| sources.len() == 1)
    }
}

/// Sub-resources often take their parent's id, and have a longer type name than it.
fn rank(plan: &Plan, owner: ResourceId) -> (bool, usize) {
    (!plan.resources[owner].is_managed(), plan.resources[owner].type_name().len())
}

fn may_hold_id(value: &Value) -> bool {
    !value.is_blank() && !matches!(value, Value::Bool(_))
}

fn is_forcing(resource: &Resource, attribute: &str) -> bool {
    resource.replace_paths.iter().any(|path| path.root() == attribute)
}

fn identity(value: &Value) -> Option<Fingerprint> {
    let is_telling = |text: &str| !matches!(text, "" | "true" | "false" | "0");
    (matches!(value, Value::String(_)) && value.text_is(is_telling))
        .then(|| id_fingerprint(value))?
}

fn add(table: &mut Owners, value: &Value, id: ResourceId) {
    if let Some(owners) = identity(value).map(|fingerprint| table.entry(fingerprint).or_default())
        && owners.last() != Some(&id)
    {
        owners.push(id);
    }
}

fn lookup<'t>(table: &'t Owners, value: &Value) -> &'t [ResourceId] {
    let owners = identity(value).and_then(|fingerprint| table.get(&fingerprint));
    owners.filter(|owners| owners.len() <= MOST_OWNERS).map_or(&[], SmallVec::as_slice)
}

/// Plain names such as `app` are equal by chance. `i-0abc`, ARNs and paths are not.
fn looks_generated(value: &Value) -> bool {
    value.text_is(|text| {
        let has_short_prefix = text.split_once('-').is_some_and(|(prefix, _)| {
            matches!(prefix, "i" | "sg" | "vol" | "vpc" | "subnet" | "eni")
        });
        has_short_prefix
            || (text.len() >= 8
                && text.contains(|c: char| c.is_ascii_digit() || matches!(c, ':' | '/')))
    })
}
