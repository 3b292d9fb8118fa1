//! Ties each error to the step that failed. Terraform names no resource when a delete fails, so
//! that takes the ids and words in the message.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::failure::Failure;
use super::progress::Subject;
use super::roster::Roster;
use crate::plan::{Address, ApplyLog, LoggedStep, Outcome, Resource, ResourceId, Text};
use crate::terms::Op;

/// Past this many suspects, the words of a message are not trusted to single one out.
const MAX_SUSPECTS: usize = 32;

/// Marks the steps that failed. With `may_add_steps`, an error stands for a step whose own lines
/// were left out.
pub fn assign(failures: &[Failure], may_add_steps: bool, log: &mut ApplyLog, roster: &mut Roster) {
    if failures.is_empty() {
        return;
    }
    let mut suspects = Suspects::new(log, roster.resources());
    let is_refused = failures.iter().any(Failure::is_refusal);
    let own = failures.iter().filter(|it| !it.is_bygone());
    let (named, unnamed): (Vec<_>, Vec<_>) = own.partition(|f| f.address.is_some());
    let mut copies: FxHashMap<&str, usize> = FxHashMap::default();
    unnamed.iter().for_each(|failure| *copies.entry(&failure.message).or_default() += 1);
    // Old versions print an error when it happens, and again at the end with or without its address.
    let mut told: FxHashSet<(Option<&Address>, &str)> = FxHashSet::default();
    let mut named_messages: FxHashSet<&str> = FxHashSet::default();
    // Errors that name their resource go first, which leaves fewer suspects for the others.
    for failure in named.into_iter().chain(unnamed) {
        let message = failure.message.as_str();
        let running = match &failure.address {
            Some(address) => {
                named_messages.insert(message);
                suspects.by_address.get_mut(address).and_then(Vec::pop)
            }
            None if failure.trouble().is_some() => None,
            None if named_messages.contains(message) => continue,
            None => suspects.guess_running(failure, copies[message], roster.resources()),
        };
        let is_news = told.insert((failure.address.as_ref(), message));
        let outcome = Outcome::Failed(message.to_owned());
        if let Some((at, _)) = running.and_then(|culprit| suspects.running.remove(&culprit)) {
            log.steps[at].outcome = outcome;
        } else if is_news {
            match failure.op().zip(suspects.subject(failure, roster.resources())) {
                Some((op, subject)) if may_add_steps && failure.trouble().is_none() => {
                    let resource = roster.add_step(subject, op, None);
                    log.steps.push(LoggedStep {
                        resource,
                        op,
                        outcome,
                        id: None,
                        is_implied: true,
                    });
                }
                _ if failure.is_exit_notice() && (is_refused || !log.steps.is_empty()) => {}
                _ => log.other_errors.push(failure.apart()),
            }
        }
    }
}

struct Suspects {
    /// The step that each object has running and that no error has been tied to yet.
    running: FxHashMap<ResourceId, (usize, Op)>,
    by_address: FxHashMap<Address, Vec<ResourceId>>,
    by_id: FxHashMap<Text, Vec<ResourceId>>,
}

impl Suspects {
    fn new(log: &ApplyLog, resources: &[Resource]) -> Self {
        let steps = log.steps.iter().enumerate().filter(|(_, step)| step.outcome != Outcome::Done);
        let running: FxHashMap<_, _> = steps.map(|(at, s)| (s.resource, (at, s.op))).collect();
        let mut by_address: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut by_id: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (at, resource) in resources.iter().enumerate() {
            if running.contains_key(&at) {
                by_address.entry(resource.address.clone()).or_default().push(at);
            }
            if let Some(id) =
                resource.before.get("id").shown_text().filter(|_| resource.is_change())
            {
                by_id.entry(id.into()).or_default().push(at);
            }
        }
        Self { running, by_address, by_id }
    }

    /// The changing objects whose ids the message quotes.
    fn quoted(&self, message: &str) -> Vec<ResourceId> {
        let words = message.split([' ', '\n', '(', ')', '"', '\'', ',', '[', ']']);
        let ids = words.filter_map(|word| self.by_id.get(word.trim_end_matches([':', '.'])));
        ids.flatten().copied().take(MAX_SUSPECTS).collect()
    }

    /// The running object that an error is about. When the same message comes once for each of
    /// several that fit alike, they all failed, and any of them will do.
    fn guess_running(
        &self,
        failure: &Failure,
        copies: usize,
        resources: &[Resource],
    ) -> Option<ResourceId> {
        let mut suspects = self.quoted(&failure.message);
        suspects.retain(|at| self.running.contains_key(at));
        if suspects.is_empty() && self.running.len() <= MAX_SUSPECTS && !failure.is_interruption() {
            suspects.extend(self.running.keys());
        }
        let mut best = best_fits(suspects, failure, resources);
        if best.len() > 1 {
            let op = failure.op().unwrap_or(Op::Delete);
            best.retain(|at| self.running[at].1 == op);
        }
        best.first().copied().filter(|_| best.len() <= copies)
    }

    /// The object that an error is about, when no step of it is running.
    fn subject(&self, failure: &Failure, resources: &[Resource]) -> Option<Subject> {
        let quoted = best_fits(self.quoted(&failure.message), failure, resources);
        let (address, deposed) = match (&failure.address, quoted.as_slice()) {
            (Some(address), _) => (address, None),
            (None, [only]) => (&resources[*only].address, resources[*only].deposed.clone()),
            (None, _) => (failure.block.as_ref()?, None),
        };
        Some(Subject { address: address.clone(), deposed, id: None })
    }
}

/// The suspects in the block that the error points at whose type its message spells best.
fn best_fits(
    mut suspects: Vec<ResourceId>,
    failure: &Failure,
    resources: &[Resource],
) -> Vec<ResourceId> {
    suspects.sort_unstable();
    suspects.dedup();
    if let Some(block) = &failure.block {
        let name = |address: &Address| (address.type_name.clone(), address.name.clone());
        suspects.retain(|at| name(&resources[*at].address) == name(block));
    }
    let headline = failure.headline();
    let fit = |at: &ResourceId| {
        let words = resources[*at].type_name().split('_').skip(1);
        let places: Vec<usize> = words.filter_map(|word| headline.find(word)).collect();
        // A message names what failed before what stood in its way.
        places.iter().min().map(|first| (Reverse(*first), places.len()))
    };
    let best = suspects.iter().map(fit).max().flatten();
    suspects.retain(|at| fit(at) == best);
    suspects
}
