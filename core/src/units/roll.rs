//! Holds the jobs of a summary to a list. A job is known by where its file lies, or else by what
//! its report calls the plan.

use super::layout::Finder;
use super::missing::why_missing;
use super::{Layout, UnitList, name};
use crate::report::PlanReport;

/// A list, ready to be asked about jobs.
pub(crate) struct Roll<'a> {
    list: &'a UnitList,
    finder: Finder<'a>,
}

impl<'a> Roll<'a> {
    pub fn new(list: &'a UnitList, layout: &'a Layout) -> Self {
        Self { list, finder: Finder::new(list, layout) }
    }

    /// The entry that is this very file or folder.
    pub fn at(&self, path: &str) -> Option<&'a str> {
        self.finder.exactly(path).map(name)
    }

    /// The nearest entry that is this file or holds it.
    pub fn above(&self, file: &str) -> Option<&'a str> {
        self.finder.of_input(file).map(name)
    }

    pub fn of_plan(&self, plan: &PlanReport) -> Option<&'a str> {
        self.finder.of_plan(plan).map(name)
    }

    /// Each entry that has no plan from this run, and why. `file_of` gives the file that it has.
    pub fn absentees<'f>(
        &self,
        file_of: impl Fn(&str) -> Option<&'f str>,
    ) -> Vec<(&'a str, String)> {
        let units = self.list.units.iter().map(|(path, unit)| (name(path), &unit.outcome));
        units.filter_map(|(it, outcome)| Some((it, why_missing(outcome, file_of(it))?))).collect()
    }
}
