//! Joins the logs among the inputs of a check to their plans.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::Path;

use planlens_core::Options;
use planlens_core::logs::{self, Entry};
use planlens_core::report::PlanReport;

use crate::input::{Expectation, Input, describe};
use crate::recover::read_log;

/// Puts one report in the place of each plan and its log. Returns a notice for each log that looks
/// like a plan's, and is left by itself.
pub fn join(plans: &mut Vec<PlanReport>, inputs: &[Input], options: &Options) -> Vec<String> {
    if options.log.is_some() || plans.iter().all(|plan| plan.recovery.is_none()) {
        return Vec::new();
    }
    let by_name: HashMap<&str, &Input> = inputs.iter().map(|it| (it.name.as_str(), it)).collect();
    // The only two that were named belong together wherever they lie.
    let is_pair = inputs.len() == 2 && inputs.iter().all(|it| it.expectation == Expectation::Given);
    let entry = |(at, plan): (usize, &PlanReport)| {
        let input = *by_name.get(plan.source.as_str())?;
        let folder = input.path.parent().filter(|_| !is_pair).map_or(Some(""), Path::to_str)?;
        let stem = input.path.file_stem().and_then(OsStr::to_str).unwrap_or_default();
        Some(Entry { at, folder, stem, is_found: input.expectation != Expectation::Given })
    };
    let mut pairs = logs::pairs(plans, &Vec::from_iter(plans.iter().enumerate().filter_map(entry)));
    for pair in &mut pairs {
        let [plan, log] = [pair.plan, pair.log].map(|at| by_name[plans[at].source.as_str()]);
        pair.joined = analyse_together(plan, log, options);
    }
    let (used, notices) = logs::join(plans, pairs);
    let mut positions = 0..;
    plans.retain(|_| positions.next().is_some_and(|at| used.binary_search(&at).is_err()));
    notices
}

fn analyse_together(
    plan: &Input,
    log: &Input,
    options: &Options,
) -> Result<Vec<PlanReport>, String> {
    if !plan.path.is_file() || !log.path.is_file() {
        return Err("to join it to a plan where either is piped in, give it with --log".into());
    }
    let log = read_log(&log.path).map_err(|failure| failure.to_string())?;
    plan.analyse(&mut Options { log: Some(log), ..options.clone() }).map_err(|it| describe(&it))
}
