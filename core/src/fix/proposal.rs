//! What a caller asks of [`propose`](super::propose), and what it gets.

use crate::report::Finding;

/// Which fixes to make.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// Only those of these rules, notes included. With none, every warning and error.
    pub rules: Vec<String>,
    /// Only those of findings about this resource, block or module.
    pub address: Option<String>,
    /// Whether to make fixes that change a line that may hold a secret. No diff shows those.
    pub include_unprintable: bool,
}

/// What `planlens fix` can do about a plan.
#[derive(Debug, Clone, Default)]
pub struct Proposal {
    /// The findings that the stages fix, each with its message.
    pub fixed: Vec<Outcome>,
    /// The other findings, each with the reason.
    pub left: Vec<Outcome>,
    /// One for each apply that the fixes take.
    pub stages: Vec<Patch>,
}

/// What became of one finding.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    /// The rule's id.
    pub rule: String,
    /// The resource that the finding is about.
    pub address: String,
    /// What is wrong, or why it is not fixed.
    pub detail: String,
}

impl Outcome {
    pub(super) fn of(finding: &Finding, detail: String) -> Self {
        Self { rule: finding.rule.clone(), address: finding.address.clone(), detail }
    }
}

/// The changes to make before one apply.
#[derive(Debug, Clone, Default)]
pub struct Patch {
    /// What the user must know or do in this stage.
    pub instructions: Vec<String>,
    /// The files that change. Each starts from where the stage before left it.
    pub files: Vec<FileChange>,
    /// The same as a unified diff, with paths from the root module's folder. It is empty if
    /// any of it may hold a secret.
    pub diff: String,
    /// The options that `git apply` needs for the diff.
    pub git_options: Vec<&'static str>,
}

/// One file before and after a stage. Its `Debug` form shows no text.
#[derive(Clone)]
pub struct FileChange {
    /// Its path from the root module's folder.
    pub path: String,
    /// The text that the change applies to.
    pub before: String,
    /// The new text.
    pub after: String,
}

impl std::fmt::Debug for FileChange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.path)
    }
}

/// Why an edit is not made, as a clause for the user.
pub(super) type Refusal = String;
