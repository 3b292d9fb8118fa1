//! Tells which unit a plan is of, by its path.

use rustc_hash::{FxHashMap, FxHashSet};

use super::UnitList;
use crate::file_path::{folder_of, is_absolute, join, normalise_path};
use crate::report::PlanReport;

/// Terragrunt runs Terraform in a copy of the unit, somewhere below this folder of it.
const WORKING_COPIES: &str = ".terragrunt-cache";

/// The folders that a list's paths may start from. A host with no files leaves it empty.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    /// The current folder's absolute path.
    pub here: String,
    /// The folders that were searched for plans, and the one that holds the list.
    pub folders: Vec<String>,
}

/// A list's units, to be looked up by their plans.
pub(super) struct Finder<'a> {
    here: &'a str,
    starts: FxHashSet<String>,
    /// Each unit by its path, which is absolute for one outside the current folder.
    units: FxHashMap<String, &'a str>,
    is_terragrunts: bool,
}

impl<'a> Finder<'a> {
    pub fn new(list: &'a UnitList, layout: &'a Layout) -> Self {
        let here = layout.here.as_str();
        let folders = layout.folders.iter().map(|folder| absolute(here, folder));
        let units = list.units.keys().map(|path| match path.starts_with("../") {
            true => (absolute(here, path), path.as_str()),
            false => (path.clone(), path.as_str()),
        });
        Self {
            here,
            starts: folders.chain([normalise_path(here)]).collect(),
            units: units.collect(),
            is_terragrunts: list.is_terragrunts,
        }
    }

    /// A log names its units as Terragrunt does, wherever the log itself lies.
    pub fn of_plan(&self, plan: &PlanReport) -> Option<&'a str> {
        let whole = || self.units.get(&normalise_path(&plan.source)).copied();
        let named = plan.unit.as_deref().and_then(|unit| {
            // The JSON log has absolute paths, which may be another machine's.
            let ends = unit.match_indices('/').map(|(at, _)| &unit[at + 1..]);
            let mut ends = ends.filter(|_| is_absolute(unit));
            (whole().or_else(|| self.at(&absolute(self.here, unit), false)))
                .or_else(|| ends.find_map(|end| self.units.get(end).copied()))
        });
        named.or_else(|| self.of_input(plan.input_name()))
    }

    /// The nearest unit that is this file or holds it.
    pub fn of_input(&self, name: &str) -> Option<&'a str> {
        let file = absolute(self.here, name);
        let folder = match file.split_once(WORKING_COPIES) {
            Some((unit, _)) => folder_of(unit),
            None => folder_of(&file),
        };
        let mut above =
            std::iter::successors(Some(folder), |it| (!it.is_empty()).then(|| folder_of(it)));
        let mut further = || above.find_map(|folder| self.at(folder, false));
        (self.at(&file, true))
            .or_else(|| self.at(folder, true))
            .or_else(|| further().filter(|_| !self.is_terragrunts))
    }

    /// The unit that is this very file or folder.
    pub fn exactly(&self, path: &str) -> Option<&'a str> {
        self.at(&absolute(self.here, path), true)
    }

    /// The longest entry that spells a path. It has to take in all of the path below the folder
    /// that was searched, so that the plan of `prod/app` never passes for that of `app`.
    fn at(&self, path: &str, may_start_higher: bool) -> Option<&'a str> {
        let cuts = path.match_indices('/').map(|(at, _)| (&path[..at.max(1)], &path[at + 1..]));
        let cuts = Vec::from_iter([("", path)].into_iter().chain(cuts).chain([(path, "")]));
        let is_start = |folder: &str| folder.is_empty() || self.starts.contains(folder);
        let last = cuts.iter().rposition(|(folder, _)| is_start(folder))?;
        let allowed = cuts[..=last].iter().filter(|(it, _)| may_start_higher || is_start(it));
        let own = allowed.filter_map(|(_, rest)| self.units.get(*rest)).next();
        // The run report calls the unit that Terragrunt ran in by its folder's name.
        let is_top = self.is_terragrunts && self.starts.contains(path);
        let top = || self.units.get(self.here.rsplit('/').next()?).filter(|_| is_top);
        own.or_else(top).copied()
    }
}

fn absolute(here: &str, path: &str) -> String {
    let path = normalise_path(path);
    if is_absolute(&path) { path } else { join(here, &path) }
}
