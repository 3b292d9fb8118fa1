//! What planlens knows about resource types. The data is in `core/catalog`, and `docs/catalog.md`
//! describes its format.

mod builtin;
mod entry;
mod facts;
mod generic;
mod holds;
mod ids;
mod inferred;
mod own;
mod page;
mod provider;
mod remarks;
mod resource_type;
mod rows;
mod scope;
pub(crate) mod sections;
mod spelling;
mod types;
mod versions;

use std::collections::BTreeMap;

pub(crate) use entry::{AnyEntry, Entry};
pub(crate) use facts::TypeFacts;
pub(crate) use holds::Holds;
pub(crate) use ids::id_fingerprint;
use own::Own;
pub use page::TypePage;
pub(crate) use provider::Provider;
pub(crate) use resource_type::ResourceType;
pub(crate) use sections::WhileInUse;
pub(crate) use types::Types;
pub(crate) use versions::Versions;

/// Facts by resource type or pattern: the content of one catalog file.
pub(crate) type Entries = BTreeMap<String, TypeFacts>;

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
    pub(crate) fn with_entries(own: Vec<(String, TypeFacts)>) -> Self {
        Self { own: Own::new(own) }
    }

    /// The name that a type's facts are filed under: `aws_lb` for `aws_alb`.
    pub(crate) fn canonical<'a>(&'a self, type_name: &'a str) -> &'a str {
        self.own.canonical(type_name)
    }

    /// A type's main name and its aliases.
    pub(crate) fn names<'a>(&'a self, type_name: &'a str) -> Vec<&'a str> {
        let name = self.canonical(type_name);
        let aliases = self.own.aliases().filter(|(_, main)| *main == name).map(|(alias, _)| alias);
        [name].into_iter().chain(aliases).collect()
    }

    /// All that is known about a type, going by its name alone.
    pub(crate) fn describe<'a>(&'a self, type_name: &'a str) -> ResourceType<'a> {
        ResourceType::new(self, type_name, None)
    }

    /// Each type that takes sole charge of what this one manages too, with the entry that says so.
    pub(crate) fn exclusive_of<'a>(
        &'a self,
        rival: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a Entry<sections::Exclusive>)> {
        let all = self.own.all().chain(builtin::mentioning(rival));
        let entries =
            all.flat_map(|(name, facts)| facts.exclusive.iter().map(move |it| (name, it)));
        entries.filter(move |(_, entry)| entry.detail.rivals.iter().any(|it| it == rival))
    }

    /// Every type or pattern with its written facts. This parses the whole catalog.
    pub(crate) fn all(&self) -> impl Iterator<Item = (&str, &TypeFacts)> {
        self.own.all().chain(builtin::all().map(|(name, facts)| (name as &str, facts)))
    }

    /// Every type or pattern that is listed as serving, and every type that a kind is like.
    #[cfg(test)]
    pub(crate) fn other_listed_types() -> impl Iterator<Item = &'static str> {
        let serving = rows::all().chain(rows::patterns()).filter(|row| row.serves());
        let likes = rows::kinds().map(|(_, like)| like).filter(|it| Holds::listed_as(it).is_none());
        serving.map(rows::Row::name).chain(likes)
    }

    /// Every type or pattern that has a built-in verdict.
    pub(crate) fn verdicts() -> impl Iterator<Item = (&'static str, Holds)> {
        rows::all().chain(rows::patterns()).filter_map(|row| Some((row.name(), row.verdict()?)))
    }
}
