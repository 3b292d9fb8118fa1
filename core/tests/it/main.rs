//! Tests of the public API, a module for each topic.

mod analysis;
mod catalog;
mod formats;
mod layers;
mod reading;
mod recorded;
mod released;
mod rules;
mod saved;
mod secrecy;
mod snapshots;
