//! Building a finding: what a rule says of each instance, merged into one finding for each cause.

mod hazard;
mod logged;
mod merge;
mod rebuilding;

pub use hazard::{Group, Hazard};
pub use merge::into_findings;
