//! How bad a finding is, how sure, where it is written and who accepts it.

use serde::{Deserialize, Serialize};

/// How bad a finding is.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// The apply may fail, never settle or destroy data.
    Warning,
    /// The apply will or probably will.
    #[default]
    Error,
}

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

/// How sure planlens is of a finding.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    /// It depends on something that the input hides.
    #[default]
    Possible,
    /// It happens unless the cloud differs from the usual.
    Likely,
    /// The plan shows all that decides it.
    Certain,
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

/// A place in the configuration's source.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// The file's path from the root module's folder, with forward slashes.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
}

/// The waiver that covers a finding.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Waived {
    /// The reason that the waiver gives.
    pub reason: String,
    /// Who answers for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// Where it is tracked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
    /// Its last day, as `YYYY-MM-DD`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<String>,
}

impl Waived {
    /// Its reason, followed by its owner and its ticket.
    pub fn grounds(&self) -> String {
        let parts = [Some(&self.reason), self.owner.as_ref(), self.ticket.as_ref()];
        Vec::from_iter(parts.into_iter().flatten().map(String::as_str)).join(" · ")
    }
}
