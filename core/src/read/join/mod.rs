//! Gives a plan the log of its apply, where the two were read apart.

mod fitting;

use rustc_hash::FxHashMap;

use self::fitting::Fitting;
use crate::options::Log;
use crate::plan::{ApplyLog, Ending, Plan};
use crate::terms::{Caveat, CaveatCode, InputForm};
use crate::{Error, ErrorCode};

const HOW: &str = "Keep one with `terraform apply tfplan 2>&1 | tee apply.log`.";

/// Reads a plan and the log of its apply. They may be the same bytes, if the log is all there is.
pub fn read_with_log(input: &[u8], log: &Log) -> Result<Vec<Plan>, Error> {
    let refusal =
        |code, problem: &str| Error::new(code, format!("the log {}: {problem}", log.name));
    let mut runs = super::read(&log.bytes).map_err(|error| match error.code {
        ErrorCode::Empty | ErrorCode::NotAPlan => {
            refusal(error.code, &format!("it shows no step and no error of an apply. {HOW}"))
        }
        code => refusal(code, &error.message),
    })?;
    let is_alone = input == log.bytes;
    let mut plans = if is_alone { Vec::new() } else { super::read(input)? };
    runs.retain(|run| run.apply_log.is_some() || is_alone);
    if runs.iter().all(|run| run.apply_log.is_none()) {
        if is_alone {
            let problem = format!("it shows no apply, so give the apply's log too. {HOW}");
            return Err(Error::new(ErrorCode::NotAPlan, problem));
        }
        let problem = format!("it is a plan, and shows no apply. The plan goes first. {HOW}");
        return Err(refusal(ErrorCode::NotAPlan, &problem));
    }
    for given in runs.iter_mut().filter_map(|run| run.apply_log.as_mut()) {
        (given.is_given, given.name) = (true, (!is_alone).then(|| log.name.clone()));
        given.ending.get_or_insert(Ending::Errors);
    }
    if is_alone {
        return Ok(runs);
    }
    let joined = join_each(&mut plans, &runs).map_err(|why| {
        refusal(ErrorCode::Malformed, &format!("it is not the log of this plan, as {why}"))
    })?;
    if let Some(first) = plans.iter_mut().find_map(|plan| plan.apply_log.as_mut()) {
        first.other_runs = runs.len().saturating_sub(joined);
    }
    Ok(plans)
}

/// Joins by unit, or else the one pair that fits. Returns how many plans got a log.
fn join_each(plans: &mut [Plan], runs: &[Plan]) -> Result<usize, String> {
    if plans.iter().any(is_applied) {
        return Err("the plan has a log of its own".into());
    }
    let units: FxHashMap<_, _> = runs.iter().map(|run| (run.unit.as_deref(), run)).collect();
    let mut pairs = Vec::new();
    let mut reason = "no unit has the same name in both".to_owned();
    for (at, plan) in plans.iter().enumerate() {
        let namesake = units.get(&plan.unit.as_deref()).filter(|_| plan.unit.is_some());
        let candidates = match namesake {
            Some(run) => std::slice::from_ref(*run),
            None if plans.len() == 1 || runs.len() == 1 => runs,
            None => continue,
        };
        let fitting = Fitting::new(plan);
        // An error that names nothing fits every plan.
        let is_sole = namesake.is_some() || plans.len() + runs.len() == 2;
        for run in candidates.iter().filter(|run| is_sole || has_steps(run)) {
            match fitting.of(run) {
                Ok(log) => pairs.push((at, run, log, namesake.is_some())),
                Err(misfit) if namesake.is_some() => return Err(misfit.to_string()),
                Err(misfit) => reason = misfit.to_string(),
            }
        }
    }
    match pairs.len() {
        0 => return Err(reason),
        2.. if pairs.iter().any(|(.., is_named)| !is_named) => {
            return Err("several runs or plans fit alike; give one of each".into());
        }
        _ => {}
    }
    let joined = pairs.len();
    pairs.into_iter().for_each(|(at, run, log, _)| join(&mut plans[at], run, log));
    Ok(joined)
}

/// Joins the two, if an input holds nothing but one plan and a log that is clearly its own.
pub fn join_within(plans: &mut Vec<Plan>) {
    let [first, second] = plans.as_mut_slice() else { return };
    let (plan, run) = if is_applied(first) { (second, &*first) } else { (first, &*second) };
    if plan.apply_log.is_none()
        && is_applied(run)
        && has_steps(run)
        && plan.unit == run.unit
        && let Ok(log) = Fitting::new(plan).of(run)
    {
        join(plan, run, log);
        *plans = vec![std::mem::take(plan)];
    }
}

fn is_applied(plan: &Plan) -> bool {
    plan.input == InputForm::ApplyLog
}

fn has_steps(run: &Plan) -> bool {
    run.apply_log.as_ref().is_some_and(|log| !log.steps.is_empty())
}

fn join(plan: &mut Plan, run: &Plan, log: ApplyLog) {
    if matches!(plan.input, InputForm::Text | InputForm::Stream) {
        plan.input = InputForm::ApplyLog;
    }
    let has = |plan: &Plan, code| plan.caveats.iter().any(|caveat| caveat.code == code);
    if has(run, CaveatCode::Errored) {
        let message = super::transcript::apply_failure(&log);
        plan.caveats.insert(0, Caveat::new(CaveatCode::Errored, message));
    } else if log.ending != Some(Ending::Complete) {
        plan.caveats.push(Caveat::new(CaveatCode::Incomplete, super::transcript::ENDS_EARLY));
    }
    if !has(plan, CaveatCode::Partial) {
        let partial = run.caveats.iter().filter(|caveat| caveat.code == CaveatCode::Partial);
        plan.caveats.extend(partial.cloned());
    }
    plan.tool.is_opentofu = plan.tool.is_opentofu.or(run.tool.is_opentofu);
    plan.destroy_mode = plan.destroy_mode.or(run.destroy_mode);
    plan.secrets.extend(&run.secrets);
    plan.apply_log = Some(log);
}
