//! How far a card's steps got, when there is a log of the apply.

use planlens_core::report::StepStatus;

use crate::model::index::Index;
use crate::model::words;

/// Of several steps, a card tells the first of these that any has.
const MOST_TELLING_FIRST: [StepStatus; 4] =
    [StepStatus::Failed, StepStatus::Interrupted, StepStatus::Done, StepStatus::NeverStarted];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Progress {
    status: StepStatus,
    /// How many of the steps have it, unless all do.
    share: Option<usize>,
}

impl Progress {
    /// `None` without a log.
    pub fn of(index: &Index, steps: &[usize]) -> Option<Self> {
        MOST_TELLING_FIRST.into_iter().find_map(|status| {
            let count = count(index, steps, status);
            (count > 0).then_some(Self { status, share: (count < steps.len()).then_some(count) })
        })
    }

    pub fn went_wrong(self) -> bool {
        matches!(self.status, StepStatus::Failed | StepStatus::Interrupted)
    }

    pub fn class(self) -> &'static str {
        match (self.status, self.share) {
            (StepStatus::Done, Some(_)) => "partly",
            (status, _) => class(status),
        }
    }

    /// `failed`, or `2 failed` if the others did not.
    pub fn words(self) -> String {
        let share = self.share.map(|count| words::number(count) + " ");
        share.unwrap_or_default() + self.status.words()
    }
}

/// How many of the steps have this status.
pub fn count(index: &Index, steps: &[usize], status: StepStatus) -> usize {
    steps.iter().filter(|&&step| index.plan().steps[step].status == Some(status)).count()
}

pub fn class(status: StepStatus) -> &'static str {
    match status {
        StepStatus::Done => "done",
        StepStatus::Failed => "failed",
        StepStatus::Interrupted => "interrupted",
        StepStatus::NeverStarted => "unstarted",
    }
}
