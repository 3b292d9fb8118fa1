//! Where files lie in their Git repository, so that one file has one name however it was reached.

use std::env;
use std::path::{Path, PathBuf};

/// The top folder of the repository that holds an absolute path.
pub fn root_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// A file's path from the top of the current repository, or else from the current folder. A file
/// outside both keeps the path that the user gave.
pub fn name_of(path: &Path) -> String {
    let inside = || {
        let (here, file) = (here()?, folder_of(path)?.join(path.file_name()?));
        Some(text(file.strip_prefix(root_of(&here).unwrap_or(&here)).ok()?))
    };
    inside().unwrap_or_else(|| path.display().to_string())
}

/// The real path of the folder that holds a file.
pub fn folder_of(path: &Path) -> Option<PathBuf> {
    Path::new(".").join(path).parent()?.canonicalize().ok()
}

/// The real path of the current folder.
pub fn here() -> Option<PathBuf> {
    Path::new(".").canonicalize().ok()
}

/// The absolute paths of a plan's file: the real one, then those through the links that the user
/// took. What comes through a pipe counts as a file in the current folder.
pub fn paths_of(path: &Path) -> Vec<PathBuf> {
    // A shell keeps in `PWD` the links by which it came here.
    let folders = here().into_iter().chain(env::var_os("PWD").map(PathBuf::from));
    let folders = folders.filter(|folder| folder.is_absolute());
    let is_same = |a: &Path, b: &Path| a.canonicalize().is_ok_and(|a| a == b);
    match path.canonicalize().ok().filter(|real| real.is_file() && !is_descriptor(path)) {
        Some(real) => {
            let taken = folders.map(|folder| folder.join(path));
            let taken = taken.filter(|taken| is_same(&without_parent_steps(taken), &real));
            [real.clone()].into_iter().chain(taken).collect()
        }
        None => {
            let is_here = |folder: &PathBuf| here().is_some_and(|here| is_same(folder, &here));
            folders.filter(is_here).map(|folder| folder.join("stdin")).collect()
        }
    }
}

/// The repository of a plan at these paths: the current one if it holds the plan, since a tool's
/// cache inside it may be a clone too.
pub fn root_for(paths: &[PathBuf]) -> Option<PathBuf> {
    let current = here().and_then(|here| root_of(&here).map(Path::to_owned));
    let holds_it = |root: &PathBuf| paths.iter().any(|path| path.starts_with(root));
    let own = || root_of(paths.first()?).map(Path::to_owned);
    current.clone().filter(holds_it).or_else(own).or(current)
}

/// A path with forward slashes.
pub fn text(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn is_descriptor(path: &Path) -> bool {
    crate::input::is_stdio(path) || path.starts_with("/dev/fd") || path == Path::new("/dev/stdin")
}

/// What a path says when read as text, which after a link is not where it leads.
pub fn without_parent_steps(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for step in path.components() {
        match step {
            std::path::Component::ParentDir => _ = plain.pop(),
            _ => plain.push(step),
        }
    }
    plain
}
