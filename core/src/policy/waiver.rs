//! Waivers: findings and caveats that the team has chosen to accept.

use serde::Deserialize;

use super::pattern::Patterns;
use super::{Date, subjects};
use crate::file_path::normalise_path;
use crate::report::{Caveat, Finding, PlanReport, Waived};
use crate::suggest::hint;

/// The caveats that block a plan unless they are waived.
pub(super) const BLOCKING_CAVEATS: [&str; 4] =
    ["incomplete", "errored", "unknown-action", "limit-reached"];

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Waiver {
    pub rule: String,
    address: Option<Patterns>,
    plan: Option<Patterns>,
    reason: String,
    expires: Option<Date>,
    /// Its line in the policy file; `None` for one that serves a single run.
    #[serde(skip)]
    pub line: Option<usize>,
}

impl Waiver {
    /// A waiver from `RULE[:PATTERN]`.
    pub fn for_one_run(allowance: &str) -> Self {
        let (rule, address) = match allowance.split_once(':') {
            Some((rule, pattern)) => (rule, Some(Patterns(vec![pattern.into()]))),
            None => (allowance, None),
        };
        let reason = "allowed for this run".into();
        Self { rule: rule.into(), address, plan: None, reason, expires: None, line: None }
    }

    pub fn validate(&self, rule_ids: &[&str]) -> Result<(), String> {
        let rule = self.rule.as_str();
        let known = [rule_ids, &BLOCKING_CAVEATS].concat();
        if !known.contains(&rule) {
            Err(format!("unknown rule `{rule}`; {}", hint(rule, &known)))
        } else if BLOCKING_CAVEATS.contains(&rule) && self.address.is_some() {
            Err(format!("`{rule}` is about a whole plan, so it takes no address"))
        } else if self.reason.trim().is_empty() {
            Err("a waiver needs a reason".into())
        } else {
            Ok(())
        }
    }

    /// Whether it is in force today for the plan at this path.
    pub fn holds(&self, plan_path: &str, today: Option<Date>) -> bool {
        self.is_for_plan(plan_path)
            && self.expires.is_none_or(|last| today.is_some_and(|today| today <= last))
    }

    pub fn names(&self, caveat: &Caveat) -> bool {
        self.rule == caveat.code.as_str()
    }

    /// Why it waived nothing in this run, or less than it seems to.
    pub fn notice(&self, plans: &[PlanReport], today: Option<Date>) -> Option<String> {
        let problem = match (self.expires, today) {
            (Some(last), Some(today)) if last < today => format!("expired on {last}"),
            (Some(_), None) => {
                "has an expiry date but today's is not given, so it is not used".into()
            }
            _ => self.shortfall(plans)?,
        };
        let target = match &self.address {
            Some(patterns) => format!("{} on {}", self.rule, patterns.0.join(", ")),
            None => self.rule.clone(),
        };
        Some(match self.line {
            Some(line) => format!("the waiver of {target} (policy line {line}) {problem}"),
            None => format!("allowing {target} {problem}"),
        })
    }

    fn shortfall(&self, plans: &[PlanReport]) -> Option<String> {
        let plans = plans.iter().filter(|plan| self.is_for_plan(&normalise_path(&plan.source)));
        let mut used = false;
        for plan in plans {
            used |= plan.caveats.iter().any(|caveat| self.names(caveat));
            for finding in plan.findings.iter().filter(|finding| finding.rule == self.rule) {
                let matched = subjects(finding).filter(|a| self.is_for_address(a)).count();
                if matched > 0 && finding.waived.is_none() {
                    let (all, address) = (subjects(finding).count(), &finding.address);
                    return Some(format!(
                        "covers {matched} of the {all} resources in the finding on {address}, \
                         which therefore stands"
                    ));
                }
                used |= matched > 0;
            }
        }
        (!used).then(|| "matches nothing".into())
    }

    fn is_for_plan(&self, path: &str) -> bool {
        self.plan.as_ref().is_none_or(|patterns| patterns.match_path(path))
    }

    fn is_for_address(&self, address: &str) -> bool {
        self.address.as_ref().is_none_or(|patterns| patterns.match_address(address))
    }
}

/// A finding is waived when each of its resources is, though not always by the same waiver.
pub(super) fn cover(in_force: &[&Waiver], finding: &Finding) -> Option<Waived> {
    let candidates: Vec<_> = in_force.iter().filter(|w| w.rule == finding.rule).collect();
    let mut reasons = Vec::new();
    let mut expires = None;
    for address in subjects(finding) {
        let waiver = candidates.iter().find(|waiver| waiver.is_for_address(address))?;
        if !reasons.contains(&waiver.reason.as_str()) {
            reasons.push(&waiver.reason);
        }
        expires = expires.into_iter().chain(waiver.expires).min();
    }
    Some(Waived { reason: reasons.join("; "), expires: expires.map(|day: Date| day.to_string()) })
}
