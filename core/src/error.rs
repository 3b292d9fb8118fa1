//! Why an input could not be analysed.

use serde::{Deserialize, Serialize};

/// A refusal to analyse. Its message names the cause and never quotes a value from the plan.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    /// The kind of refusal, for programs.
    pub code: ErrorCode,
    /// What is wrong and what to do about it, for people.
    pub message: String,
}

/// The kinds of [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorCode {
    /// The input holds nothing.
    Empty,
    /// The input is some other kind of file, such as a state or a configuration.
    NotAPlan,
    /// The input is a plan, but it is cut off or damaged.
    Malformed,
    /// The input is a plan in a version or form that planlens cannot read.
    Unsupported,
    /// The input is past one of the stated limits.
    TooLarge,
    /// The policy or the options are wrong.
    BadPolicy,
    /// The host could not open the input.
    Unreadable,
    /// A plan was expected, and is not among the inputs. It blocks the run.
    Missing,
}

impl Error {
    /// An error of the given kind.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
