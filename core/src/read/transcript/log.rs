//! Turns an apply's progress lines into its steps.

use rustc_hash::FxHashMap;

use super::progress::Progress;
use super::roster::Roster;
use crate::plan::{Address, ApplyLog, LoggedStep, Outcome};
use crate::terms::Op;

/// The steps in the order in which they started. A paste may begin in the middle of one.
pub fn replay(lines: Vec<Progress>, roster: &mut Roster) -> ApplyLog {
    let mut steps: Vec<LoggedStep> = Vec::new();
    // Only a step's first line has the deposed key, so later ones are matched without it.
    let mut running: FxHashMap<(Address, Op), Vec<usize>> = FxHashMap::default();
    for Progress { subject, op, outcome, values } in lines {
        let alike = running.entry((subject.address.clone(), op)).or_default();
        if outcome.is_none() || alike.is_empty() {
            alike.push(steps.len());
            let resource = roster.add_step(subject, op, values);
            steps.push(LoggedStep { resource, op, outcome: Outcome::Running { seconds: 0 } });
        }
        let Some(outcome) = outcome else { continue };
        let latest = if outcome == Outcome::Done { alike.pop() } else { alike.last().copied() };
        if let Some(at) = latest {
            steps[at].outcome = outcome;
        }
    }
    ApplyLog { steps, ..ApplyLog::default() }
}
