//! The baseline: the findings that were there before the team switched the gate on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::subjects;
use crate::file_path::normalise_path;
use crate::report::{Finding, PlanReport, Report, Severity, Waived};
use crate::{Error, ErrorCode};

const VERSION: u32 = 1;
const REASON: &str = "in the baseline";

/// Accepted severities by plan, rule and address. The file is sorted, so it diffs well.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    baseline_version: u32,
    plans: BTreeMap<String, BTreeMap<String, BTreeMap<String, Severity>>>,
}

impl Baseline {
    /// A baseline that accepts a report's findings. Those under a waiver are left to it, so that
    /// its expiry still counts.
    pub fn of(report: &Report) -> Self {
        let mut baseline = Self { baseline_version: VERSION, plans: BTreeMap::new() };
        for plan in &report.plans {
            let has_no_waiver = |f: &&Finding| f.waived.as_ref().is_none_or(|w| w.reason == REASON);
            for finding in plan.findings.iter().filter(has_no_waiver) {
                let rules = baseline.plans.entry(normalise_path(&plan.source)).or_default();
                let addresses = rules.entry(finding.rule.clone()).or_default();
                for address in subjects(finding) {
                    let severity = addresses.entry(address.into()).or_insert(finding.severity);
                    *severity = finding.severity.max(*severity);
                }
            }
        }
        baseline
    }

    pub(super) fn parse(json: &str) -> Result<Self, Error> {
        let problem = match serde_json::from_str::<Self>(json.trim_start_matches('\u{feff}')) {
            Ok(baseline) if baseline.baseline_version == VERSION => return Ok(baseline),
            Ok(baseline) => format!("its version is {}", baseline.baseline_version),
            Err(error) => error.to_string(),
        };
        let message = format!(
            "the baseline cannot be read: {problem}. \
             Make one with `planlens check --output baseline=FILE`"
        );
        Err(Error::new(ErrorCode::BadPolicy, message))
    }

    /// A finding that has grown worse, or spread to another instance, is new.
    pub(super) fn cover(&self, plan_path: &str, finding: &Finding) -> Option<Waived> {
        let accepted = self.plans.get(plan_path)?.get(&finding.rule)?;
        subjects(finding)
            .all(|address| accepted.get(address).is_some_and(|&was| was >= finding.severity))
            .then(|| Waived { reason: REASON.into(), expires: None })
    }

    /// Counts the entries that this run's plans no longer need, which would hide a relapse.
    pub(super) fn notice(&self, plans: &[PlanReport]) -> Option<String> {
        let mut stale = 0;
        for plan in plans {
            let Some(rules) = self.plans.get(&normalise_path(&plan.source)) else { continue };
            let mut rules = rules.clone();
            for finding in &plan.findings {
                if let Some(addresses) = rules.get_mut(&finding.rule) {
                    subjects(finding).for_each(|address| _ = addresses.remove(address));
                }
            }
            stale += rules.values().map(BTreeMap::len).sum::<usize>();
        }
        let entries = if stale == 1 { "entry matches" } else { "entries match" };
        (stale > 0).then(|| format!("{stale} baseline {entries} nothing; write the baseline again"))
    }
}
