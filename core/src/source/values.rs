//! Variable files: `terraform.tfvars`, `*.auto.tfvars` and those that `-var-file` may name.

use std::collections::BTreeMap;

use super::expression::constant;
use super::syntax::Lines;
use super::{Sources, Tree, json, parse, size};
use crate::file_path::join;
use crate::plan::{Text, Value};
use crate::sorting::Sorting;
use crate::terms::Location;

/// How many folders below the root module's a file for `-var-file` is looked for.
const DEEPEST_FOLDER: usize = 2;

/// One variable file.
pub(crate) struct VariableFile {
    pub path: String,
    /// Whether Terraform loads it without being asked to.
    pub is_automatic: bool,
    pub values: BTreeMap<Text, (Value, Location)>,
}

impl Sources {
    /// The variable files, each overriding those before it. What one that cannot be read sets
    /// counts as given on the command line.
    pub(crate) fn variable_files(&self) -> &[VariableFile] {
        self.variable_files.get_or_init(|| {
            let Some(tree) = self.tree.as_deref() else { return Vec::new() };
            let mut files: Vec<_> =
                paths(tree).into_iter().filter_map(|it| read(tree, it)).collect();
            let rank =
                |it: &VariableFile| (!it.is_automatic, !it.path.starts_with("terraform.tfvars"));
            files.order_by(|a, b| (rank(a), &a.path).cmp(&(rank(b), &b.path)));
            files
        })
    }
}

fn paths(tree: &dyn Tree) -> Vec<String> {
    let (mut found, mut folders) = (Vec::new(), vec![(String::new(), 0)]);
    while let Some((folder, depth)) = folders.pop() {
        let names = tree.list(&folder).unwrap_or_default();
        // A folder with source of its own is another module.
        if depth > 0 && names.iter().any(|name| Sources::is_source_file(name)) {
            continue;
        }
        for name in names {
            if name.trim_end_matches(".json").ends_with(".tfvars") {
                found.push(join(&folder, &name));
            } else if name.ends_with('/') && !name.starts_with('.') && depth < DEEPEST_FOLDER {
                folders.push((join(&folder, &name), depth + 1));
            }
        }
    }
    found
}

fn read(tree: &dyn Tree, path: String) -> Option<VariableFile> {
    let bytes = tree.read(&path).ok()??;
    let text = String::from_utf8_lossy(&bytes);
    if size::is_too_large(&text) {
        return None;
    }
    let (name, body) = match path.strip_suffix(".json") {
        Some(name) => (name, json::parse_values(&text, &Lines::new(&path, &text))),
        None => (path.as_str(), parse(&path, &text)),
    };
    let is_automatic =
        name == "terraform.tfvars" || (name.ends_with(".auto.tfvars") && !name.contains('/'));
    let values = body.ok()?.attributes.into_iter();
    let values = values.filter_map(|it| Some((it.name, (constant(&it.value)?, it.location))));
    Some(VariableFile { values: values.collect(), is_automatic, path })
}
