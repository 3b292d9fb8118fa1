//! What became of each step.

use rustc_hash::FxHashMap;

use crate::graph::StepId;
use crate::plan::{Address, ApplyLog, Ending, LoggedError, Outcome, ResourceId, Trouble};
use crate::query::Context;
use crate::report::StepStatus::{self, Done, Failed, Interrupted, NeverStarted};
use crate::terms::Op;

/// What the error of a step holds when the step was stopped from outside.
const STOPPED: [&str; 4] =
    ["signal: ", "context canceled", "Request cancelled", "execution halted"];

/// The course that an apply took.
pub struct Course<'a> {
    pub log: &'a ApplyLog,
    pub ending: Ending,
    /// By step; a join has none.
    pub statuses: Vec<Option<StepStatus>>,
    /// Whether each step got as far as the provider.
    pub started: Vec<bool>,
    pub errors: FxHashMap<StepId, Vec<&'a str>>,
    /// The errors of no step.
    pub loose: Vec<&'a LoggedError>,
    /// Whether it took no step, as the plan was stale or the state locked.
    pub is_refused: bool,
    /// Whether something must have run that the log has no line for.
    pub has_gaps: bool,
}

impl<'a> Course<'a> {
    pub fn new(cx: &Context<'a>, log: &'a ApplyLog, ending: Ending) -> Self {
        let unlogged = if ending == Ending::Complete { Done } else { NeverStarted };
        let statuses = cx.order.steps().map(|step| step.resource.map(|_| unlogged));
        let is_refused = log.steps.is_empty() && log.other_errors.iter().any(is_refusal);
        let mut course = Self {
            log,
            ending,
            statuses: statuses.collect(),
            started: vec![false; cx.order.steps().len()],
            errors: FxHashMap::default(),
            loose: Vec::new(),
            is_refused,
            has_gaps: log.starts_late
                || log.steps.is_empty()
                    && log.other_errors.iter().any(|it| follows_a_start(&it.message)),
        };
        course.place_errors(cx);
        if ending == Ending::Complete {
            course.has_gaps = false;
        } else if !is_refused && cx.order.assumptions().len() == 0 {
            course.infer_from_order(cx);
        }
        course
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty() || !self.loose.is_empty()
    }

    fn place_errors(&mut self, cx: &Context<'a>) {
        let log = self.log;
        let is_unplaced = |it: &LoggedError| it.trouble.is_none() && it.address.is_none();
        let has_unplaced = log.other_errors.iter().any(is_unplaced);
        let mut by_resource: Vec<(ResourceId, &str)> = Vec::new();
        for logged in &log.steps {
            let step = cx.order.step(logged.resource, logged.op);
            let status = match &logged.outcome {
                Outcome::Done => Done,
                Outcome::Running { .. } if self.ending == Ending::Errors && has_unplaced => Failed,
                Outcome::Running { .. } => {
                    // An apply that ends by itself has a last line or an error for each step.
                    self.has_gaps |= self.ending == Ending::Errors;
                    Interrupted
                }
                Outcome::Failed(message) => {
                    match step.filter(|_| !message.is_empty()) {
                        Some(step) => self.errors.entry(step).or_default().push(message),
                        None if message.is_empty() => {}
                        None => by_resource.push((logged.resource, message)),
                    }
                    let is_stopped = STOPPED.iter().any(|words| message.contains(words));
                    let was_told_to_stop = self.ending != Ending::Errors;
                    if was_told_to_stop && (is_stopped || message.is_empty()) {
                        Interrupted
                    } else {
                        Failed
                    }
                }
            };
            if let Some(step) = step.filter(|step| !self.started[*step] || !logged.is_implied) {
                (self.statuses[step], self.started[step]) = (Some(status), true);
                self.has_gaps |= logged.is_implied;
            }
        }
        for error in &log.other_errors {
            match error.address.as_ref().and_then(|address| changed_at(cx, address)) {
                Some(id) => by_resource.push((id, &error.message)),
                None => self.loose.push(error),
            }
        }
        by_resource.into_iter().for_each(|(id, message)| self.blame(cx, id, message));
    }

    /// An error that names a resource but no running step comes from before its write or after it,
    /// as that of a condition does.
    fn blame(&mut self, cx: &Context<'a>, id: ResourceId, message: &'a str) {
        let delete = cx.order.step(id, Op::Delete);
        let stopped = delete.filter(|it| matches!(self.statuses[*it], Some(Failed | Interrupted)));
        let Some(step) = stopped.or(cx.order.write_step(id)).or(delete) else { return };
        self.errors.entry(step).or_default().push(message);
        if self.statuses[step] == Some(NeverStarted) {
            (self.statuses[step], self.started[step]) = (Some(Failed), follows_a_start(message));
            self.has_gaps |= self.started[step];
        }
    }

    /// A step starts only when all that it waits for is done, and after an error every step that
    /// can still start does.
    fn infer_from_order(&mut self, cx: &Context<'a>) {
        let steps = 0..self.statuses.len();
        let mut is_awaited = vec![false; steps.len()];
        for step in steps.clone().rev() {
            if is_awaited[step] && self.statuses[step] == Some(NeverStarted) {
                self.has_gaps |= !may_leave_no_line(cx, step);
                self.statuses[step] = Some(Done);
            }
            if is_awaited[step] || self.statuses[step].is_some_and(|it| it != NeverStarted) {
                cx.order.waits_for(step).for_each(|earlier| is_awaited[earlier] = true);
            }
        }
        // The error of an output, a provider or an unchanged resource holds up steps unseen.
        let is_harmless =
            |it: &&LoggedError| it.trouble == Some(Trouble::LockKept) || is_refusal(it);
        if self.ending != Ending::Errors || !self.loose.iter().all(is_harmless) {
            return;
        }
        let mut is_passed = vec![false; steps.len()];
        for step in steps {
            let is_ready = cx.order.waits_for(step).all(|earlier| is_passed[earlier]);
            if is_ready && self.statuses[step] == Some(NeverStarted) {
                match may_leave_no_line(cx, step) && !self.has_gaps {
                    true => self.statuses[step] = Some(Done),
                    false => self.has_gaps = true,
                }
            }
            is_passed[step] = is_ready
                && self.statuses[step].is_none_or(|status| status == Done)
                && !self.errors.contains_key(&step);
        }
    }
}

fn is_refusal(error: &LoggedError) -> bool {
    error.trouble.is_some_and(Trouble::is_refusal)
}

/// Whether the error can only come from a step that had started.
fn follows_a_start(message: &str) -> bool {
    let summary = message.lines().next().unwrap_or_default().to_lowercase();
    let words = summary.trim_start_matches("error ");
    words.ends_with("provisioner error")
        || ["creating ", "deleting ", "updating ", "waiting "]
            .iter()
            .any(|it| words.starts_with(it))
}

/// The current object at an address, if it has a step.
fn changed_at(cx: &Context<'_>, address: &Address) -> Option<ResourceId> {
    let first = cx.plan.resources.partition_point(|it| it.address < *address);
    let mut objects =
        (first..cx.plan.resources.len()).take_while(|id| cx.resource(*id).address == *address);
    objects.find(|&id| cx.order.write_step(id).or(cx.order.step(id, Op::Delete)).is_some())
}

/// An update leaves no line when its unknown values turn out to be the old ones, and old versions
/// print none for a read.
fn may_leave_no_line(cx: &Context<'_>, step: StepId) -> bool {
    let step = cx.order.get(step);
    let has_unknown = || step.resource.is_some_and(|id| cx.resource(id).after.has_unknown());
    step.op == Op::Read || step.op == Op::Update && has_unknown()
}
