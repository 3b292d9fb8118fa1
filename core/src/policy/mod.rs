//! A team's policy: what blocks a plan, what is waived, and rules of its own.

mod address_pattern;
mod baseline;
mod date;
mod file;
mod fingerprint;
mod judge;
mod pattern;
mod plan_pattern;
mod rule;
mod sieve;
mod waiver;
mod waiving;
mod whereabouts;

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Deserialize;

pub use baseline::Baseline;
pub use date::Date;
pub(crate) use fingerprint::fingerprint;
pub(crate) use judge::Judge;
pub use whereabouts::Whereabouts;

use crate::catalog::Catalog;
use crate::report::{Doubts, FORMAT_VERSION, InputError, PlanReport, Report, Verdict};
use crate::rules::RULES;
use crate::terms::Severity;
use crate::{Error, ErrorCode};
use rule::{AllLevels, TeamRule};
use waiver::Waiver;
use waiving::Waivers;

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
    severities: AllLevels,
    waivers: Waivers,
    rules: Vec<TeamRule>,
    baseline: Arc<Baseline>,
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
        self.baseline = Baseline::parse(json)?.into();
        Ok(())
    }

    /// The baseline in force, which may be empty.
    pub fn baseline(&self) -> Arc<Baseline> {
        Arc::clone(&self.baseline)
    }

    /// Waives `RULE`, `RULE:ADDRESS-PATTERN` or a caveat's code for this run.
    pub fn allow(&mut self, allowance: &str) -> Result<(), Error> {
        let waiver = Waiver::for_one_run(allowance);
        waiver.validate(&self.rule_ids()).map_err(|problem| {
            Error::new(ErrorCode::BadPolicy, format!("cannot allow `{allowance}`: {problem}"))
        })?;
        self.waivers.add(waiver);
        Ok(())
    }

    /// The built-in catalog, with the team's own entries.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// One verdict for a whole run, with remarks on the parts of the policy that did nothing in it.
    pub fn conclude(&self, plans: Vec<PlanReport>, errors: Vec<InputError>) -> Report {
        let passes = errors.is_empty() && plans.iter().all(|plan| plan.verdict == Verdict::Pass);
        let notices = [self.notices(&plans), PlanReport::notices_of(&plans)].concat();
        Report {
            format_version: FORMAT_VERSION.into(),
            planlens_version: Some(crate::VERSION.into()),
            verdict: if passes { Verdict::Pass } else { Verdict::Blocked },
            policy: self.name.clone(),
            baseline: self.baseline_name.clone(),
            plans,
            errors,
            skipped: Vec::new(),
            notices,
        }
    }

    /// Whether a rule can give a finding anywhere.
    pub(crate) fn is_on(&self, rule: &str) -> bool {
        self.severities.get(rule).is_none_or(|levels| !levels.is_off())
    }

    fn notices(&self, plans: &[PlanReport]) -> Vec<String> {
        let notes = plans.iter().filter_map(|plan| plan.policy_notes.0.as_deref());
        let (mut uses, mut doubts) = (FxHashMap::default(), Doubts::default());
        for plan in notes.clone() {
            plan.waivers.iter().for_each(|(&at, used)| used.add_to(&mut uses, at));
            plan.doubts.0.iter().for_each(|(part, doubt)| doubts.add(part.clone(), doubt.clone()));
        }
        // Where no plan was judged, no waiver had its chance.
        let waivers = self.waivers.iter().filter(|_| notes.clone().next().is_some());
        let on_waivers = waivers.filter_map(|(at, it)| it.notice(uses.get(&at), self.today));
        let on_baseline = baseline::notices(notes.clone().map(|plan| &plan.baseline));
        doubts.0.into_values().flatten().chain(on_waivers).chain(on_baseline).collect()
    }

    fn rule_ids(&self) -> BTreeSet<&str> {
        RULES.iter().map(|rule| rule.id).chain(self.rules.iter().map(TeamRule::id)).collect()
    }
}
