//! Links for input without a configuration, from the types that the catalog says go together.

use rustc_hash::FxHashMap;

use crate::catalog::Types;
use crate::graph::index::{Index, ScopeId};
use crate::plan::{Action, Fingerprint, ResourceId, Value};
use crate::terms::LinkReason;

#[derive(PartialEq, Eq, Hash)]
enum Clue {
    Named(Fingerprint),
    In(ScopeId),
    /// Changing, in this module instance or in any.
    Changing(Option<ScopeId>),
}

pub struct Candidates<'a> {
    by_clue: FxHashMap<(&'a str, Clue), Vec<ResourceId>>,
}

impl<'a> Candidates<'a> {
    pub fn new(index: &Index<'a>, types: &Types<'a>) -> Self {
        let mut by_clue: FxHashMap<_, Vec<ResourceId>> = FxHashMap::default();
        for (id, resource) in
            index.plan.resources.iter().enumerate().filter(|(_, r)| r.is_managed())
        {
            let names = ["id", "arn", "name"].map(|name| resource.before.get(name)).into_iter();
            let names = names
                .filter(|name| !name.is_blank())
                .filter_map(Value::fingerprint)
                .map(Clue::Named);
            let scope = index.scope_of(id);
            let changing =
                [Some(scope), None].into_iter().filter(|_| resource.action != Action::NoOp);
            for clue in names.chain([Clue::In(scope)]).chain(changing.map(Clue::Changing)) {
                let found = by_clue.entry((types.of(id).name, clue)).or_default();
                if found.last() != Some(&id) {
                    found.push(id);
                }
            }
        }
        Self { by_clue }
    }

    /// The resources of `target_type` that the attribute at `path` names. Where the input hides the
    /// value, the only candidate is taken.
    pub fn targets(
        &self,
        index: &Index<'a>,
        id: ResourceId,
        path: &str,
        target_type: &'a str,
    ) -> Vec<(ResourceId, LinkReason)> {
        let resource = &index.plan.resources[id];
        let only = |clue| match self.by_clue.get(&(target_type, clue))?.as_slice() {
            [only] if *only != id => Some(*only),
            _ => None,
        };
        let (old, new) = (resource.before.select(path), resource.after.select(path));
        let named =
            old.iter().chain(&new).filter_map(|value| only(Clue::Named(value.fingerprint()?)));
        let mut found: Vec<_> = named.map(|target| (target, LinkReason::MatchingId)).collect();
        if found.is_empty() && resource.action != Action::NoOp {
            let scope = index.scope_of(id);
            let guess = if new.contains(&&Value::Unknown)
                && (resource.action == Action::Create || is_forced(resource, path))
            {
                only(Clue::Changing(Some(scope))).or_else(|| only(Clue::Changing(None)))
            } else if old.contains(&&Value::Hidden) && resource.action == Action::Delete {
                only(Clue::In(scope))
            } else {
                None
            };
            found.extend(guess.map(|target| (target, LinkReason::CatalogPair)));
        }
        found
    }
}

fn is_forced(resource: &crate::plan::Resource, path: &str) -> bool {
    resource.replace_paths.iter().any(|forcing| forcing.dotted() == path)
}
