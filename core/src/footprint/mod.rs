//! How much memory the work will take, for hosts that must ask before they allocate.
//!
//! Every estimate is in bytes and on the high side. The input's comes first, from its bytes alone.
//! Once a plan is read its diffs can be sized, and its own estimate covers the rest of the work.

mod input;
mod plan;

pub use input::footprint;
pub use plan::of_plan;

/// A parsed policy or baseline is many times the size of its text.
const PER_OPTIONS_BYTE: usize = 40;

/// The memory that options given as JSON will take.
pub fn of_options(json: &[u8]) -> usize {
    json.len().saturating_mul(PER_OPTIONS_BYTE)
}
