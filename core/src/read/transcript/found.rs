//! Tells where one plan ends and the next begins, in an input that may hold several.

use rustc_hash::{FxHashMap, FxHashSet};

use super::counts::Counts;
use super::finish::into_plan;
use super::progress::{Progress, Subject};
use super::record::Transcript;
use crate::plan::{Action, Address, Mode, Outcome, Plan, Resource, Tool};
use crate::read::{join, refusal};
use crate::terms::{Caveat, CaveatCode, Op};
use crate::{Error, ErrorCode};

/// The plans of an input, the last of them still being read.
#[derive(Default)]
pub struct Found {
    earlier: Vec<Transcript>,
    current: Transcript,
    /// The data sources that the current plan reads during its apply.
    planned_reads: FxHashSet<Address>,
    documents: Vec<Plan>,
    /// Why the first JSON document that is no plan was refused.
    other_document: Option<Error>,
    /// What the input is, should it turn out to hold no plan.
    other_kind: Option<Error>,
    /// Whether there are bytes among the text that no text has.
    pub has_binary_part: bool,
    /// The program last named, which holds for the plans that follow.
    pub tool: Tool,
    /// How many units the input says that it covers.
    pub expected_units: usize,
}

impl Found {
    pub fn current(&mut self) -> &mut Transcript {
        &mut self.current
    }

    pub fn begin_unit(&mut self, name: Option<&str>) {
        self.begin_next();
        self.current.unit = name.map(Into::into);
    }

    fn begin_next(&mut self) {
        let next = Transcript { unit: self.current.unit.clone(), ..Transcript::default() };
        let mut ended = std::mem::replace(&mut self.current, next);
        ended.tool = self.tool;
        self.planned_reads = FxHashSet::default();
        match self.earlier.last_mut().filter(|last| last.unit == ended.unit && !last.has_log()) {
            _ if !ended.has_content() && !ended.has_error() => {}
            Some(last) if is_sequel(last, &ended) => absorb(last, ended),
            Some(last) if is_preview(last, &ended) => *last = ended,
            _ => self.earlier.push(ended),
        }
    }

    /// The plan that a line from a plan's start belongs to: a new one, if the last has ended.
    pub fn opening(&mut self) -> &mut Transcript {
        if self.current.concluded || self.current.has_log() {
            self.begin_next();
        }
        &mut self.current
    }

    /// Takes the line that introduces a plan's changes.
    pub fn announce(&mut self) -> &mut Transcript {
        if !self.current.changes.is_empty() {
            self.begin_next();
        }
        let transcript = self.opening();
        (transcript.announced, transcript.in_drift) = (true, false);
        transcript
    }

    pub fn refresh(&mut self, subject: Subject) {
        // Data sources are read during an apply too, so they do not start a plan.
        let is_managed = subject.address.mode == Mode::Managed;
        let transcript = if is_managed { self.opening() } else { &mut self.current };
        transcript.refreshed.push(subject);
    }

    pub fn drift(&mut self, resource: Resource) {
        self.opening().drift.push(resource);
    }

    pub fn change(&mut self, resource: Resource) {
        self.opening().in_drift = false;
        if resource.action == Action::Read {
            self.planned_reads.insert(resource.address.clone());
        }
        self.current.changes.push(resource);
    }

    /// Takes a `Plan:` line. Comments repeat it before or after the plan, so an equal one is no news.
    pub fn summary(&mut self, counts: Counts) {
        if self.current.summary.is_some_and(|earlier| earlier != counts) {
            self.begin_next();
        }
        self.current.summary = Some(counts);
        self.current.in_drift = false;
        self.current.concluded = counts.is_zero() || !self.current.changes.is_empty();
    }

    pub fn no_changes(&mut self) {
        if self.current.announced || !self.current.changes.is_empty() {
            self.begin_next();
        }
        self.summary(Counts::default());
    }

    /// The plan that a list of changed outputs belongs to.
    pub fn outputs(&mut self) -> &mut Transcript {
        if !self.current.outputs.is_empty() {
            self.begin_next();
        }
        &mut self.current
    }

    /// Takes the sentence that ends a plan in which only outputs change.
    pub fn only_outputs(&mut self) {
        if self.current.summary.is_none() {
            self.summary(Counts::default());
        }
    }

    pub fn progress(&mut self, progress: Progress) {
        if progress.op == Op::Read && !self.planned_reads.contains(&progress.subject.address) {
            let is_done = progress.outcome == Some(Outcome::Done);
            self.current.reads.extend(is_done.then(|| progress.subject.address.clone()));
            self.refresh(progress.subject);
        } else {
            self.current.note_progress(progress);
        }
    }

