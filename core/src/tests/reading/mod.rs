//! Every input form is read into the same model, or refused by name.
//!
//! `recorded/` holds what Terraform 1.15 and OpenTofu 1.11 printed for its `main.tf` when the
//! variable `v` went from 1 to 2. [`whole`] describes the folders in it.

mod agreement;
mod cuts;
mod flat;
mod fragments;
mod logs;
mod nested;
mod refusals;
mod several;
mod whole;
mod wrappers;

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::plan::{Plan, Resource};
use crate::read::read;
use crate::report::CaveatCode;

/// A whole plan in which one resource is replaced.
const REPLACEMENT: &str = r#"aws_instance.app: Refreshing state... [id=i-0a1b2c3d]

Terraform will perform the following actions:

  # aws_instance.app must be replaced
-/+ resource "aws_instance" "app" {
      ~ ami       = "ami-1" -> "ami-2" # forces replacement
      ~ tags      = {
          + "Team" = "core"
        }
      ~ user_data = <<-EOT
            steps:
            - kept
          - - old
          + - new
        EOT
        # (9 unchanged attributes hidden)
    }

Plan: 1 to add, 0 to change, 1 to destroy.
"#;

const EMPTY_JSON: &str = r#"{"format_version":"1.2","resource_changes":[]}"#;

fn plans(input: impl AsRef<[u8]>) -> Vec<Plan> {
    read(input.as_ref()).unwrap()
}

#[track_caller]
fn plan(input: impl AsRef<[u8]>) -> Plan {
    let mut plans = plans(input);
    assert_eq!(plans.len(), 1, "{plans:#?}");
    plans.remove(0)
}

#[track_caller]
fn resource<'a>(plan: &'a Plan, address: &str) -> &'a Resource {
    plan.resources.iter().find(|resource| resource.address.to_string() == address).unwrap()
}

/// Each change as `Action address`, sorted.
fn changes(plan: &Plan) -> Vec<String> {
    let changed = plan.resources.iter().filter(|resource| resource.is_change());
    let mut lines: Vec<_> = changed.map(|r| format!("{:?} {}", r.action, r.address)).collect();
    lines.sort();
    lines
}

fn changed_outputs(plan: &Plan) -> Vec<String> {
    plan.changed_outputs().map(|output| format!("{:?} {}", output.action, output.name)).collect()
}

fn forcing(resource: &Resource) -> Vec<String> {
    resource.replace_paths.iter().map(ToString::to_string).collect()
}

/// The caveats that keep the plan from passing.
fn blocking(plan: &Plan) -> Vec<CaveatCode> {
    plan.caveats.iter().filter(|caveat| caveat.blocks).map(|caveat| caveat.code).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    flate2::read::GzEncoder::new(bytes, flate2::Compression::fast())
        .read_to_end(&mut packed)
        .unwrap();
    packed
}

fn prefixed(text: &str, prefix: &str) -> String {
    text.lines().flat_map(|line| [prefix, line, "\n"]).collect()
}

/// The recorded cases that have all these files.
fn cases_with(files: &[&str]) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases");
    let mut cases: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    cases.retain(|case| files.iter().all(|file| case.join(file).exists()));
    cases.sort();
    assert!(cases.len() >= 20, "too few cases with {files:?}");
    cases
}

fn bytes(case: &Path, file: &str) -> Vec<u8> {
    std::fs::read(case.join(file)).unwrap()
}
