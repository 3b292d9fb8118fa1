//! How the plan on show differs from the one that it is compared with.

/// A resource's mark. Later is worse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Compared {
    Gone,
    Unsure,
    Different,
    New,
}

impl Compared {
    /// Also its class.
    pub fn word(self) -> &'static str {
        match self {
            Self::Gone => "gone",
            Self::Unsure => "unsure",
            Self::Different => "different",
            Self::New => "new",
        }
    }
}