    /// Takes the result of reading a JSON document among the lines.
    pub fn document(&mut self, read: Result<Plan, Error>) -> Result<(), Error> {
        match read {
            Ok(plan) => self.documents.push(Plan { unit: self.current.unit.clone(), ..plan }),
            Err(error) if error.code == ErrorCode::NotAPlan => {
                self.other_document.get_or_insert(error);
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Notes what a text is. The first such note is the refusal, if no plan is found.
    pub fn note_other(&mut self, kind: impl FnOnce() -> Error) {
        if !self.has_content() {
            self.other_kind.get_or_insert_with(kind);
        }
    }

    /// An error alone may be any program's. Beside a plan, it is that of a run that failed.
    fn has_content(&self) -> bool {
        !self.documents.is_empty()
            || self.earlier.iter().chain([&self.current]).any(Transcript::has_content)
    }

    /// The plans, each with a name of its own if there are several.
    pub fn into_plans(mut self) -> Result<Vec<Plan>, Error> {
        self.begin_next();
        if !self.has_content() {
            return Err(self.other_document.or(self.other_kind).unwrap_or_else(refusal::empty));
        }
        // A job's log may show other JSON beside its plan, but a list of plans must be all plans.
        if let Some(other) =
            self.other_document.filter(|_| !self.earlier.iter().any(Transcript::has_plan))
        {
            return Err(refusal::among_plans(other));
        }
        let mut plans: Vec<Plan> = self.earlier.into_iter().map(into_plan).collect();
        plans.append(&mut self.documents);
        join::join_within(&mut plans);
        let (expected, count) = (self.expected_units, plans.len());
        let missing_units = (count < expected).then(|| format!(
            "The comment covers {expected} projects, but shows the plans of {count}. Add the comments that continue it."
        ));
        let binary_part = self.has_binary_part.then(|| {
            "Part of the input is binary or in another encoding, and was not read. Give each file by itself.".to_owned()
        });
        if let Some(last) = plans.last_mut() {
            let gaps = missing_units.into_iter().chain(binary_part);
            last.caveats.extend(gaps.map(|message| Caveat::new(CaveatCode::Incomplete, message)));
        }
        number_namesakes(&mut plans);
        Ok(plans)
    }
}

/// Whether `next` is the apply of `plan`, or the same plan printed again.
fn is_sequel(plan: &Transcript, next: &Transcript) -> bool {
    let is_same = |(a, b): (&Resource, &Resource)| {
        (&a.address, a.action, &a.before, &a.after) == (&b.address, b.action, &b.before, &b.after)
    };
    let is_repeat = next.summary == plan.summary
        && (&next.outputs, &next.invocations) == (&plan.outputs, &plan.invocations)
        && next.changes.len() == plan.changes.len()
        && plan.changes.iter().zip(&next.changes).all(is_same)
        && (!plan.changes.is_empty() || next.refreshed.is_empty());
    plan.concluded && (is_repeat || !next.has_plan() && next.has_log())
}

fn absorb(plan: &mut Transcript, sequel: Transcript) {
    plan.refreshed.extend(sequel.refreshed);
    plan.failures.extend(sequel.failures);
    plan.progress = sequel.progress;
    plan.applied = sequel.applied;
    plan.interrupts = sequel.interrupts;
    plan.errored |= sequel.errored;
    plan.wrapper_failed |= sequel.wrapper_failed;
    plan.extent.targeted |= sequel.extent.targeted;
    plan.damaged |= sequel.damaged;
}

/// Whether `excerpt` only lists changes that the whole `plan` after it has too, as comments do.
fn is_preview(excerpt: &Transcript, plan: &Transcript) -> bool {
    if excerpt.announced || excerpt.has_error() || excerpt.changes.is_empty() || !plan.announced {
        return false;
    }
    let planned: FxHashSet<_> = plan.changes.iter().map(|r| (&r.address, r.action)).collect();
    excerpt.summary.is_none_or(|counts| plan.summary == Some(counts))
        && excerpt.changes.iter().all(|r| planned.contains(&(&r.address, r.action)))
}

fn number_namesakes(plans: &mut [Plan]) {
    let mut totals: FxHashMap<Option<String>, usize> = FxHashMap::default();
    for plan in plans.iter() {
        *totals.entry(plan.unit.clone()).or_default() += 1;
    }
    totals.retain(|_, total| *total > 1);
    for plan in plans.iter_mut().rev() {
        if let Some(number) = totals.get_mut(&plan.unit) {
            let name = plan.unit.take().map(|name| name + "-").unwrap_or_default();
            plan.unit = Some(format!("{name}{number}"));
            *number -= 1;
        }
    }
}
