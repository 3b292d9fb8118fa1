//! Finds, among the inputs of a check, the plan that each log is the apply of.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use planlens_core::Options;
use planlens_core::report::PlanReport;

use crate::input::{Expectation, Input};
use crate::recover::read_log;

/// In a folder with more inputs than this, a log is tried only with the plans named like it.
const MOST_NEIGHBOURS: usize = 8;

/// A position among the reports, and the input that gave that one alone.
type Entry<'a> = (usize, &'a Input);

/// Puts one report in the place of each plan and its log. Returns a notice for each log that looks
/// like a plan's, and is left by itself.
pub fn join(plans: &mut Vec<PlanReport>, inputs: &[Input], options: &Options) -> Vec<String> {
    if options.log.is_some() || plans.iter().all(|plan| plan.recovery.is_none()) {
        return Vec::new();
    }
    let (mut notices, mut is_joined) = (Vec::new(), vec![false; plans.len()]);
    for group in neighbours(plans, inputs) {
        for &(log_at, log) in &group {
            let Some(recovery) = plans[log_at].recovery.as_ref() else { continue };
            // Found in a folder, a log that went well may be an old one, and would clear findings.
            if recovery.is_needless() && log.expectation != Expectation::Given {
                continue;
            }
            let candidates =
                group.iter().filter(|(at, _)| plans[log_at].may_be_log_of(&plans[*at]));
            match only_fit(log, candidates, options) {
                Ok(Some((at, joined))) => (plans[at], is_joined[log_at]) = (joined, true),
                Ok(None) => {}
                Err(why) => notices.push(format!("{} is judged by itself: {why}", log.name)),
            }
        }
    }
    let mut is_joined = is_joined.into_iter();
    plans.retain(|_| is_joined.next() != Some(true));
    notices
}

/// The inputs that may belong together: those of one folder, or the only two that were named.
fn neighbours<'a>(plans: &[PlanReport], inputs: &'a [Input]) -> Vec<Vec<Entry<'a>>> {
    let by_name: HashMap<&str, &Input> = inputs.iter().map(|it| (it.name.as_str(), it)).collect();
    let is_pair = inputs.len() == 2 && inputs.iter().all(|it| it.expectation == Expectation::Given);
    let mut folders: BTreeMap<Option<&Path>, Vec<Entry<'_>>> = BTreeMap::new();
    for (at, plan) in plans.iter().enumerate() {
        if let Some(&input) = by_name.get(plan.source.as_str()) {
            folders.entry(input.path.parent().filter(|_| !is_pair)).or_default().push((at, input));
        }
    }
    let split = |folder: Vec<Entry<'a>>| {
        let is_crowded = folder.len() > MOST_NEIGHBOURS;
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for entry in folder {
            groups.entry(entry.1.path.file_stem().filter(|_| is_crowded)).or_default().push(entry);
        }
        groups.into_values()
    };
    folders.into_values().flat_map(split).collect()
}

fn only_fit<'a>(
    log: &Input,
    candidates: impl Iterator<Item = &'a Entry<'a>>,
    options: &Options,
) -> Result<Option<(usize, PlanReport)>, String> {
    let (mut fits, mut refusal) = (Vec::new(), None);
    for (at, plan) in candidates {
        if !plan.path.is_file() || !log.path.is_file() {
            return Err("to join it to a plan where either is piped in, give it with --log".into());
        }
        let log = read_log(&log.path).map_err(|failure| failure.to_string())?;
        match plan.analyse(&mut Options { log: Some(log), ..options.clone() }) {
            Ok(joined) => fits.extend(joined.into_iter().map(|report| (*at, report))),
            Err(failure) => refusal = Some(crate::input::describe(&failure)),
        }
    }
    match (fits.len(), refusal) {
        (0, Some(refusal)) => Err(refusal),
        (2.., _) => Err("it fits several plans; name one, and give the log with --log".into()),
        _ => Ok(fits.pop()),
    }
}
