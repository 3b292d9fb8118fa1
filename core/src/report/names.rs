//! The names that the report's enums have in JSON, for showing them elsewhere.

use super::{CaveatCode, Certainty, ChangeAction, Severity};

impl Severity {
    /// Its name in the report.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl Certainty {
    /// Its name in the report.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Possible => "possible",
            Self::Likely => "likely",
            Self::Certain => "certain",
        }
    }
}

impl ChangeAction {
    /// Its name in the report.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Replace => "replace",
            Self::Delete => "delete",
            Self::Update => "update",
            Self::Create => "create",
            Self::Read => "read",
            Self::Forget => "forget",
            Self::Move => "move",
            Self::Import => "import",
            Self::Unknown => "unknown",
        }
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
            Self::Actions => "actions",
            Self::HiddenValues => "hidden-values",
            Self::UnmarkedCauses => "unmarked-causes",
            Self::UnknownTypes => "unknown-types",
            Self::Source => "source",
        }
    }
}
