//! Tests that run the real `planlens` binary.

mod base;
mod baseline;
mod basics;
mod comment;
mod exemptions;
mod fix;
mod folders;
mod formats;
mod html;
mod inert_text;
mod init;
mod looks;
mod many_plans;
mod own_rules;
mod plan_paths;
mod policy;
#[cfg(unix)]
mod pull_request;
mod rule_remarks;
mod schemas;
mod summary;
mod summary_formats;
mod support;
mod text;
#[cfg(unix)]
mod writing;
