//! A team's policy: what blocks a plan, what is waived, and rules of its own.

mod baseline;
mod condition;
mod custom;
mod date;
mod file;
mod fingerprint;
mod pattern;
mod waiver;
mod whereabouts;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Deserialize;

pub use baseline::Baseline;
pub use date::Date;
pub(crate) use fingerprint::fingerprint;
pub use whereabouts::Whereabouts;

use crate::catalog::Catalog;
use crate::file_path::normalise_path;
use crate::plan::Plan;
use crate::report::{FORMAT_VERSION, Finding, InputError, PlanReport, Report, Severity, Verdict};
use crate::rules::RULES;
use crate::{Error, ErrorCode};
use custom::CustomRule;
use waiver::Waiver;

/// Decides each finding's severity and whether it blocks. The default blocks on every error.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    /// The lowest severity that blocks.
    pub fail_on: FailOn,
    /// Today's date. Without it, no waiver with an expiry date applies.
    pub today: Option<Date>,
    /// What the report calls the policy's file.
    pub(crate) name: Option<String>,
    /// What it calls the baseline's.
    pub(crate) baseline_name: Option<String>,
    /// Severities by rule; `None` switches a rule off.
    severities: BTreeMap<String, Option<Severity>>,
    waivers: Vec<Waiver>,
    rules: Vec<CustomRule>,
    baseline: Baseline,
    catalog: Catalog,
}

/// The lowest severity that blocks a plan.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    /// Errors block.
    #[default]
    Error,
    /// Errors and warnings block.
    Warning,
    /// No finding blocks. A plan that was not understood still does.
    Never,
}

impl FailOn {
    fn blocks(self, severity: Severity) -> bool {
        match self {
            Self::Error => severity == Severity::Error,
            Self::Warning => severity >= Severity::Warning,
            Self::Never => false,
        }
    }
}

impl Policy {
    /// Reads the text of a `planlens.toml`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        file::parse(text)
    }

    /// Accepts the findings that a baseline file lists.
    pub fn set_baseline(&mut self, json: &str) -> Result<(), Error> {
        self.baseline = Baseline::parse(json)?;
        Ok(())
    }

    /// Waives `RULE`, `RULE:ADDRESS-PATTERN` or a caveat's code for this run.
    pub fn allow(&mut self, allowance: &str) -> Result<(), Error> {
        let waiver = Waiver::for_one_run(allowance);
        waiver.validate(&self.rule_ids()).map_err(|problem| {
            Error::new(ErrorCode::BadPolicy, format!("cannot allow `{allowance}`: {problem}"))
        })?;
        self.waivers.push(waiver);
        Ok(())
    }

    /// The built-in catalog, with the team's own entries.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// Adds the findings of the team's rules to a plan's report, and judges it.
    pub fn apply(&self, plan: &Plan, report: &mut PlanReport) {
        let path = normalise_path(&report.source);
        report.findings.extend(custom::run(&self.rules, plan, &report.changes, &path));
        fingerprint::assign(&mut report.findings, &path);
        report.findings.retain_mut(|finding| {
            let severity = self.severity_of(&finding.rule, finding.severity);
            finding.severity = severity.unwrap_or(finding.severity);
            severity.is_some()
        });

        let in_force: Vec<_> = self.waivers.iter().filter(|w| w.holds(&path, self.today)).collect();
        for finding in &mut report.findings {
            finding.waived =
                waiver::cover(&in_force, finding).or_else(|| self.baseline.cover(&path, finding));
            finding.blocks = finding.waived.is_none() && self.fail_on.blocks(finding.severity);
        }
        report.findings.sort_by_key(|f| (f.waived.is_some(), Reverse(f.severity)));
        for caveat in &mut report.caveats {
            caveat.blocks &= !in_force.iter().any(|waiver| waiver.names(caveat));
        }

        let blocked = report.findings.iter().any(|finding| finding.blocks)
            || report.caveats.iter().any(|caveat| caveat.blocks);
        report.verdict = if blocked { Verdict::Blocked } else { Verdict::Pass };
    }

    /// One verdict for a whole run, with remarks on the waivers that did nothing in it.
    pub fn conclude(&self, plans: Vec<PlanReport>, errors: Vec<InputError>) -> Report {
        let passes = errors.is_empty() && plans.iter().all(|plan| plan.verdict == Verdict::Pass);
        let waiver_notices = self.waivers.iter().filter_map(|w| w.notice(&plans, self.today));
        let notices = waiver_notices.chain(self.baseline.notice(&plans)).collect();
        Report {
            format_version: FORMAT_VERSION.into(),
            verdict: if passes { Verdict::Pass } else { Verdict::Blocked },
            policy: self.name.clone(),
            baseline: self.baseline_name.clone(),
            plans,
            errors,
            skipped: Vec::new(),
            notices,
        }
    }

    /// What becomes of the severity that a rule gives; `None` if the rule is switched off.
    pub(crate) fn severity_of(&self, rule: &str, own: Severity) -> Option<Severity> {
        self.severities.get(rule).copied().unwrap_or(Some(own))
    }

    fn rule_ids(&self) -> Vec<&str> {
        RULES.iter().map(|rule| rule.id).chain(self.rules.iter().map(CustomRule::id)).collect()
    }
}

/// The resources that a finding is about: its own address and the instances grouped with it.
fn subjects(finding: &Finding) -> impl Iterator<Item = &str> {
    let others = finding.instances.iter().filter(|address| **address != finding.address);
    std::iter::once(&finding.address).chain(others).map(String::as_str)
}
