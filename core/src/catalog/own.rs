//! A team's own entries, filed under the names that look-ups use.

use std::collections::BTreeMap;

use super::{TypeFacts, builtin};
use crate::glob::matches_name;

#[derive(Debug, Clone, Default)]
pub struct Own {
    /// By main name or pattern. Two keys can come to one name.
    tables: Vec<(String, TypeFacts)>,
    /// Each alias that the team gives, with its main name.
    aliases: BTreeMap<String, String>,
}

impl Own {
    /// Any name of a type may be used, wherever a type is named.
    pub fn new(entries: Vec<(String, TypeFacts)>) -> Self {
        let mut own = Self::default();
        for (key, facts) in entries.iter().filter(|(key, _)| !is_pattern(key)) {
            let main = builtin::canonical(key);
            own.aliases.extend(facts.aliases.iter().map(|alias| (alias.clone(), main.to_owned())));
        }
        for (key, mut facts) in entries {
            own.use_main_names(&mut facts);
            let tables = own.main_names(&key).into_iter().map(|name| (name, facts.clone()));
            own.tables.extend(tables);
        }
        own
    }

    fn use_main_names(&self, facts: &mut TypeFacts) {
        let parents = facts.parents.iter_mut().flat_map(BTreeMap::values_mut);
        for target in facts.links.values_mut().chain(parents) {
            *target = self.canonical(target).to_owned();
        }
        for rivals in facts.exclusive.iter_mut().map(|entry| &mut entry.detail.rivals) {
            *rivals = rivals.iter().flat_map(|rival| self.main_names(rival)).collect();
        }
        facts.retain_entries(|entry| {
            for (other, paths) in std::mem::take(&mut entry.with) {
                for name in self.main_names(&other) {
                    entry.with.entry(name).or_default().extend(paths.iter().cloned());
                }
            }
            true
        });
    }

    /// A type's main name; or a pattern, and the types that it matches only by an alias.
    fn main_names(&self, key: &str) -> Vec<String> {
        let by_alias = self
            .aliases()
            .filter(|(alias, main)| matches_name(key, alias) && !matches_name(key, main));
        let mut names: Vec<_> =
            by_alias.map(|(_, main)| main).chain([self.canonical(key)]).collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter().map(str::to_owned).collect()
    }

    /// Each (alias, main name), the built-in ones included.
    pub fn aliases(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = self.aliases.iter().map(|(alias, main)| (alias.as_str(), main.as_str()));
        own.chain(builtin::aliases())
    }

    pub fn canonical<'a>(&'a self, type_name: &'a str) -> &'a str {
        self.aliases.get(type_name).map_or_else(|| builtin::canonical(type_name), String::as_str)
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, &TypeFacts)> {
        self.tables.iter().map(|(key, facts)| (key.as_str(), facts))
    }

    pub fn exact(&self, name: &str) -> Vec<&TypeFacts> {
        self.all().filter(|(key, _)| *key == name).map(|(_, facts)| facts).collect()
    }

    /// The facts of each pattern that matches.
    pub fn matching(&self, name: &str) -> Vec<&TypeFacts> {
        let matching = self.all().filter(|(key, _)| is_pattern(key) && matches_name(key, name));
        matching.map(|(_, facts)| facts).collect()
    }

    /// Each (dotted path of this type, type that it points at).
    pub fn links(&self, name: &str) -> Vec<(&str, &str)> {
        let mut pairs = Vec::new();
        for (key, facts) in self.all() {
            if matches_name(key, name) {
                pairs.extend(facts.links.iter().map(|(path, to)| (path.as_str(), to.as_str())));
            }
            let held = facts.holders().into_iter().filter(|(holder, _)| *holder == name);
            pairs.extend(held.map(|(_, path)| (path, key)));
        }
        pairs
    }
}

pub fn is_pattern(key: &str) -> bool {
    key.contains('*')
}
