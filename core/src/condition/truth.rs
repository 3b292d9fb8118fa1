//! Three-valued logic.

use std::ops::Not;

/// The answer to a question about a plan. The order makes `and` the least and `or` the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    /// The plan shows that it does not hold.
    False,
    /// The plan does not show it.
    Unseen,
    /// The plan shows that it holds.
    True,
}

impl Truth {
    /// Whether every one holds.
    pub fn all(answers: impl IntoIterator<Item = Self>) -> Self {
        !Self::any(answers.into_iter().map(Not::not))
    }

    /// Whether at least one holds.
    pub fn any(answers: impl IntoIterator<Item = Self>) -> Self {
        let mut best = Self::False;
        for answer in answers {
            best = best.max(answer);
            if best == Self::True {
                break;
            }
        }
        best
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::False => Self::True,
            Self::Unseen => Self::Unseen,
            Self::True => Self::False,
        }
    }
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

impl From<Option<bool>> for Truth {
    fn from(answer: Option<bool>) -> Self {
        answer.map_or(Self::Unseen, Self::from)
    }
}
