//! Tests that take a plan through several stages, a module for each topic.

mod analysis;
mod callers;
mod catalog;
mod compare;
mod formats;
mod layers;
mod origins;
mod reading;
mod recorded;
mod recovery;
mod report;
mod rules;
mod saved;
mod saved_reports;
mod secrecy;
mod snapshots;
