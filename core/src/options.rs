//! What a caller can choose about one run.

use std::sync::Arc;

use crate::policy::{Policy, Whereabouts};
use crate::source::{Base, Sources};

/// How to analyse one input.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The input's name in the report. Waivers match their `plan` pattern against it.
    pub source: String,
    /// Where the input lies, so that those patterns match however its name is spelt.
    pub whereabouts: Whereabouts,
    /// What blocks a plan and what is waived.
    pub policy: Policy,
    /// The configuration's source, for a plan in a form that does not hold it.
    pub sources: Option<Arc<Sources>>,
    /// The configuration before the change, which makes origins certain.
    pub base: Option<Arc<Base>>,
    /// The log of the plan's apply. The report then has its [`Recovery`](crate::report::Recovery).
    pub log: Option<Arc<Log>>,
    /// Show unchanged values, and those of a saved plan that are not known to be harmless.
    pub show_values: bool,
}

/// What an apply printed, as text or with `-json`. Its `Debug` form shows only the name.
#[derive(Clone)]
pub struct Log {
    /// Its name in the report.
    pub name: String,
    /// Its content, in any encoding that a plan may have.
    pub bytes: Vec<u8>,
}

impl std::fmt::Debug for Log {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Log({})", self.name)
    }
}
