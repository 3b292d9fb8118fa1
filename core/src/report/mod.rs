//! The report: the public JSON format, and all that renderers and the viewer see.
//!
//! These types are separate from the models of plans and findings, so that a refactor cannot change
//! the format. All that they share is a few small terms, such as [`Severity`] and [`Op`].

mod change;
mod consequences;
mod diff;
mod finding;
mod fix;
mod leaves;
mod look;
mod origin;
mod policy_notes;
mod recovery;
mod second_look;
mod skipped;
mod step;
mod summary;
mod surroundings;
mod text_lines;
mod volumes;

use serde::{Deserialize, Serialize};

pub use change::{Alike, Cause, Change, Dependency};
pub use diff::{DiffKind, DiffRow, Shown};
pub use finding::{Downtime, Finding, FindingSubject, Mention};
pub use fix::{Edit, Fix, InlineDisk, Stage};
pub use leaves::{Leaf, leaves};
pub use look::Look;
pub use origin::{Hop, Origin, Unexplained};
pub use policy_notes::PolicyNotes;
pub(crate) use policy_notes::{BaselineNotes, Doubts, Notes, WaiverUse};
pub use recovery::{ApplyOutcome, Broken, BrokenKind, NextChange, NextCommand, Recovery};
pub use skipped::{SkipReason, Skipped};
pub use step::{Aftermath, OrderQuality, Standing, Step, StepList, StepStatus, split_at};
pub use surroundings::{Drift, FailedCheck};
pub use text_lines::TextLine;
pub(crate) use volumes::Placement;

pub use crate::plan::{Address, Key, Mode, ModuleStep};
pub use crate::terms::{
    CauseKind, Caveat, CaveatCode, Certainty, ChangeAction, InputForm, LinkReason, Location, Op,
    OriginCertainty, OriginKind, Severity, UnexplainedReason, Waived,
};
use crate::{Error, ErrorCode};

/// The version of the JSON format. Within one major version, fields are only added.
pub const FORMAT_VERSION: &str = "1.1";

/// The result of one run, over one plan or many.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Report {
    /// See [`FORMAT_VERSION`].
    pub format_version: String,
    /// The [version](crate::VERSION) of planlens that made it. Reports of format 1.0 have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub planlens_version: Option<String>,
    /// Blocked if any plan is blocked or missing, or any input could not be analysed.
    pub verdict: Verdict,
    /// The policy file that was in force.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub policy: Option<String>,
    /// The baseline that was in force.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
    /// One entry for each plan.
    pub plans: Vec<PlanReport>,
    /// The inputs that could not be analysed, and the plans that are missing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<InputError>,
    /// What in a folder could have been a plan, and was not judged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Skipped>,
    /// Remarks on the policy, such as a waiver that has expired or matches nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
}

impl Report {
    /// The command's exit code: 0 passed, 1 blocked, 2 some input could not be analysed.
    pub fn exit_code(&self) -> u8 {
        match self.errors.iter().all(InputError::is_missing) {
            true => u8::from(self.verdict == Verdict::Blocked),
            false => 2,
        }
    }
}

/// Whether the plan may be applied under the policy.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Nothing blocks it.
    Pass,
    /// A finding or a caveat blocks it.
    #[default]
    Blocked,
}

/// An input that could not be analysed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct InputError {
    /// The input's name.
    pub source: String,
    /// What was wrong with it.
    #[serde(flatten)]
    pub error: Error,
}

impl InputError {
    /// Whether it stands for a plan that was expected, and not for an input.
    pub fn is_missing(&self) -> bool {
        self.error.code == ErrorCode::Missing
    }
}

