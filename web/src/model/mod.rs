//! What the viewer shows, worked out from a report in plain Rust with no browser in sight.

pub mod comparison;
pub mod diff;
pub mod filter;
#[cfg(test)]
pub mod fixtures;
pub mod focus;
pub mod fold;
pub mod fragment;
pub mod gist;
pub mod index;
pub mod modules;
pub mod outcome;
pub mod review;
pub mod search;
pub mod selection;
pub mod state;
pub mod words;
