//! Checks every type and attribute path in the catalog against files written by
//! `terraform providers schema -json`. `cargo xtask check-catalog` makes them and runs this.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use planlens_core::catalog::{Catalog, matches_name};
use serde_json::Value;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut schemas = Schemas::default();
    for file in env::args().skip(1) {
        let text = fs::read(&file).map_err(|error| format!("{file}: {error}"))?;
        schemas.add(&serde_json::from_slice(&text).map_err(|error| format!("{file}: {error}"))?);
    }
    let catalog = Catalog::builtin();
    let (types, paths) = (named_types(&catalog), catalog.named_paths());

    let unknown_types = types.iter().filter(|name| schemas.matching(name).next().is_none());
    let unknown_paths = paths.iter().filter(|(name, path)| !schemas.has_path(name, path));
    let lookups = catalog.all().flat_map(|(_, facts)| &facts.perpetual);
    let lookups = lookups.flat_map(|entry| &entry.detail.looked_up);
    let unknown_lookups = lookups.filter(|name| !schemas.data_sources.contains(*name));
    let faults: Vec<_> = (unknown_types.map(|name| format!("no resource type {name}")))
        .chain(unknown_paths.map(|(name, path)| format!("{name} has no attribute {path}")))
        .chain(unknown_lookups.map(|name| format!("no data source {name}")))
        .collect();

    for fault in &faults {
        println!("{fault}");
    }
    println!("{} types and {} paths checked, {} faults", types.len(), paths.len(), faults.len());
    Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Every type or pattern that has facts, is an alias, or is linked to.
fn named_types(catalog: &Catalog) -> BTreeSet<&str> {
    let mut types = BTreeSet::new();
    for (name, facts) in catalog.all() {
        // Only a race may name a type without a path, which the check of paths would not see.
        let racers = facts.race.iter().flat_map(|entry| entry.with.keys());
        let others = facts.aliases.iter().chain(facts.links.values()).chain(racers);
        types.extend(others.map(String::as_str).chain([name]));
    }
    types
}

/// The attributes and blocks inside one value, by name.
#[derive(Default)]
struct Shape(BTreeMap<String, Shape>);

impl Shape {
    fn add_block(&mut self, block: &Value) {
        for (name, attribute) in members(&block["attributes"]) {
            let shape = self.member(name);
            shape.add_type(&attribute["type"]);
            shape.add_block(&attribute["nested_type"]);
        }
        for (name, nested) in members(&block["block_types"]) {
            self.member(name).add_block(&nested["block"]);
        }
    }

    /// A type is `"string"`, `["set", TYPE]` or `["object", {NAME: TYPE}]`.
    fn add_type(&mut self, spec: &Value) {
        if spec[0] == "object" {
            members(&spec[1]).for_each(|(name, inner)| self.member(name).add_type(inner));
        } else if spec.is_array() {
            self.add_type(&spec[1]);
        }
    }

    fn member(&mut self, name: &str) -> &mut Self {
        self.0.entry(name.to_owned()).or_default()
    }

    fn has(&self, path: &[&str]) -> bool {
        match path {
            [] => true,
            ["**", rest @ ..] => self.has(rest) || self.0.values().any(|inner| inner.has(path)),
            [first, rest @ ..] => {
                self.0.iter().any(|(name, inner)| matches_name(first, name) && inner.has(rest))
            }
        }
    }
}

/// Several versions of one provider add up, as the catalog serves plans from each of them.
#[derive(Default)]
struct Schemas {
    resources: Shape,
    data_sources: BTreeSet<String>,
}

impl Schemas {
    fn add(&mut self, file: &Value) {
        for (_, provider) in members(&file["provider_schemas"]) {
            for (name, resource) in members(&provider["resource_schemas"]) {
                self.resources.member(name).add_block(&resource["block"]);
            }
            let data_sources = members(&provider["data_source_schemas"]);
            self.data_sources.extend(data_sources.map(|(name, _)| name.clone()));
        }
    }

    fn matching(&self, pattern: &str) -> impl Iterator<Item = &Shape> {
        let types = self.resources.0.iter();
        types.filter(move |(name, _)| matches_name(pattern, name)).map(|(_, shape)| shape)
    }

    /// A pattern's path need be in only one of the types that it matches.
    fn has_path(&self, pattern: &str, path: &str) -> bool {
        let path: Vec<_> = path.split('.').collect();
        self.matching(pattern).any(|shape| shape.has(&path))
    }
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
