//! Questions about a plan: who holds this, which objects are the same, what is stored here.

mod context;
mod describe;
pub mod elements;
mod holders;
mod in_use;
pub mod keys;
mod log;
mod owners;
mod place;
pub mod renames;
pub mod shifts;
pub mod stores;

pub use context::Context;
pub use holders::Holder;
pub use in_use::Grip;
pub use log::Evidence;
