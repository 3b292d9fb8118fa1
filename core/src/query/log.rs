//! What the log of an apply adds to what its plan predicts.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::catalog::AnyEntry;
use crate::plan::{ApplyLog, Ending, LoggedError, Outcome, ResourceId};
use crate::terms::Op;

/// A step that is known to hang counts as hanging once it has run this long.
const HANG_SECONDS: u64 = 60;

/// What a log shows of one hazard.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Evidence {
    /// The step failed with this wording from the catalog.
    Failed(String),
    /// The log ends after the step has run for this many seconds.
    Hanging(u64),
}

/// The logged steps, by resource.
#[derive(Debug, Default)]
pub struct Log<'a> {
    outcomes: FxHashMap<(ResourceId, Op), &'a Outcome>,
    /// The errors that name no step.
    loose_errors: &'a [LoggedError],
    /// What those show of each entry, which is known by the address of its wordings.
    loose_evidence: RefCell<FxHashMap<*const String, Option<Evidence>>>,
    /// Whether every step is done, with a line in the log or without.
    is_complete: bool,
    pub destroyed: Vec<ResourceId>,
}

impl<'a> Log<'a> {
    pub fn new(log: &'a ApplyLog) -> Self {
        let steps = log.steps.iter();
        let deletes = steps.clone().filter(|s| s.op == Op::Delete && s.outcome == Outcome::Done);
        Self {
            outcomes: steps.map(|step| ((step.resource, step.op), &step.outcome)).collect(),
            loose_errors: &log.other_errors,
            loose_evidence: RefCell::default(),
            is_complete: log.ending == Some(Ending::Complete),
            destroyed: deletes.map(|step| step.resource).collect(),
        }
    }

    pub fn is_done(&self, id: ResourceId, op: Op) -> bool {
        self.is_complete || self.outcomes.get(&(id, op)) == Some(&&Outcome::Done)
    }

    /// Whether the step shows the entry's error or its hang.
    pub fn evidence(&self, id: ResourceId, op: Op, entry: &AnyEntry) -> Option<Evidence> {
        let failure =
            |text: &str| entry.recognises(text).map(|error| Evidence::Failed(error.to_owned()));
        let loose_failure = || {
            let mut known = self.loose_evidence.borrow_mut();
            let search = || self.loose_errors.iter().find_map(|error| failure(&error.message));
            known.entry(entry.errors.as_ptr()).or_insert_with(search).clone()
        };
        match self.outcomes.get(&(id, op))? {
            Outcome::Done => None,
            Outcome::Failed(message) if message.is_empty() => loose_failure(),
            Outcome::Failed(message) => failure(message),
            Outcome::Running { seconds } => loose_failure().or_else(|| {
                let hangs = entry.wait.is_some() && *seconds >= HANG_SECONDS;
                hangs.then_some(Evidence::Hanging(*seconds))
            }),
        }
    }

    /// Whether the step failed with the entry's error.
    pub fn confirms(&self, id: ResourceId, op: Op, entry: &AnyEntry) -> bool {
        matches!(self.evidence(id, op, entry), Some(Evidence::Failed(_)))
    }
}
