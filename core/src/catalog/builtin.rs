//! The written entries of `core/catalog`, as the build script lays them out, parsed one type at a time.

use std::sync::OnceLock;

use super::TypeFacts;
use crate::glob::matches_name;

include!(concat!(env!("OUT_DIR"), "/entries.rs"));

type Parsed = OnceLock<Box<TypeFacts>>;

static PARSED_TYPES: [Parsed; TYPES.len()] = [const { OnceLock::new() }; TYPES.len()];
static PARSED_PATTERNS: [Parsed; PATTERNS.len()] = [const { OnceLock::new() }; PATTERNS.len()];

/// The test below keeps the fallback from ever being used.
fn parsed(cell: &'static Parsed, json: &str) -> &'static TypeFacts {
    cell.get_or_init(|| serde_json::from_str(json).unwrap_or_default())
}

pub fn canonical(type_name: &str) -> &str {
    ALIASES.binary_search_by_key(&type_name, |row| row.0).map_or(type_name, |at| ALIASES[at].1)
}

/// Each (alias, main name).
pub fn aliases<'a>() -> impl Iterator<Item = (&'a str, &'a str)> {
    ALIASES.iter().copied()
}

pub fn exact<'a>(type_name: &str) -> Option<&'a TypeFacts> {
    let at = TYPES.binary_search_by_key(&type_name, |row| row.0).ok()?;
    Some(parsed(&PARSED_TYPES[at], TYPES[at].1))
}

/// The facts of each pattern that matches. Of two with one start, the longer comes first.
pub fn matching<'a>(type_name: &str) -> impl Iterator<Item = &'a TypeFacts> {
    let rows = PATTERNS.iter().zip(&PARSED_PATTERNS).rev();
    rows.filter(move |(row, _)| matches_name(row.0, type_name))
        .map(|(row, cell)| parsed(cell, row.1) as &TypeFacts)
}

pub fn links<'a>(type_name: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let start = LINKS.partition_point(|row| row.0 < type_name);
    LINKS[start..].iter().take_while(move |row| row.0 == type_name).map(|row| (row.1, row.2))
}

/// The facts that have a type's name somewhere in them. The others are not parsed.
pub fn mentioning<'a>(type_name: &str) -> impl Iterator<Item = (&'a str, &'a TypeFacts)> {
    let rows = TYPES.iter().zip(&PARSED_TYPES).filter(move |(row, _)| row.1.contains(type_name));
    rows.map(|(row, cell)| (row.0, parsed(cell, row.1)))
}

pub fn all() -> impl Iterator<Item = (&'static str, &'static TypeFacts)> {
    let rows = TYPES.iter().zip(&PARSED_TYPES).chain(PATTERNS.iter().zip(&PARSED_PATTERNS));
    rows.map(|(row, cell)| (row.0, parsed(cell, row.1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_builtin_entry_parses() {
        let faults: Vec<_> = (TYPES.iter().chain(&PATTERNS))
            .filter_map(|(name, json)| {
                serde_json::from_str::<TypeFacts>(json)
                    .err()
                    .map(|error| format!("{name}: {error}"))
            })
            .collect();
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
