//! Sorts the results of a run into plans, errors and files that are skipped.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use planlens_core::report::{InputError, InputForm, PlanReport, SkipReason, Skipped};
use planlens_core::{Error, ErrorCode};

use super::copies;
use super::name::Name;
use crate::input::{Expectation, Input};

/// Files that are copied together get times this far apart at most, in either order.
const COPYING_TIME: Duration = Duration::from_secs(2);

type Outcome = Result<Vec<PlanReport>, InputError>;

#[derive(Default)]
pub struct Tally {
    pub plans: Vec<PlanReport>,
    pub errors: Vec<InputError>,
    pub skipped: Vec<Skipped>,
    /// The inputs that gave a plan or an error.
    pub judged: Vec<PathBuf>,
}

impl Tally {
    pub fn add(&mut self, inputs: &[Input], outcomes: Vec<Outcome>) {
        let copies = find_copies(inputs, &outcomes);
        for ((input, outcome), copy) in inputs.iter().zip(outcomes).zip(copies) {
            let is_other = outcome.as_ref().is_err_and(|it| it.error.code == ErrorCode::NotAPlan);
            let skip = match input.expectation {
                Expectation::Quotation if is_other => continue,
                Expectation::Quotation => Some(SkipReason::Quotation),
                Expectation::Guess if is_other => Some(SkipReason::NotAPlan),
                _ => copy,
            };
            if let Some(reason) = skip {
                self.skipped.push(Skipped { source: input.path.display().to_string(), reason });
                continue;
            }
            self.judged.push(input.path.clone());
            match outcome {
                Ok(plans) => self.plans.extend(plans),
                Err(failure) => self.errors.push(failure),
            }
        }
        self.skipped.sort_by(|a, b| a.source.cmp(&b.source));
    }

    /// What was skipped, less the links: one to another unit's file says nothing of its own unit.
    pub fn skipped_files(&self) -> Vec<Skipped> {
        self.skipped.iter().filter(|it| !Path::new(&it.source).is_symlink()).cloned().collect()
    }

    /// Adds an error if nothing in the folder was judged or refused.
    pub fn require_a_plan_in(&mut self, folder: &Path) {
        let refused = self.errors.iter().map(|failure| Path::new(&failure.source));
        let mut paths = self.judged.iter().map(PathBuf::as_path).chain(refused);
        // A link to any file that was met is skipped as a copy, be that only a shared `.tf`.
        let leads_to_a_plan = |copy: &Path| {
            let mut judged = self.judged.iter().filter_map(|path| path.canonicalize().ok());
            copy.canonicalize().is_ok_and(|real| judged.any(|it| it.starts_with(&real)))
        };
        let is_copy = |it: &Skipped| {
            let path = Path::new(&it.source);
            it.reason == SkipReason::Copy && path.starts_with(folder) && leads_to_a_plan(path)
        };
        if !paths.any(|path| path.starts_with(folder)) && !self.skipped.iter().any(is_copy) {
            let error = Error::new(ErrorCode::Empty, "this folder holds no plan");
            self.errors.push(InputError { source: folder.display().to_string(), error });
        }
    }
}

/// For each input, why another that lies beside it under a like name stands for it, if one does.
fn find_copies(inputs: &[Input], outcomes: &[Outcome]) -> Vec<Option<SkipReason>> {
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, input) in inputs.iter().enumerate() {
        if !matches!(input.expectation, Expectation::Given | Expectation::Quotation) {
            groups
                .entry((input.path.parent(), Name::of(&input.path).subject()))
                .or_default()
                .push(at);
        }
    }
    let mut reasons = vec![None; inputs.len()];
    let plan = |at: usize| match outcomes[at].as_deref() {
        Ok([only]) => Some((copies::precedence(only.input)?, only)),
        _ => None,
    };
    for group in groups.values() {
        let mut kept: Vec<(usize, &PlanReport)> = Vec::new();
        let mut plans: Vec<_> = group.iter().filter_map(|at| Some((*at, plan(*at)?))).collect();
        plans.sort_by_key(|(_, (precedence, _))| *precedence);
        for (at, (_, plan)) in plans {
            match kept.iter().any(|(_, other)| copies::adds_nothing(plan, other)) {
                true => reasons[at] = Some(SkipReason::Copy),
                false => kept.push((at, plan)),
            }
        }
        let Some((json, _)) = kept.first().filter(|(_, plan)| plan.input == InputForm::Json) else {
            continue;
        };
        for &at in group {
            let input = &inputs[at];
            reasons[at] = match outcomes[at].as_ref().map_err(|failure| failure.error.code) {
                Err(ErrorCode::NotAPlan)
                    if input.expectation == Expectation::ByName
                        && !Name::of(&input.path).is_json() =>
                {
                    Some(SkipReason::NotAPlan)
                }
                // The refusal asks for this JSON. Only the time can tell that it is of this plan.
                Err(ErrorCode::Unsupported) if is_as_recent(&inputs[*json].path, &input.path) => {
                    Some(SkipReason::NotOpened)
                }
                _ => reasons[at],
            };
        }
    }
    reasons
}

fn is_as_recent(copy: &Path, original: &Path) -> bool {
    let time = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    time(copy).zip(time(original)).is_some_and(|(copy, original)| {
        !original.duration_since(copy).is_ok_and(|lead| lead > COPYING_TIME)
    })
}
