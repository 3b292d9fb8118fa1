//! Tests that run the real `planlens` binary.

mod basics;
mod fix;
mod folders;
mod formats;
mod html;
mod inert_text;
mod many_plans;
mod own_rules;
mod policy;
#[cfg(unix)]
mod pull_request;
mod schemas;
mod support;
mod text;
#[cfg(unix)]
mod writing;
