//! Finds the few statements among many whose principals, actions or resources may include a name.

use rustc_hash::FxHashMap;

use super::statement::Names;
use super::{Name, Statement};
use crate::plan::Fingerprint;

/// A statement is filed under each of its names, and under the start of each of its patterns.
#[derive(Default)]
pub struct NameIndex<'s> {
    all: Vec<&'s Statement>,
    filed: FxHashMap<Fingerprint, Vec<&'s Statement>>,
    /// The lengths of those starts.
    starts: Vec<usize>,
    /// Those whose names are negated, left out or not shown.
    unfiled: Vec<&'s Statement>,
}

impl<'s> NameIndex<'s> {
    pub fn add(&mut self, statement: &'s Statement, names: &Names) {
        self.all.push(statement);
        if names.is_negated || names.names.is_empty() || !names.names.iter().all(Name::is_seen) {
            return self.unfiled.push(statement);
        }
        for name in names.names.iter().filter_map(Name::content) {
            let start = name.find(|text| text.find(['*', '?']));
            if let Some(length) = start.filter(|length| !self.starts.contains(length)) {
                self.starts.push(length);
            }
            let Some(key) = name.find(|text| key(text, start)) else { continue };
            self.filed.entry(key).or_default().push(statement);
        }
    }

    pub fn all(&self) -> &[&'s Statement] {
        &self.all
    }

    /// Lists that hold every statement that may include the name, some of them more than once.
    pub fn near(&self, name: Option<&Name>) -> Vec<&[&'s Statement]> {
        let Some(name) = name else { return vec![&self.unfiled] };
        let Some(name) = name.content() else { return vec![&self.all] };
        let starts = [None].into_iter().chain(self.starts.iter().copied().map(Some));
        let filed = starts.filter_map(|start| self.filed.get(&name.find(|text| key(text, start))?));
        filed.chain([&self.unfiled]).map(Vec::as_slice).collect()
    }
}

/// That of a whole name, or of so many bytes at its start.
fn key(text: &str, start: Option<usize>) -> Option<Fingerprint> {
    let part = text.get(..start.unwrap_or(text.len()))?;
    Some(Fingerprint::of(&(part.to_ascii_lowercase(), start)))
}
