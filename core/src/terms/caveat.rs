//! What planlens could not see in a plan.

use serde::{Deserialize, Serialize};

/// A limit on what the report can say about one plan.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caveat {
    /// The kind of limit.
    pub code: CaveatCode,
    /// What could not be seen, and how to see it.
    pub message: String,
    /// Whether it blocks the plan under the policy.
    #[serde(default)]
    pub blocks: bool,
}

/// The kinds of [`Caveat`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CaveatCode {
    /// The input is cut short, so changes may be missing.
    Incomplete,
    /// Planning or applying stopped with an error.
    Errored,
    /// The plan has an action or a format version that planlens does not know.
    UnknownAction,
    /// The plan was made with `-target`, or defers some changes to a later one.
    Partial,
    /// The plan rests on outputs of another unit, which the same run changes.
    StaleInputs,
    /// The plan invokes provider actions, whose effects it does not describe.
    Actions,
    /// The input form hides values and dependencies. It blocks where they would decide the verdict.
    HiddenValues,
    /// The input does not mark what forces a replacement.
    UnmarkedCauses,
    /// The plan updates or destroys types that the catalog does not know.
    UnknownTypes,
    /// Some of the configuration's source could not be read.
    Source,
    /// The plan is past a limit on the analysis, so a hazard may be missing.
    LimitReached,
}

impl CaveatCode {
    /// The kinds that can block a plan, and so can be waived.
    pub const WAIVABLE: &[Self] = &[
        Self::Incomplete,
        Self::Errored,
        Self::UnknownAction,
        Self::LimitReached,
        Self::HiddenValues,
    ];

    /// Whether the plan was not understood, so that it passes only if the user allows it.
    pub fn blocks_by_default(self) -> bool {
        matches!(self, Self::Incomplete | Self::Errored | Self::UnknownAction | Self::LimitReached)
    }
}

impl Caveat {
    /// A caveat that blocks if its kind does.
    pub fn new(code: CaveatCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), blocks: code.blocks_by_default() }
    }
}

impl CaveatCode {
    /// Its name in the report.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Incomplete => "incomplete",
            Self::Errored => "errored",
            Self::UnknownAction => "unknown-action",
            Self::Partial => "partial",
            Self::StaleInputs => "stale-inputs",
            Self::Actions => "actions",
            Self::HiddenValues => "hidden-values",
            Self::UnmarkedCauses => "unmarked-causes",
            Self::UnknownTypes => "unknown-types",
            Self::Source => "source",
            Self::LimitReached => "limit-reached",
        }
    }
}
