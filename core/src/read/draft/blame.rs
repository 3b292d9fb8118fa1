//! Ties each error to the step that failed. Terraform names no resource when a delete fails, so
//! that takes the ids and words in the message.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Roster, Subject};
use crate::plan::{Address, ApplyLog, LoggedStep, Outcome, Resource, ResourceId, Text};
use crate::report::Op;

/// Past this many suspects, the words of a message are not trusted to single one out.
const MAX_SUSPECTS: usize = 32;

/// Errors that stop the whole run, whatever step is running.
const INTERRUPTIONS: [&str; 4] =
    ["execution halted", "operation canceled", "operation was canceled", "exited with code"];

/// The words by which a message tells what was being done. The earliest in the message counts.
const VERBS: [(&str, Op); 9] = [
    ("delet", Op::Delete),
    ("destroy", Op::Delete),
    ("detach", Op::Delete),
    ("terminat", Op::Delete),
    ("creat", Op::Create),
    ("launching", Op::Create),
    ("attaching", Op::Create),
    ("updat", Op::Update),
    ("modif", Op::Update),
];

/// One error message.
#[derive(Clone, Default)]
pub struct Failure {
    /// The resource that it names.
    pub address: Option<Address>,
    /// The block that it points at, which has no module or key.
    pub block: Option<Address>,
    /// Whether it names the destroy step.
    pub is_destroy: bool,
    /// Whether its form shows that Terraform wrote it, and not another program.
    pub is_certain: bool,
    pub message: String,
}

/// Marks the steps that failed. With `may_add_steps`, an error stands for a step whose own lines
/// were left out.
pub fn assign(
    mut failures: Vec<Failure>,
    may_add_steps: bool,
    log: &mut ApplyLog,
    roster: &mut Roster,
) {
    if failures.is_empty() {
        return;
    }
    let mut suspects = Suspects::new(log, roster.resources());
    // Old versions print an error when it happens and again at the end.
    let mut placed: FxHashSet<String> = FxHashSet::default();
    // Errors that name their resource go first, which leaves fewer suspects for the others.
    failures.sort_by_key(|failure| failure.address.is_none());
    for failure in failures {
        let lowercase = failure.message.to_lowercase();
        let is_repeat = placed.contains(&failure.message);
        let step = match suspects.take_running(&failure, &lowercase, roster.resources()) {
            None if is_repeat => continue,
            None if may_add_steps => suspects.add_step(&failure, &lowercase, log, roster),
            step => step,
        };
        placed.insert(failure.message.clone());
        match step {
            Some(at) => log.steps[at].outcome = Outcome::Failed(failure.message),
            None => log.other_errors.push(failure.message),
        }
    }
}

struct Suspects {
    /// The step that each object has running and that no error has been tied to yet.
    running: FxHashMap<ResourceId, usize>,
    by_address: FxHashMap<Address, Vec<ResourceId>>,
    by_id: FxHashMap<Text, Vec<ResourceId>>,
    blamed: FxHashSet<String>,
}

impl Suspects {
    fn new(log: &ApplyLog, resources: &[Resource]) -> Self {
        let steps = log.steps.iter().enumerate().filter(|(_, step)| step.outcome != Outcome::Done);
        let running: FxHashMap<_, _> = steps.map(|(at, step)| (step.resource, at)).collect();
        let mut by_address: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut by_id: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (at, resource) in resources.iter().enumerate() {
            if running.contains_key(&at) {
                by_address.entry(resource.address.clone()).or_default().push(at);
            }
            if let Some(id) = resource.before.get("id").as_str().filter(|_| resource.is_change()) {
                by_id.entry(id.into()).or_default().push(at);
            }
        }
        Self { running, by_address, by_id, blamed: FxHashSet::default() }
    }

    /// The changing objects whose ids the message quotes.
    fn quoted(&self, message: &str) -> Vec<ResourceId> {
        let words = message.split([' ', '(', ')', '"', '\'', ',', '[', ']']);
        let ids = words.filter_map(|word| self.by_id.get(word.trim_end_matches([':', '.'])));
        ids.flatten().copied().take(MAX_SUSPECTS + 1).collect()
    }

    fn take_running(
        &mut self,
        failure: &Failure,
        lowercase: &str,
        resources: &[Resource],
    ) -> Option<usize> {
        let culprit = match &failure.address {
            Some(address) => self.by_address.get_mut(address)?.pop()?,
            None if self.blamed.contains(&failure.message) => return None,
            None if INTERRUPTIONS.iter().any(|words| lowercase.contains(words)) => return None,
            None => {
                let mut suspects = self.quoted(&failure.message);
                suspects.retain(|at| self.running.contains_key(at));
                if suspects.is_empty() && self.running.len() <= MAX_SUSPECTS {
                    suspects.extend(self.running.keys());
                }
                single_out(suspects, failure, lowercase, resources)?
            }
        };
        self.blamed.insert(failure.message.clone());
        self.running.remove(&culprit)
    }

    fn add_step(
        &self,
        failure: &Failure,
        lowercase: &str,
        log: &mut ApplyLog,
        roster: &mut Roster,
    ) -> Option<usize> {
        let verbs = VERBS.iter().filter_map(|(verb, op)| Some((lowercase.find(verb)?, *op)));
        let op = if failure.is_destroy { Op::Delete } else { verbs.min()?.1 };
        // A refusal to plan, such as `prevent_destroy`, uses the same verbs.
        if lowercase.contains("prevent_destroy") {
            return None;
        }
        let quoted =
            || single_out(self.quoted(&failure.message), failure, lowercase, roster.resources());
        let subject = match (&failure.address, quoted()) {
            (Some(address), _) => Subject { address: address.clone(), deposed: None, id: None },
            (None, Some(at)) => {
                let Resource { address, deposed, .. } = &roster.resources()[at];
                Subject { address: address.clone(), deposed: deposed.clone(), id: None }
            }
            (None, None) => Subject { address: failure.block.clone()?, deposed: None, id: None },
        };
        let resource = roster.add_step(subject, op, None);
        log.steps.push(LoggedStep { resource, op, outcome: Outcome::Done });
        Some(log.steps.len() - 1)
    }
}

/// The one suspect that fits: by its block, or else by how much of its type the message spells.
fn single_out(
    mut suspects: Vec<ResourceId>,
    failure: &Failure,
    lowercase: &str,
    resources: &[Resource],
) -> Option<ResourceId> {
    suspects.sort_unstable();
    suspects.dedup();
    if let Some(block) = &failure.block {
        let name = |address: &Address| (address.type_name.clone(), address.name.clone());
        suspects.retain(|at| name(&resources[*at].address) == name(block));
    }
    let fit = |at: &ResourceId| {
        let words = resources[*at].type_name().split('_').skip(1);
        let places: Vec<usize> = words.filter_map(|word| lowercase.find(word)).collect();
        // A message names what failed before what stood in its way.
        places.iter().min().map(|first| (std::cmp::Reverse(*first), places.len()))
    };
    let best = suspects.iter().map(fit).max()?;
    suspects.retain(|at| fit(at) == best);
    (suspects.len() == 1).then(|| suspects[0])
}
