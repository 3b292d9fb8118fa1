//! Tests that run the real `planlens` binary.

mod base;
mod baseline;
mod basics;
mod comment;
mod compare;
mod exemptions;
mod fix;
mod folders;
mod formats;
mod html;
mod inert_text;
mod init;
mod layers;
mod limits;
mod looks;
mod many_plans;
mod own_rules;
mod plan_paths;
mod policy;
mod policy_command;
mod providers;
#[cfg(unix)]
mod pull_request;
mod readme;
mod recover;
mod repositories;
mod rule_remarks;
mod schemas;
mod summary;
mod summary_expected;
mod summary_formats;
mod support;
mod text;
mod units;
#[cfg(unix)]
mod writing;
