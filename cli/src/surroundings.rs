//! Looks around a root module for signs that other states use its source.

use std::path::Path;

use planlens_core::fix::Surroundings;
use walkdir::{DirEntry, WalkDir};

use crate::input::read_file;
use crate::{Failure, repository, source, terminal};

/// Reads the root module's repository. Outside one, that is its own folder and those beside it.
pub fn read(root: &Path) -> Result<Surroundings, Failure> {
    if !source::is_module(root) {
        return Ok(Surroundings::default());
    }
    let root = root.canonicalize().map_err(|error| format!("{}: {error}", root.display()))?;
    let repository = repository::root_of(&root);
    let top = repository.or(root.parent()).unwrap_or(&root);
    let name = |path: &Path| repository::text(path.strip_prefix(top).unwrap_or(path));
    let is_near = |entry: &DirEntry| {
        repository.is_some() || entry.depth() < 2 || entry.path().starts_with(&root)
    };
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_tool_folder =
            (name.starts_with('.') || name == "node_modules") && !root.starts_with(entry.path());
        !entry.file_type().is_dir() || is_near(entry) && !is_tool_folder
    };

    let mut found = Surroundings { root: name(&root), ..Surroundings::default() };
    let mut unread = Vec::new();
    for entry in WalkDir::new(top).into_iter().filter_entry(is_searched) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                unread.extend(error.path().filter(|path| path.exists()).map(Path::to_owned));
                continue;
            }
        };
        let (path, file_name) = (entry.path(), entry.file_name().to_string_lossy());
        if let Some(Ok(target)) = entry.path_is_symlink().then(|| path.canonicalize()) {
            found.links.insert(name(path), name(&target));
        }
        if Surroundings::is_state(&file_name) {
            found.states.insert(name(path));
        } else if Surroundings::reads(&file_name) && path.is_file() {
            match read_file(path) {
                Ok(bytes) => {
                    drop(found.files.insert(name(path), String::from_utf8_lossy(&bytes).into()))
                }
                Err(_) => unread.push(path.to_owned()),
            }
        }
    }
    // Beside a folder that is in no repository lie all sorts of things that are not the user's.
    unread.retain(|path| repository.is_some() || path.starts_with(&root));
    if let Some(first) = unread.iter().min() {
        let (count, first) = (unread.len(), first.display());
        terminal::inform(&format!(
            "Paths that could not be searched for other users of the source: {count}, such as {first}."
        ));
    }
    Ok(found)
}
