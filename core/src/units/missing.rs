//! The units that were to have a plan, and have none.

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::Finder;
use super::{Layout, Outcome, UnitList, name};
use crate::report::{CaveatCode, InputError, PlanReport, SkipReason, Skipped};
use crate::{Error, ErrorCode};

impl UnitList {
    /// An error for each unit with no plan from this run. A unit whose input is among the `errors`
    /// has one already.
    pub fn missing(
        &self,
        layout: &Layout,
        plans: &[PlanReport],
        errors: &[InputError],
        skipped: &[Skipped],
    ) -> Vec<InputError> {
        let finder = Finder::new(self, layout);
        let mut told: FxHashSet<&str> = FxHashSet::default();
        let mut found: FxHashMap<&str, &str> = FxHashMap::default();
        for plan in plans {
            let Some(unit) = finder.of_plan(plan) else { continue };
            found.entry(unit).or_insert(&plan.source);
            told.extend(
                plan.caveats.iter().any(|it| it.code == CaveatCode::Errored).then_some(unit),
            );
        }
        for copy in skipped.iter().filter(|it| it.reason == SkipReason::Copy) {
            found.extend(finder.of_input(&copy.source).map(|unit| (unit, copy.source.as_str())));
        }
        told.extend(errors.iter().filter_map(|it| finder.of_input(&it.source)));

        let untold = self.units.iter().filter(|(path, _)| !told.contains(path.as_str()));
        let missing = untold.filter_map(|(path, unit)| {
            let why = why_missing(&unit.outcome, found.get(path.as_str()).copied())?;
            let error = Error::new(ErrorCode::Missing, format!("its plan is missing: {why}"));
            Some(InputError { source: name(path).to_owned(), error })
        });
        missing.collect()
    }
}

/// A unit that fails leaves the last run's file in place, which must not pass for its plan.
pub(super) fn why_missing(outcome: &Outcome, file: Option<&str>) -> Option<String> {
    let cause = match (outcome, file) {
        (Outcome::Excluded, _) | (Outcome::Listed | Outcome::Succeeded, Some(_)) => return None,
        (Outcome::Listed, None) => "it is expected, but none was given",
        (Outcome::Succeeded, None) => "Terragrunt ran it, but none was given",
        (Outcome::Failed, _) => "Terragrunt reports an error, which is in its log",
        (Outcome::NotRun(Some(failed)), _) => {
            &format!("Terragrunt did not run it, as {failed} failed")
        }
        (Outcome::NotRun(None), _) => "Terragrunt stopped before it ran",
    };
    let leftover = file.map(|file| format!(". {file} may be left from an earlier run"));
    Some(format!("{cause}{}", leftover.unwrap_or_default()))
}
