//! The latest request: what was asked, and how it ended. A report exists only as an outcome, so the
//! viewer cannot show one beside a later request's progress or failure.

use planlens_core::Report;
use planlens_core::report::InputError;
use serde::Deserialize;
use yew::AttrValue;

use crate::Shared;

/// All that the viewer shows.
#[derive(Clone, Default, PartialEq)]
pub struct Request {
    /// What was asked.
    pub asked: Asked,
    /// How it ended.
    pub outcome: Outcome,
}

/// The terms of a request, as far as the user can see and change them.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Asked {
    /// Whether the policy is the host's, which the user can neither remove nor replace.
    pub host_sets_policy: bool,
    /// The name of the policy that the user dropped.
    pub dropped_policy: Option<String>,
    /// The folder that holds the configuration before the change.
    pub base: Option<String>,
    /// The folder that holds the configuration as it was planned.
    pub source: Option<String>,
    /// Whether some input is a plan. A report cannot be judged again.
    pub has_plans: bool,
    /// The switch that shows hidden values, if it is on offer.
    pub shows_values: Option<bool>,
    /// Whether the plan comes from a server, which can be asked again.
    pub is_download: bool,
    /// What was dropped and is not used.
    pub remark: Option<String>,
}

/// How far a request has come.
#[derive(Clone, Default, PartialEq)]
pub enum Outcome {
    /// No plan was asked for.
    #[default]
    Empty,
    /// What is being done, such as `Analysing plan.json`.
    Loading(AttrValue),
    /// No plan could be opened.
    Failed(Vec<InputError>),
    /// The report has a plan, and an error for each input that could not be opened.
    Shown(Shared<Report>),
}

impl Outcome {
    /// The outcome of a request that gave this report.
    pub fn of(report: Report) -> Self {
        match (report.plans.is_empty(), report.errors.is_empty()) {
            (true, true) => Self::Empty,
            (true, false) => Self::Failed(report.errors),
            (false, _) => Self::Shown(Shared::new(report)),
        }
    }

    /// The report on show.
    pub fn report(&self) -> Option<&Shared<Report>> {
        match self {
            Self::Shown(report) => Some(report),
            _ => None,
        }
    }

    /// What could not be opened.
    pub fn errors(&self) -> &[InputError] {
        match self {
            Self::Failed(errors) => errors,
            Self::Shown(report) => &report.errors,
            Self::Empty | Self::Loading(_) => &[],
        }
    }
}
