//! A team's policy: what blocks a plan, what is waived, and rules of its own.

mod address_pattern;
mod baseline;
mod date;
mod file;
mod fingerprint;
mod judge;
mod layers;
mod origin;
mod overview;
mod pattern;
mod plan_pattern;
mod rule;
mod scope;
mod sieve;
mod trial;
mod waiver;
mod waiver_notices;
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
pub(crate) use layers::{Floor, Role};
pub use overview::{Overview, RuleSummary, Setting};
pub use trial::Trial;
pub use whereabouts::Whereabouts;

use crate::Error;
use crate::catalog::Catalog;
use crate::report::{Doubts, FORMAT_VERSION, InputError, PlanReport, Report, Verdict, WaiverUse};
use crate::rules::RULES;
use crate::terms::{Caveat, Severity};
use layers::Layers;
use rule::{AllLevels, TeamRule};
use waiving::Waivers;

/// Decides each finding's severity and whether it blocks. The default blocks on every error.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    /// The lowest severity that blocks.
    pub fail_on: FailOn,
    /// Today's date. Without it, no waiver with an expiry date applies.
    pub today: Option<Date>,
    /// The name of the repository that is checked, such as `acme/shop`.
    pub(crate) repository: Option<String>,
    /// What the report calls the policy's files.
    pub(crate) name: Option<String>,
    /// What it calls the baseline's.
    pub(crate) baseline_name: Option<String>,
    layers: Layers,
    is_fail_on_overridden: bool,
    severities: AllLevels,
    waivers: Waivers,
    rules: Vec<TeamRule>,
    baseline: Arc<Baseline>,
    catalog: Catalog,
    pub(crate) floors: Vec<Floor>,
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
    fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Never => "never",
        }
    }

    /// How many severities it blocks.
    fn strictness(self) -> usize {
        usize::from(self.blocks(Severity::Error)) + usize::from(self.blocks(Severity::Warning))
    }

    fn blocks(self, severity: Severity) -> bool {
        match self {
            Self::Error => severity == Severity::Error,
            Self::Warning => severity >= Severity::Warning,
            Self::Never => false,
        }
    }
}

impl Policy {
    /// Reads the text of one `planlens.toml`. [`Settings`](crate::Settings) takes several, and the
    /// repository's name and the date, which `repository` and `require.max_days` need.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut policy = Self::default();
        policy.add_layer("the policy", text, Role::Alone)?;
        Ok(policy)
    }

    /// The baseline in force, which may be empty.
    pub fn baseline(&self) -> Arc<Baseline> {
        Arc::clone(&self.baseline)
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

    /// Adds a caveat that only the whole run shows to a plan that has been judged, and rules on it.
    pub(crate) fn add_caveat(&self, plan: &mut PlanReport, mut caveat: Caveat) {
        caveat.blocks |= self.layers.blocks_on(caveat.code);
        if let Some(notes) = &mut plan.policy_notes.0
            && let Some(&(_, at)) = notes.caveat_waivers.iter().find(|it| it.0 == caveat.code)
        {
            WaiverUse::Served.add_to(&mut notes.waivers, at);
            caveat.blocks = false;
        }
        self.layers.note_if_closed(&mut caveat);
        if caveat.blocks {
            plan.verdict = Verdict::Blocked;
        }
        plan.caveats.push(caveat);
        plan.headline = crate::assemble::headline(plan);
    }

    /// Whether a rule can give a finding anywhere.
    pub(crate) fn is_on(&self, rule: &str) -> bool {
        self.severities.get(rule).and_then(|all| all.last()).is_none_or(|last| !last.is_off())
    }

    fn notices(&self, plans: &[PlanReport]) -> Vec<String> {
        let notes = plans.iter().filter_map(|plan| plan.policy_notes.0.as_deref());
        let (mut uses, mut doubts) = (FxHashMap::default(), Doubts::default());
        for plan in notes.clone() {
            plan.waivers.iter().for_each(|(&at, used)| used.add_to(&mut uses, at));
            plan.doubts.0.iter().for_each(|(part, doubt)| doubts.add(part.clone(), doubt.clone()));
        }
        // Where no plan was judged, no waiver had its chance.
        let is_judged = notes.clone().next().is_some();
        let on_waivers =
            is_judged.then(|| waiver_notices::notices(&self.waivers, &uses, self.today));
        let is_nameless =
            self.repository.is_none() && self.layers.0.iter().any(|it| it.goes_by_repository);
        let on_repository = (is_judged && is_nameless).then(|| {
            "the repository's name is not known, so the rules for every repository apply and the \
             waivers for none; give it with --repository"
                .to_owned()
        });
        let on_baseline = baseline::notices(notes.clone().map(|plan| &plan.baseline));
        let on_rules = on_repository.into_iter().chain(doubts.0.into_values().flatten());
        on_rules.chain(on_waivers.into_iter().flatten()).chain(on_baseline).collect()
    }

    fn usual_severity(&self, id: &str) -> Option<Severity> {
        let own = || self.rules.iter().find(|rule| rule.id() == id).map(|rule| rule.severity);
        RULES.iter().find(|rule| rule.id == id).map(|rule| rule.severity).or_else(own)
    }

    /// The caveats that can block, and so be waived.
    fn caveat_names(&self) -> Vec<&'static str> {
        waiver::waivable_caveats().chain(self.layers.block_on().map(|it| it.as_str())).collect()
    }

    fn rule_ids(&self) -> BTreeSet<&str> {
        RULES.iter().map(|rule| rule.id).chain(self.rules.iter().map(TeamRule::id)).collect()
    }
}
