//! What planlens knows about resource types. The data is in `core/catalog`, and `docs/catalog.md`
//! describes its format.

mod builtin;
mod entry;
mod facts;
mod holds;
mod own;
mod provider;
mod resource_type;
mod rows;
pub mod sections;
mod spelling;
mod versions;

use std::collections::BTreeMap;

pub use crate::condition::{Condition, Root, Subject, Truth, changes, select};
pub use crate::glob::matches_name;
pub use entry::{AnyEntry, Entry};
pub use facts::TypeFacts;
pub use holds::Holds;
use own::Own;
pub use provider::Provider;
pub use resource_type::ResourceType;
pub use versions::Versions;

/// Facts by resource type or pattern: the content of one catalog file.
pub type Entries = BTreeMap<String, TypeFacts>;

/// The built-in facts, with a team's own laid over them.
#[derive(Debug, Clone, Default)]
pub struct Catalog {
    own: Own,
}

impl Catalog {
    /// The built-in facts alone.
    pub fn builtin() -> Self {
        Self::default()
    }

    /// The built-in facts and a team's own, which come first.
    pub fn with_entries(own: Entries) -> Self {
        Self { own: Own::new(own) }
    }

    /// The name that a type's facts are filed under: `aws_lb` for `aws_alb`.
    pub fn canonical<'a>(&'a self, type_name: &'a str) -> &'a str {
        self.own.canonical(type_name)
    }

    /// All that is known about a type, going by its name alone.
    pub fn describe<'a>(&'a self, type_name: &'a str) -> ResourceType<'a> {
        ResourceType::new(self, type_name, None)
    }

    /// All that is known about a type, most specific first.
    pub fn facts(&self, type_name: &str) -> Vec<&TypeFacts> {
        let name = self.canonical(type_name);
        let exact = self.own.exact(name).into_iter().chain(builtin::exact(name));
        let mut facts: Vec<_> =
            exact.chain(self.own.matching(name)).chain(builtin::matching(name)).collect();
        if !facts.iter().any(|facts| facts.describes_contents()) {
            facts.extend(self.describe(name).holds.and_then(Holds::facts));
        }
        facts
    }

    /// Whether the catalog can say what destroying an object of this type does.
    pub fn knows(&self, type_name: &str) -> bool {
        self.describe(type_name).holds.is_some()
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
        let mut pairs: Vec<_> = builtin::links(name).chain(self.own.links(name)).collect();
        for (path, target) in pairs.clone() {
            let aliases = self.own.aliases().filter(|(_, main)| *main == target);
            pairs.extend(aliases.map(|(alias, _)| (path, alias)));
        }
        pairs.sort_unstable();
        pairs
    }

    /// Every type or pattern with its written facts. This parses the whole catalog.
    pub fn all(&self) -> impl Iterator<Item = (&str, &TypeFacts)> {
        self.own.all().chain(builtin::all().map(|(name, facts)| (name as &str, facts)))
    }

    /// Every type or pattern that has a built-in verdict.
    pub fn verdicts() -> impl Iterator<Item = (&'static str, Holds)> {
        rows::all().chain(rows::patterns()).filter_map(|row| Some((row.name(), row.verdict()?)))
    }
}
