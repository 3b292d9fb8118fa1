//! What becomes of each step when one fails, in the viewer's words.

use planlens_core::report::{Standing, split_at};

use super::index::Index;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Fails,
    DoneBefore,
    DoneRegardless,
    NeverRun,
    /// For folded steps that do not all fare alike.
    Mixed,
}

impl Outcome {
    /// The three ways that the other steps can go.
    pub const SPLIT: [Self; 3] = [Self::DoneBefore, Self::DoneRegardless, Self::NeverRun];

    pub fn merged(self, other: Self) -> Self {
        match (self, other) {
            (Self::Fails, _) | (_, Self::Fails) => Self::Fails,
            _ if self == other => self,
            _ => Self::Mixed,
        }
    }

    pub fn class(self) -> &'static str {
        match self {
            Self::Fails => "supposed",
            Self::DoneBefore => "before",
            Self::DoneRegardless => "regardless",
            Self::NeverRun => "never",
            Self::Mixed => "mixed",
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Fails => "if this fails",
            Self::DoneBefore => "done before",
            Self::DoneRegardless => "done regardless",
            Self::NeverRun => "never run",
            Self::Mixed => "some run",
        }
    }

    /// The operations that have this outcome, wave by wave.
    pub fn steps(self, index: &Index, outcomes: &[Self]) -> Vec<usize> {
        index.operations.iter().copied().filter(|&step| outcomes[step] == self).collect()
    }
}

/// One for each of the plan's steps.
pub fn outcomes(index: &Index, failed: usize) -> Vec<Outcome> {
    let outcome = |standing| match standing {
        Standing::Failed => Outcome::Fails,
        Standing::DoneBefore => Outcome::DoneBefore,
        Standing::DoneRegardless => Outcome::DoneRegardless,
        Standing::NeverRun => Outcome::NeverRun,
    };
    split_at(&index.plan().steps, failed).into_iter().map(outcome).collect()
}
