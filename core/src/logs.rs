//! Finds, among many inputs, the plan that each log is the apply of.
//!
//! [`pairs`] says what is worth trying. The host, which has the bytes, checks each pair's plan with
//! its [`Options::log`](crate::Options::log). [`join`] then puts the results in place.

use rustc_hash::FxHashMap;

use crate::report::PlanReport;

/// In a folder with more inputs than this, a log is tried only with the plans named like it.
const MOST_NEIGHBOURS: usize = 8;

/// An input that gave one plan.
pub struct Entry<'a> {
    /// The plan's position among the reports.
    pub at: usize,
    /// Only inputs of one folder are paired.
    pub folder: &'a str,
    /// Its file's name, without the ending.
    pub stem: &'a str,
    /// Whether it was found by a search, and not named.
    pub is_found: bool,
}

/// A log, and a plan that it is worth trying with.
pub struct Pair {
    /// The plan's position among the reports.
    pub plan: usize,
    /// The log's.
    pub log: usize,
    /// Their one report, or why there is none. The host fills it in.
    pub joined: Result<Vec<PlanReport>, String>,
}

/// The pairs, log by log.
pub fn pairs(plans: &[PlanReport], entries: &[Entry<'_>]) -> Vec<Pair> {
    let mut neighbours: FxHashMap<(&str, Option<&str>), Vec<usize>> = FxHashMap::default();
    for entry in entries {
        for stem in [None, Some(entry.stem)] {
            neighbours.entry((entry.folder, stem)).or_default().push(entry.at);
        }
    }
    let mut pairs = Vec::new();
    for &Entry { at: log, folder, stem, is_found } in entries {
        let Some(recovery) = &plans[log].recovery else { continue };
        // A log that went well may be an old one, and would clear findings.
        if recovery.is_needless() && is_found {
            continue;
        }
        let is_crowded = neighbours[&(folder, None)].len() > MOST_NEIGHBOURS;
        for &plan in &neighbours[&(folder, is_crowded.then_some(stem))] {
            if plans[log].may_be_log_of(&plans[plan]) {
                pairs.push(Pair { plan, log, joined: Ok(Vec::new()) });
            }
        }
    }
    pairs
}

/// Puts each pair's report in the place of its plan. Returns the positions of the logs that were
/// used up, in order, and a notice for each that looks like a plan's and is left by itself.
pub fn join(plans: &mut [PlanReport], mut pairs: Vec<Pair>) -> (Vec<usize>, Vec<String>) {
    let (mut used, mut notices) = (Vec::new(), Vec::new());
    for tries in pairs.chunk_by_mut(|a, b| a.log == b.log) {
        let (log, mut fits, mut refusal) = (tries[0].log, Vec::new(), None);
        for Pair { plan, joined, .. } in tries {
            match joined {
                Ok(reports) => fits.extend(reports.drain(..).map(|report| (*plan, report))),
                Err(why) => refusal = Some(why.as_str()),
            }
        }
        let is_only = fits.len() == 1;
        let why = match fits.pop() {
            None => refusal,
            Some(_) if !is_only => Some("it fits several plans; give it with only one"),
            Some((at, report)) if plans[at].recovery.is_none() => {
                plans[at] = report;
                used.push(log);
                None
            }
            Some((at, report)) if adds_nothing(&report, &plans[at]) => {
                used.push(log);
                None
            }
            Some(_) => Some("its plan has another log, which says otherwise"),
        };
        notices.extend(why.map(|why| format!("{} is judged by itself: {why}", plans[log].source)));
    }
    (used, notices)
}

/// Whether a second log tells of the same apply, as the text and the JSON of one do.
fn adds_nothing(second: &PlanReport, first: &PlanReport) -> bool {
    let course = |plan: &PlanReport| {
        let broken = plan.recovery.iter().flat_map(|it| &it.broken).map(|it| it.kind);
        let statuses = plan.steps.iter().map(|step| step.status);
        (plan.verdict, Vec::from_iter(broken), Vec::from_iter(statuses))
    };
    course(second) == course(first)
}
