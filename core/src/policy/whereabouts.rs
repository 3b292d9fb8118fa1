//! Where a plan lies, which decides the rules, waivers and baseline entries that are for it.

use crate::file_path::normalise_path;

/// What the file system says of an input. Every path is absolute. A host with no files leaves it
/// empty, and the input's name is then its only path.
#[derive(Debug, Clone, Default)]
pub struct Whereabouts {
    /// The input's real path, then any that lead to it through links.
    pub paths: Vec<String>,
    /// The top folder of the repository.
    pub repository: Option<String>,
    /// The other folders that a path may start from: the current one, the policy's, the baseline's.
    pub folders: Vec<String>,
}

/// Every way to spell one plan's path. Each ends in `#` and the plan's unit, if it has one.
pub(super) struct PlanPath {
    /// As the user gave it.
    pub given: String,
    /// From each folder that holds it, the top of the repository first.
    pub relative: Vec<String>,
    absolute: Vec<String>,
    /// The top of the repository, if that holds it.
    pub top: Option<String>,
    /// The run is in a repository, and no folder that a pattern could start from holds the plan.
    pub is_astray: bool,
    pub runs_in_repository: bool,
    /// The real path from the top of the repository, if that holds it.
    pub from_top: Option<String>,
    /// The repository's name.
    pub repository: Option<String>,
}

impl PlanPath {
    pub fn new(name: &str, unit: Option<&str>, whereabouts: &Whereabouts) -> Self {
        let whole = |path: &str| match unit {
            Some(unit) => normalise_path(&format!("{path}#{unit}")),
            None => normalise_path(path),
        };
        let absolute: Vec<_> = whereabouts.paths.iter().map(|path| whole(path)).collect();
        let from = |folder: &String| -> Vec<String> {
            let start = format!("{}/", normalise_path(folder).trim_end_matches('/'));
            absolute.iter().filter_map(|path| Some(path.strip_prefix(&start)?.to_owned())).collect()
        };
        let Whereabouts { repository, folders, .. } = whereabouts;
        let relative: Vec<_> = repository.iter().chain(folders).flat_map(from).collect();
        let top = repository.as_ref().filter(|top| !from(top).is_empty());
        let from_top = top.zip(absolute.first()).and_then(|(top, real)| {
            let rest = real.strip_prefix(normalise_path(top).trim_end_matches('/'))?;
            rest.strip_prefix('/').map(str::to_owned)
        });
        Self {
            runs_in_repository: repository.is_some(),
            from_top,
            repository: None,
            given: whole(name),
            top: top.map(|top| normalise_path(top)),
            is_astray: repository.is_some() && relative.is_empty(),
            relative,
            absolute,
        }
    }

    /// The first is the one that depends least on how the command was run.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.relative.iter().chain([&self.given]).chain(&self.absolute).map(String::as_str)
    }
}
