//! The plans of many jobs at a glance: which have drifted, what they share, and what is new.
//!
//! ```
//! use planlens_core::summary::{Run, Status, Summary};
//! use planlens_core::{Options, check};
//!
//! let plan = br#"{"format_version": "1.2", "resource_changes": []}"#;
//! let mut run = Run::default();
//! run.add_report("dns.json", check(plan, &Options::default())?);
//! let summary = Summary::new(run, None, &[]);
//! assert_eq!((summary.jobs[0].name.as_str(), summary.jobs[0].status), ("dns", Status::Clean));
//! # Ok::<(), planlens_core::Error>(())
//! ```

mod expected;
mod job;
mod names;
mod news;
mod pairing;
mod run;
mod shared;
mod status;

use std::cmp::Reverse;

use serde::Serialize;

pub use self::job::{Drifted, Job, Status, Unapplied};
pub use self::run::Run;
pub use self::shared::{Occurrence, SharedFinding};
use crate::report::Verdict;
use crate::sorting::Sorting;
use crate::wording::count;

/// The version of the summary's JSON. Within one major version, fields are only added.
pub const FORMAT_VERSION: &str = "1.0";

/// What one run of many jobs comes to.
#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    /// See [`FORMAT_VERSION`].
    pub format_version: &'static str,
    /// The version of planlens that made it.
    pub planlens_version: &'static str,
    /// How many jobs have each status.
    pub totals: Totals,
    /// Blocked if there is any reason.
    pub verdict: Verdict,
    /// Why the run does not pass, such as `2 failed jobs`.
    pub reasons: Vec<String>,
    /// Every job: those with news first, and then the worst.
    pub jobs: Vec<Job>,
    /// One entry for each finding, however many jobs have it, in the same order.
    pub findings: Vec<SharedFinding>,
    /// The earlier run's findings that are gone from jobs which planned to the end.
    pub resolved: Vec<SharedFinding>,
    /// Remarks on the inputs.
    pub notices: Vec<String>,
}

/// How many jobs there are. Each counts under one status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Totals {
    /// All of them.
    pub jobs: usize,
    /// See [`Status::Clean`].
    pub clean: usize,
    /// See [`Status::Drifted`].
    pub drifted: usize,
    /// See [`Status::Unapplied`].
    pub unapplied: usize,
    /// See [`Status::Failed`].
    pub failed: usize,
    /// See [`Status::Missing`].
    pub missing: usize,
    /// Those with something new, if there is an earlier run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<usize>,
}

/// What fails a run, besides a job that failed or is missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    /// A plan that its policy blocks.
    Blocked,
    /// Any drift.
    Drift,
    /// Any change that waits to be applied.
    Unapplied,
    /// Anything that the earlier run did not have.
    New,
}

impl Summary {
    /// Sums up a run, against an earlier one if there is one. Unless the run has its own list of
    /// what it [expects](Run::expect), a job of the earlier one that does not report is missing.
    pub fn new(run: Run, earlier: Option<Run>, fail_on: &[Trigger]) -> Self {
        let mut night = run.finish();
        let is_compared = earlier.is_some();
        let resolved = earlier.map(|earlier| news::mark(&mut night, earlier.finish()));
        let (mut jobs, notices) = (night.jobs, night.notices);
        jobs.order_by_cached_key(|job| {
            (Reverse((job.new, job.status, job.blocked)), job.name.clone())
        });
        let reasons = reasons(&jobs, fail_on);
        Self {
            format_version: FORMAT_VERSION,
            planlens_version: crate::VERSION,
            totals: Totals::of(&jobs, is_compared),
            verdict: if reasons.is_empty() { Verdict::Pass } else { Verdict::Blocked },
            reasons,
            findings: shared::gather(jobs.iter().flat_map(|job| &job.sightings)),
            resolved: shared::gather(resolved.iter().flatten()),
            jobs,
            notices,
        }
    }

    /// The command's exit code: 0 passed, 1 blocked, 2 some job's input could not be analysed.
    pub fn exit_code(&self) -> u8 {
        let is_unread = |job: &Job| job.status == Status::Failed && job.plan.is_none();
        if self.jobs.iter().any(is_unread) { 2 } else { u8::from(self.verdict == Verdict::Blocked) }
    }
}

impl Totals {
    fn of(jobs: &[Job], is_compared: bool) -> Self {
        let with = |status| jobs.iter().filter(|job| job.status == status).count();
        Self {
            jobs: jobs.len(),
            clean: with(Status::Clean),
            drifted: with(Status::Drifted),
            unapplied: with(Status::Unapplied),
            failed: with(Status::Failed),
            missing: with(Status::Missing),
            new: is_compared.then(|| jobs.iter().filter(|job| job.new).count()),
        }
    }

    /// Each status with its number, in the order in which they are read out.
    pub(crate) fn by_status(self) -> [(Status, usize); 5] {
        [
            (Status::Clean, self.clean),
            (Status::Drifted, self.drifted),
            (Status::Unapplied, self.unapplied),
            (Status::Failed, self.failed),
            (Status::Missing, self.missing),
        ]
    }
}

fn reasons(jobs: &[Job], fail_on: &[Trigger]) -> Vec<String> {
    let reason = |trigger: Option<Trigger>, noun, rest, is_meant: fn(&Job) -> bool| {
        let number = jobs.iter().filter(|job| is_meant(job)).count();
        let is_asked = trigger.is_none_or(|trigger| fail_on.contains(&trigger));
        (is_asked && number > 0).then(|| count(number, noun) + rest)
    };
    let reasons = [
        jobs.is_empty().then(|| "no job reported".to_owned()),
        reason(None, "failed job", "", |job| job.status == Status::Failed),
        reason(None, "missing job", "", |job| job.status == Status::Missing),
        reason(Some(Trigger::Blocked), "blocked plan", "", |job| job.blocked),
        reason(Some(Trigger::Drift), "job", " with drift", |job| !job.drift.is_empty()),
        reason(Some(Trigger::Unapplied), "job", " with unapplied changes", |job| {
            job.status == Status::Unapplied || !job.unapplied.is_empty()
        }),
        reason(Some(Trigger::New), "job", " with something new", |job| job.new),
    ];
    reasons.into_iter().flatten().collect()
}
