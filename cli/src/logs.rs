//! Finds, among the inputs of a check, the plan that each log is the apply of.

use std::collections::HashMap;
use std::path::Path;

use planlens_core::Options;
use planlens_core::report::PlanReport;

use crate::input::{Expectation, Input};
use crate::recover::read_log;

/// Puts one report in the place of each plan and its log. Returns a notice for each log that looks
/// like a plan's, and is left by itself.
pub fn join(plans: &mut Vec<PlanReport>, inputs: &[Input], options: &Options) -> Vec<String> {
    if !plans.iter().any(PlanReport::may_be_a_log) {
        return Vec::new();
    }
    let inputs: HashMap<&str, &Input> = inputs.iter().map(|it| (it.name.as_str(), it)).collect();
    // An input of several plans is not among them.
    let input_of = |plan: &PlanReport| inputs.get(plan.source.as_str()).copied();
    let mut neighbours: HashMap<Option<&Path>, Vec<(usize, &Input)>> = HashMap::new();
    for (at, plan) in plans.iter().enumerate() {
        let Some(input) = input_of(plan) else { continue };
        let folder = input.path.parent().filter(|_| input.expectation != Expectation::Given);
        neighbours.entry(folder).or_default().push((at, input));
    }
    let (mut notices, mut is_joined) = (Vec::new(), vec![false; plans.len()]);
    for (folder, group) in &neighbours {
        for &(log_at, log) in group {
            let report = &plans[log_at];
            // Found in a folder, a log that went well may be an old one, which would clear findings.
            let is_needless = report.recovery.as_ref().is_some_and(|it| it.is_needless());
            let is_bare_error = report.recovery.is_none() && (folder.is_some() || group.len() > 2);
            if !report.may_be_a_log() || is_needless && folder.is_some() || is_bare_error {
                continue;
            }
            let candidates = group.iter().filter(|(at, _)| {
                group.len() == 2
                    && folder.is_none()
                    && plans[*at].recovery.is_none()
                    && *at != log_at
                    || report.may_be_log_of(&plans[*at])
            });
            match only_fit(log, candidates, options) {
                Ok(Some((at, joined))) => (plans[at], is_joined[log_at]) = (joined, true),
                Ok(None) => {}
                Err(why) => notices.push(format!("{} is judged by itself: {why}", log.name)),
            }
        }
    }
    let mut is_joined = is_joined.into_iter();
    plans.retain(|_| is_joined.next() != Some(true));
    notices.sort();
    notices
}

fn only_fit<'a>(
    log: &Input,
    candidates: impl Iterator<Item = &'a (usize, &'a Input)>,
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
