//! Turns an apply's progress lines into its steps.

use rustc_hash::FxHashMap;

use super::failure::Failure;
use super::progress::Progress;
use super::record::Transcript;
use super::roster::Roster;
use crate::plan::{Address, ApplyLog, Ending, LoggedStep, Outcome};
use crate::terms::Op;

/// The steps in the order in which they started. A paste may begin in the middle of one.
pub fn replay(lines: Vec<Progress>, roster: &mut Roster) -> ApplyLog {
    let mut log = ApplyLog::default();
    // Only a step's first line has the deposed key, so later ones are matched without it.
    let mut running: FxHashMap<(Address, Op), Vec<usize>> = FxHashMap::default();
    for Progress { subject, op, outcome, values } in lines {
        let alike = running.entry((subject.address.clone(), op)).or_default();
        if outcome.is_none() || alike.is_empty() {
            log.starts_late |= outcome.is_some();
            alike.push(log.steps.len());
            let id = subject.id.clone().filter(|_| matches!(op, Op::Delete | Op::Update));
            let resource = roster.add_step(subject, op, values);
            let outcome = Outcome::Running { seconds: 0 };
            log.steps.push(LoggedStep { resource, op, outcome, id, is_implied: false });
        }
        let Some(outcome) = outcome else { continue };
        let goes_on = matches!(outcome, Outcome::Running { .. });
        let latest = if goes_on { alike.last().copied() } else { alike.pop() };
        if let Some(at) = latest {
            log.steps[at].outcome = outcome;
        }
    }
    log
}

/// How the run ended, if it was an apply.
pub fn ending(transcript: &Transcript, log: &ApplyLog) -> Ending {
    // The error of a delete names no resource, so it may look like any program's.
    let mut open = log.steps.iter().filter(|step| step.outcome != Outcome::Done);
    let takes_any = log.steps.is_empty() || open.any(|step| step.op == Op::Delete);
    let follows_a_shutdown = |failure: &Failure| match failure.trouble() {
        // After steps, a refusal is that of a second attempt.
        Some(trouble) => !trouble.is_refusal() || log.steps.is_empty(),
        None if failure.is_exit_notice() || failure.is_bygone() => false,
        None => takes_any || failure.is_from_terraform() || failure.op().is_some(),
    };
    let has_last_word = transcript.failures.iter().any(follows_a_shutdown);
    match transcript.interrupts {
        _ if transcript.applied.is_some() => Ending::Complete,
        0 if has_last_word => Ending::Errors,
        1 if has_last_word => Ending::Interrupted,
        _ => Ending::Abrupt,
    }
}
