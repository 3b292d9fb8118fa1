//! One entry for a finding that many jobs have.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::job::{Drifted, Job};
use crate::render::FAILED_CHECK;
use crate::report::{Address, FailedCheck, Finding, Severity};
use crate::sorting::Sorting;
use crate::wording::list_if_any;

/// Stands for a rule's id where drift has no finding of its own, as the plan leaves it alone.
const DRIFT: &str = "drift";
const DRIFT_REVERTED: &str = "drift-reverted";

/// The findings of one rule on one resource type that differ only in names and values.
#[derive(Debug, Clone, Serialize)]
pub struct SharedFinding {
    /// The rule's id, `failed-check`, or `drift` for drift that has no finding.
    pub rule: String,
    /// How bad it is.
    pub severity: Severity,
    /// Whether a waiver or a baseline accepts it.
    pub waived: bool,
    /// The message of the first occurrence.
    pub message: String,
    /// How many jobs have it.
    pub jobs: usize,
    /// In how many of them it is new.
    pub new: usize,
    /// Where it is found. A job can have several.
    pub occurrences: Vec<Occurrence>,
}

/// A finding in one job.
#[derive(Debug, Clone, Serialize)]
pub struct Occurrence {
    /// The job's name.
    pub job: String,
    /// What it is about.
    pub address: String,
    /// The other resources that have it for the same cause.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub instances: Vec<String>,
    /// What is wrong, in one line.
    pub message: String,
    /// Whether the earlier run did not have it on all of these, or not as badly.
    pub new: bool,
}

/// An occurrence, before it has joined the others of its kind.
#[derive(Debug, Clone)]
pub(super) struct Sighting {
    pub rule: String,
    pub severity: Severity,
    pub waived: bool,
    pub occurrence: Occurrence,
}

impl Sighting {
    pub fn all_in(job: &Job) -> Vec<Self> {
        let Some(plan) = &job.plan else { return Vec::new() };
        let warning = |rule: &str, address: &String, message: String| {
            let (job, address) = (job.name.clone(), address.clone());
            let occurrence =
                Occurrence { job, address, message, instances: Vec::new(), new: false };
            Self { rule: rule.into(), severity: Severity::Warning, waived: false, occurrence }
        };
        let of_finding = |finding: &Finding| {
            let mut sighting = warning(&finding.rule, &finding.address, finding.message.clone());
            sighting.occurrence.instances.clone_from(&finding.instances);
            Self { severity: finding.severity, waived: finding.waived.is_some(), ..sighting }
        };
        let of_check =
            |check: &FailedCheck| warning(FAILED_CHECK, &check.address, check.message.clone());
        let mut all: Vec<_> = plan.findings.iter().map(of_finding).collect();
        // The condition that stopped a plan is the job's failure.
        all.extend(plan.checks_without_finding().filter(|_| job.status.is_known()).map(of_check));
        let told = all.iter().filter(|it| it.is_drift()).flat_map(Self::subjects);
        let told: FxHashSet<_> = told.map(|(_, address)| address).collect();
        let untold = job.drift.iter().filter(|drift| !told.contains(&drift.address));
        let untold: Vec<_> = untold.map(|it| warning(DRIFT, &it.address, describe(it))).collect();
        all.extend(untold);
        all
    }

    pub fn is_drift(&self) -> bool {
        matches!(self.rule.as_str(), DRIFT | DRIFT_REVERTED)
    }

    /// What follows it from run to run: its rule, with each of its resources.
    pub fn subjects(&self) -> impl Iterator<Item = (&str, &String)> {
        let Occurrence { address, instances, .. } = &self.occurrence;
        let rule = if self.is_drift() { DRIFT } else { &self.rule };
        [address].into_iter().chain(instances).map(move |address| (rule, address))
    }

    /// A finding whose waiver has ended is as much news as one that got worse.
    pub fn gravity(&self) -> (bool, Severity) {
        (!self.waived, self.severity)
    }

    /// What it has in common with the same finding in another job.
    fn likeness(&self) -> (&str, (bool, Severity), String) {
        let Occurrence { address, message, .. } = &self.occurrence;
        let mut likeness = match Address::parse(address) {
            Some(address) => address.type_name.to_string(),
            None => address.clone(),
        };
        let mut depth = 0_usize;
        for word in message.split(' ') {
            depth += word.matches('(').count();
            let letters = word.trim_end_matches([',', ';', ':', '.']);
            // Addresses, ids, numbers and what is in quotes or brackets vary from job to job.
            if depth == 0 && letters.chars().all(|it| it.is_alphabetic() || it == '_') {
                likeness.extend([" ", letters]);
            }
            depth = depth.saturating_sub(word.matches(')').count());
        }
        (&self.rule, self.gravity(), likeness)
    }
}

fn describe(drift: &Drifted) -> String {
    let address = &drift.address;
    match list_if_any(&drift.attributes) {
        _ if drift.deleted => format!("{address} was deleted outside Terraform"),
        Some(names) => format!("{names} of {address} changed outside Terraform"),
        None => format!("{address} changed outside Terraform"),
    }
}

/// The sightings of each job come together.
pub(super) fn gather<'a>(sightings: impl Iterator<Item = &'a Sighting>) -> Vec<SharedFinding> {
    let (mut all, mut positions) = (Vec::<SharedFinding>::new(), FxHashMap::default());
    for sighting in sightings {
        let at = *positions.entry(sighting.likeness()).or_insert(all.len());
        all.extend((at == all.len()).then(|| SharedFinding {
            rule: sighting.rule.clone(),
            severity: sighting.severity,
            waived: sighting.waived,
            message: String::new(),
            jobs: 0,
            new: 0,
            occurrences: Vec::new(),
        }));
        all[at].occurrences.push(sighting.occurrence.clone());
    }
    for shared in &mut all {
        shared.occurrences.order_by_key(|it| !it.new);
        let by_job = shared.by_job();
        (shared.jobs, shared.new) = (by_job.len(), by_job.iter().filter(|it| it.new).count());
        shared.message = shared.occurrences[0].message.clone();
    }
    all.order_by_key(|it| Reverse((!it.waived, it.new > 0, it.severity, it.jobs)));
    all
}

impl SharedFinding {
    /// The first occurrence in each job, those that are new first.
    pub(crate) fn by_job(&self) -> Vec<&Occurrence> {
        let mut seen = FxHashSet::default();
        self.occurrences.iter().filter(|it| seen.insert(&it.job)).collect()
    }
}
