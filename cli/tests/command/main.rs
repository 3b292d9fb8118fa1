//! Tests that run the real `planlens` binary.

mod basics;
mod fix;
mod formats;
mod inert_text;
mod many_plans;
mod own_rules;
mod policy;
mod schemas;
mod support;
mod text;
#[cfg(unix)]
mod writing;
