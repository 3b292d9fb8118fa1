//! Explains a Terraform or OpenTofu plan: why each thing is replaced, in what order the apply
//! runs, where it will fail, what data is lost and how to fix it.
//!
//! The crate does no I/O and reads no clock, so the same bytes give the same report everywhere.

#![forbid(unsafe_code)]
#![warn(missing_docs, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod analysis;
mod assemble;
pub mod catalog;
pub mod causes;
mod check;
pub mod diff;
mod error;
mod file_path;
pub mod fix;
pub mod graph;
pub mod limits;
pub mod mask;
mod options;
pub mod plan;
pub mod policy;
pub mod read;
pub mod render;
pub mod report;
pub mod rules;
pub mod source;
pub mod suggest;

pub use analysis::Analysis;
pub use check::check;
pub use error::{Error, ErrorCode};
pub use options::{Options, Request};
pub use report::Report;
