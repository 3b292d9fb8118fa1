//! What planlens knows about resource types. The data is in `core/catalog`, and `docs/catalog.md`
//! describes its format.

mod builtin;
mod entry;
mod facts;
pub mod sections;

use std::collections::BTreeMap;

pub use crate::condition::{Condition, Root, Subject, Truth, changes, select};
pub use crate::glob::matches_name;
pub(crate) use entry::AnyEntry;
pub use entry::Entry;
pub use facts::TypeFacts;

/// Facts by resource type or pattern: the content of one catalog file.
pub type Entries = BTreeMap<String, TypeFacts>;

/// The built-in facts, with a team's own laid over them.
#[derive(Debug, Clone, Default)]
pub struct Catalog {
    own: Entries,
}

impl Catalog {
    /// The built-in facts alone.
    pub fn builtin() -> Self {
        Self::default()
    }

    /// The built-in facts and a team's own, which come first.
    pub fn with_entries(own: Entries) -> Self {
        Self { own }
    }

    /// The name that a type's facts are filed under: `aws_lb` for `aws_alb`.
    pub fn canonical<'a>(&'a self, type_name: &'a str) -> &'a str {
        let own = self.own.iter().find(|(_, facts)| facts.aliases.iter().any(|a| a == type_name));
        own.map_or_else(|| builtin::canonical(type_name), |(name, _)| name)
    }

    /// All that is known about a type, most specific first.
    pub fn facts(&self, type_name: &str) -> Vec<&TypeFacts> {
        let name = self.canonical(type_name);
        let own_patterns =
            self.own.iter().filter(|(key, _)| key.contains('*') && matches_name(key, name));
        let exact = self.own.get(name).into_iter().chain(builtin::exact(name));
        exact.chain(own_patterns.map(|(_, facts)| facts)).chain(builtin::matching(name)).collect()
    }

    /// Whether the catalog can say what destroying an object of this type does.
    pub fn knows(&self, type_name: &str) -> bool {
        let name = self.canonical(type_name);
        self.own.contains_key(name)
            || builtin::exact(name).is_some()
            || self.facts(name).iter().any(|facts| facts.harmless)
    }

    /// The dotted paths that cannot change in place, for plans that do not mark them.
    pub fn forces_replacement(&self, type_name: &str) -> &[String] {
        self.most_specific(type_name, |facts| &facts.forces_replacement)
    }

    /// The fields that tell which old and new elements of a set block are the same one.
    pub fn element_key(&self, type_name: &str, block: &str) -> &[String] {
        self.most_specific(type_name, |facts| {
            facts.element_keys.get(block).map_or(&[], Vec::as_slice)
        })
    }

    /// A list from the most specific facts that have it.
    pub fn most_specific<'a, T>(
        &'a self,
        type_name: &str,
        list: impl Fn(&'a TypeFacts) -> &'a [T],
    ) -> &'a [T] {
        self.facts(type_name).into_iter().map(list).find(|list| !list.is_empty()).unwrap_or(&[])
    }

    /// Each (dotted path of this type, type that it points at).
    pub fn link_pairs(&self, type_name: &str) -> Vec<(&str, &str)> {
        let name = self.canonical(type_name);
        let mut pairs: Vec<(&str, &str)> = builtin::links(name).collect();
        for (owner, facts) in &self.own {
            if owner == name {
                pairs.extend(facts.links.iter().map(|(path, to)| (path.as_str(), to.as_str())));
            }
            let held = facts.holders().into_iter().filter(|(holder, _)| *holder == name);
            pairs.extend(held.map(|(_, path)| (path, owner.as_str())));
        }
        pairs
    }

    /// Every type or pattern with its facts. This parses the whole catalog.
    pub fn all(&self) -> impl Iterator<Item = (&str, &TypeFacts)> {
        let builtin = builtin::all().map(|(name, facts)| (name as &str, facts));
        self.own.iter().map(|(name, facts)| (name.as_str(), facts)).chain(builtin)
    }

    /// Every (type or pattern, dotted path) that the catalog names, sorted.
    pub fn named_paths(&self) -> Vec<(&str, String)> {
        let mut paths: Vec<_> = self.all().flat_map(|(name, facts)| facts.paths(name)).collect();
        for (name, facts) in self.all() {
            paths.extend(facts.forces_replacement.iter().map(|path| (name, path.clone())));
        }
        paths.sort();
        paths.dedup();
        paths
    }
}
