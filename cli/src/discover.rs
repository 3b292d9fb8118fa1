//! Finds the plans in the folders that the user names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use planlens_core::report::InputError;
use walkdir::{DirEntry, WalkDir};

use crate::input::{Input, is_stdio, unreadable};

/// What a saved plan or its text may end in, when its name says that it is a plan.
const PLAN_EXTENSIONS: [&str; 9] =
    ["", "tfplan", "plan", "out", "bin", "binary", "cache", "txt", "log"];

/// The inputs in a fixed order and each once, and the folders that could not be listed.
pub fn inputs(paths: &[PathBuf]) -> (Vec<Input>, Vec<InputError>) {
    let (mut inputs, mut errors) = (Vec::new(), Vec::new());
    for path in paths {
        if !is_folder(path) {
            inputs.push(Input::new(path, None));
            continue;
        }
        let walk = WalkDir::new(path).follow_links(false).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(|entry| !is_tool_folder(entry)) {
            match entry {
                Ok(entry) => inputs.extend(candidate(entry.path())),
                Err(error) => errors.push(InputError {
                    source: error.path().unwrap_or(path).display().to_string(),
                    error: unreadable(error.into()),
                }),
            }
        }
    }
    let mut seen = HashSet::new();
    inputs.retain(|input| seen.insert(input.path.clone()));
    (inputs, errors)
}

pub fn is_folder(path: &Path) -> bool {
    !is_stdio(path) && path.is_dir()
}

fn is_tool_folder(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0
        && entry.file_type().is_dir()
        && (name.starts_with('.') || name == "node_modules")
}

/// Any JSON file may be a plan. Another file is one if it is named so, and has no JSON copy.
fn candidate(path: &Path) -> Option<Input> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let mut words = name.split(|c: char| !c.is_alphabetic());
    let is_named_plan = words.any(|word| word == "plan" || word == "tfplan");
    let has_json_copy = || {
        let mut appended = path.as_os_str().to_owned();
        appended.push(".json");
        Path::new(&appended).is_file()
            || (extension == "txt" && path.with_extension("json").is_file())
    };
    let is_candidate = extension == "json"
        || (is_named_plan && PLAN_EXTENSIONS.contains(&extension) && !has_json_copy());
    // A pipe would never end, while a broken link should be reported.
    let is_readable_kind = || path.is_file() || !path.exists();
    (is_candidate && is_readable_kind())
        .then(|| Input { is_guess: !is_named_plan, ..Input::new(path, None) })
}
