//! Explains a Terraform or OpenTofu plan: why each thing is replaced, in what order the apply
//! runs, where it will fail, what data is lost and how to fix it.
//!
//! The crate does no I/O and reads no clock, so the same bytes give the same report everywhere.
//!
//! ```
//! use planlens_core::policy::Policy;
//! use planlens_core::render::{self, Format, Style};
//! use planlens_core::report::Verdict;
//! use planlens_core::{Options, check};
//!
//! let plan = br#"{"format_version": "1.2", "resource_changes": [{
//!     "address": "aws_ebs_volume.data",
//!     "change": {"actions": ["delete"], "before": {"id": "vol-1", "size": 100}}
//! }]}"#;
//!
//! let report = check(plan, &Options::default())?;
//! assert_eq!(report.verdict, Verdict::Blocked);
//! assert_eq!(report.plans[0].findings[0].rule, "data-loss");
//!
//! let mut comment = Vec::new();
//! render::write(&report, Format::Markdown, &Style::default(), &mut comment)?;
//!
//! let policy = Policy::parse("severity.data-loss = 'warning'")?;
//! let report = check(plan, &Options { policy, ..Options::default() })?;
//! assert_eq!(report.verdict, Verdict::Pass);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Entry points
//!
//! | To | Use |
//! |---|---|
//! | Analyse an input in any form | [`check()`], with [`Options`] |
//! | Read a team's `planlens.toml` | [`policy::Policy::parse`] |
//! | Take the options as JSON, as the policy module does | [`Request::from_json`] |
//! | Give one verdict for several inputs | [`policy::Policy::conclude`] |
//! | Find the plans that a run lacks, or that rest on old outputs | [`units::UnitList`] |
//! | Write a [`Report`] in some format | [`render::write`] |
//! | Read a JSON report back | [`read_report`] |
//! | Sum up the reports of many jobs | [`summary::Summary::new`], then [`render::write_summary`] |
//! | Explain one change, or the order of the steps | [`render::Why`], [`render::Order`] |
//! | Recover from an apply that failed | [`Options::log`], then [`render::Recover`] |
//! | Find the plan of each log among many inputs | [`logs::pairs`], then [`logs::join`] |
//! | Turn the fixes into patches | [`fix::propose`] |
//! | Hold a plan against a reviewed one | [`compare::compare`], then [`render::write_comparison`] |
//! | List and describe the rules | [`rules::RULES`] |
//! | Work where memory can run out | [`read::footprint`], then [`check_within`] |
//! | Take the options as plain values, as the command does | [`Settings::resolve`] |
//! | Lay a repository's policy over an organisation's | [`Settings::central`] |
//! | Say what a policy puts in force, or test it | [`policy::Policy::overview`], [`policy::Trial`] |
//! | Give a plan its source | [`source::Sources::load`] |
//! | Give it the configuration before the change | [`source::Base`] |
//! | Tell whether a file in a folder could be a plan | [`read::look`] |
//! | Describe a resource type | [`catalog::Catalog::page`] |
//!
//! An [`Error`] means that the input or the options could not be used. A plan with problems is
//! no error, and nor is one that was understood only in part: its report has findings or caveats,
//! and a verdict. No input causes a panic, and one past the [`limits`] is refused.
//!
//! The plan's own model is private, since it holds sensitive values whole. A [`Report`] holds none.

#![forbid(unsafe_code)]
#![warn(missing_docs, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod access;
mod analysis;
mod assemble;
pub mod catalog;
mod causes;
mod check;
pub mod compare;
mod condition;
mod diff;
mod error;
mod file_path;
mod finding;
pub mod fix;
mod footprint;
mod given_source;
mod glob;
mod graph;
pub mod limits;
pub mod logs;
mod mask;
mod options;
mod origins;
mod plan;
pub mod policy;
mod query;
pub mod read;
mod recovery;
mod remedy;
pub mod render;
pub mod report;
mod request;
pub mod rules;
mod saved_report;
mod settings;
mod sorting;
pub mod source;
mod suggest;
pub mod summary;
mod terms;
#[cfg(test)]
mod tests;
pub mod units;
mod wording;

pub use check::{check, check_plans, check_within};
pub use error::{Error, ErrorCode};
pub use options::{Log, Options};
pub use report::Report;
pub use request::Request;
pub use saved_report::read_report;
pub use settings::{RepositoryName, Settings, SettingsFile};

/// This release of planlens, such as `1.2.3`.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
