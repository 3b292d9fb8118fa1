//! Turns the TOML under `catalog/` into sorted tables, so that a run parses only the types it meets.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=catalog");
    let types = read_types(Path::new("catalog"))?;
    let (patterns, exact): (Vec<_>, Vec<_>) = types
        .iter()
        .map(|(name, facts)| (name, facts.to_string()))
        .partition(|(name, _)| name.contains('*'));
    let mut aliases: Vec<_> = types
        .iter()
        .flat_map(|(name, facts)| strings(&facts["aliases"]).map(move |alias| (alias, name)))
        .collect();
    aliases.sort();
    let links = Vec::from_iter(links(&types));
    let tables = format!(
        "static TYPES: [(&str, &str); {}] = {exact:?};\n\
         static PATTERNS: [(&str, &str); {}] = {patterns:?};\n\
         static ALIASES: &[(&str, &str)] = &{aliases:?};\n\
         static LINKS: &[(&str, &str, &str)] = &{links:?};\n",
        exact.len(),
        patterns.len(),
    );
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("catalog.rs"), tables)?)
}

/// Every type's facts from `PROVIDER/SERVICE.toml`.
fn read_types(root: &Path) -> Result<BTreeMap<String, Value>> {
    let mut types = BTreeMap::new();
    for provider in fs::read_dir(root)? {
        for file in fs::read_dir(provider?.path())? {
            let path = file?.path();
            let tables: BTreeMap<String, Value> = toml::from_str(&fs::read_to_string(&path)?)
                .map_err(|error| format!("{}: {error}", path.display()))?;
            for (name, facts) in tables {
                if types.insert(name.clone(), facts).is_some() {
                    return Err(format!("{}: {name} is in another file too", path.display()).into());
                }
            }
        }
    }
    Ok(types)
}

/// Every (type, attribute, type that it points at), from `links` and from each entry's `with`.
fn links(types: &BTreeMap<String, Value>) -> BTreeSet<(&str, &str, &str)> {
    let mut declared = Vec::new();
    for (name, facts) in types {
        for (path, target) in members(&facts["links"]) {
            declared.extend(target.as_str().map(|target| (name.as_str(), path, target)));
        }
        let entries = members(facts).filter_map(|(_, section)| section.as_array()).flatten();
        for (holder, paths) in entries.flat_map(|entry| members(&entry["with"])) {
            declared.extend(strings(paths).map(|path| (holder, path, name.as_str())));
        }
    }
    let spellings = |name| {
        let aliases = types.get(name).into_iter().flat_map(|facts| strings(&facts["aliases"]));
        aliases.chain([name])
    };
    declared
        .into_iter()
        .flat_map(|(holder, path, target)| spellings(target).map(move |name| (holder, path, name)))
        .collect()
}

fn members(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(name, member)| (name.as_str(), member))
}

fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().into_iter().flatten().filter_map(Value::as_str)
}
