//! Finds, among the inputs of a batch, the plan that each log is the apply of, as the command does.

use planlens_core::report::PlanReport;

/// In a folder with more inputs than this, a log is tried only with the plans named like it.
const MOST_NEIGHBOURS: usize = 8;

/// An input that gave one plan.
#[derive(Clone, Copy)]
pub struct Entry {
    pub input: u32,
    /// Its position among the plans.
    pub at: usize,
}

/// A log, and a plan that it is worth trying with.
pub struct Pair {
    pub plan: Entry,
    pub log: Entry,
    /// Their one report, or why there is none. Empty until they have been tried.
    pub joined: Result<Vec<PlanReport>, String>,
}

/// The pairs, log by log.
pub fn pairs(plans: &[PlanReport], entries: &[Entry]) -> Vec<Pair> {
    let place = |entry: &Entry| folder_and_stem(&plans[entry.at].source);
    let mut pairs = Vec::new();
    for &log in entries {
        let Some(recovery) = &plans[log.at].recovery else { continue };
        let (folder, stem) = place(&log);
        // Found in a folder, a log that went well may be an old one, and would clear findings.
        if recovery.is_needless() && !folder.is_empty() {
            continue;
        }
        let neighbours = || entries.iter().filter(|entry| place(entry).0 == folder);
        let is_crowded = neighbours().count() > MOST_NEIGHBOURS;
        for &plan in neighbours().filter(|entry| !is_crowded || place(entry).1 == stem) {
            if plans[log.at].may_be_log_of(&plans[plan.at]) {
                pairs.push(Pair { plan, log, joined: Ok(Vec::new()) });
            }
        }
    }
    pairs
}

/// Puts each pair's report in the place of its plan. Returns the positions of the logs that were
/// joined, in order, and a notice for each that looks like a plan's and is left by itself.
pub fn join(plans: &mut [PlanReport], mut pairs: Vec<Pair>) -> (Vec<usize>, Vec<String>) {
    let (mut used, mut notices) = (Vec::new(), Vec::new());
    for tries in pairs.chunk_by_mut(|a, b| a.log.at == b.log.at) {
        let (log, mut fits, mut fit, mut refusal) = (tries[0].log.at, 0, None, None);
        // An earlier log may have taken the plan.
        for pair in tries.iter_mut().filter(|pair| plans[pair.plan.at].recovery.is_none()) {
            match &mut pair.joined {
                Ok(reports) => {
                    fits += reports.len();
                    fit = reports.pop().map(|report| (pair.plan.at, report)).or(fit);
                }
                Err(why) => refusal = Some(why.as_str()),
            }
        }
        let why = match fit {
            Some((at, report)) if fits == 1 => {
                plans[at] = report;
                used.push(log);
                None
            }
            Some(_) => Some("it fits several plans; open it with only one"),
            None => refusal,
        };
        notices.extend(why.map(|why| format!("{} is judged by itself: {why}", plans[log].source)));
    }
    (used, notices)
}

/// Files that were opened one by one have no folder.
fn folder_and_stem(name: &str) -> (&str, &str) {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    (folder, file.rsplit_once('.').map_or(file, |(stem, _)| stem))
}
