//! What the rules share: questions about a plan, and the parts that findings are made of.

mod context;
pub mod disks;
mod draft;
pub mod elements;
pub mod fixes;
mod holders;
mod in_use;
pub mod keys;
mod log;
mod merge;
mod owners;
mod place;
mod rebuilding;
pub mod renames;
pub mod shifts;
pub mod stores;
pub mod wording;

pub use context::Context;
pub use draft::{Draft, Group};
pub use holders::Holder;
pub use in_use::Grip;
pub use merge::into_findings;