/// Everything known about one plan.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub struct PlanReport {
    /// The input's name, with the unit's after `#` when it holds several plans.
    pub source: String,
    /// The unit's name, when `source` ends with one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// The form it was read from.
    pub input: InputForm,
    /// The program that made the plan, such as `Terraform 1.15`, as far as known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// Whether it was made with `-refresh-only` and has drift. An event stream does not tell.
    #[serde(skip_serializing_if = "is_default")]
    pub refresh_only: bool,
    /// This plan's own verdict.
    pub verdict: Verdict,
    /// The plan in a sentence or two.
    pub headline: String,
    /// How many changes there are of each kind.
    pub counts: Counts,
    /// Whether the steps' order is Terraform's own.
    pub order: OrderQuality,
    /// What had to be assumed for an inferred order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub order_assumptions: Vec<String>,
    /// What could not be seen.
    pub caveats: Vec<Caveat>,
    /// The edits and events that lead to the changes, the most far-reaching first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<Origin>,
    /// The changes that no origin explains.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unexplained: Vec<Unexplained>,
    /// The findings, worst first.
    pub findings: Vec<Finding>,
    /// The changes, by address. Unchanged resources are not listed.
    pub changes: Vec<Change>,
    /// The changes that are all alike, largest group first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alike: Vec<Alike>,
    /// The names of the root outputs that change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changed_outputs: Vec<String>,
    /// A row for each of those outputs, with its old and new value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<DiffRow>,
    /// What was changed outside Terraform. What the apply undoes comes first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub drift: Vec<Drift>,
    /// The `check` blocks and other conditions that fail.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failed_checks: Vec<FailedCheck>,
    /// Direct dependencies with a change at either end. The other end may be unchanged.
    pub dependencies: Vec<Dependency>,
    /// The apply's steps. Each comes after all that it waits for, unless they form a cycle.
    pub steps: Vec<Step>,
    /// What its apply left behind, when there is a log of that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recovery: Option<Recovery>,
    /// Remarks on the run, which [`Report::notices`] gathers. Not written out.
    #[serde(skip)]
    pub notices: Vec<String>,
    /// Not written out.
    #[serde(skip)]
    pub policy_notes: PolicyNotes,
}

impl PlanReport {
    /// The notices of some plans, each with its plan's name if there are several.
    pub(crate) fn notices_of(plans: &[Self]) -> Vec<String> {
        let named = |plan: &Self, notice: &String| match plans {
            [_] => notice.clone(),
            _ => format!("{}: {notice}", plan.source),
        };
        plans.iter().flat_map(|plan| plan.notices.iter().map(|it| named(plan, it))).collect()
    }

    /// The input's name without the unit's. Either may itself hold a `#`.
    pub fn input_name(&self) -> &str {
        let before_unit = |unit| self.source.strip_suffix(unit)?.strip_suffix('#');
        self.unit.as_deref().and_then(before_unit).unwrap_or(&self.source)
    }
}

/// How many changes a plan has of each kind. A replacement counts once, as `replace`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    /// New objects.
    pub create: usize,
    /// In-place updates.
    pub update: usize,
    /// Replacements.
    pub replace: usize,
    /// Objects destroyed for good.
    pub delete: usize,
    /// Data sources read during the apply.
    pub read: usize,
    /// Objects dropped from the state.
    pub forget: usize,
    /// Objects that change address, whatever else happens to them.
    pub moved: usize,
    /// Objects imported, whatever else happens to them.
    pub imported: usize,
}

impl Counts {
    pub(crate) fn of<'a>(changes: impl Iterator<Item = &'a Change> + Clone) -> Self {
        let those =
            |is_meant: &dyn Fn(&Change) -> bool| changes.clone().filter(|it| is_meant(it)).count();
        let count = |action| those(&|change| change.action == action);
        Self {
            create: count(ChangeAction::Create),
            update: count(ChangeAction::Update),
            replace: count(ChangeAction::Replace),
            delete: count(ChangeAction::Delete),
            read: count(ChangeAction::Read),
            forget: count(ChangeAction::Forget) + those(&|change| change.forgets_old),
            moved: those(&|change| change.previous_address.is_some()),
            imported: those(&|change| change.imported),
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
