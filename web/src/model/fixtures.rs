//! Plans for the unit tests.

use std::path::PathBuf;

use planlens_core::report::{Change, ChangeAction, PlanReport};
use planlens_core::{Options, Report};

use super::index::Index;
use crate::Shared;

fn cases() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", "tests", "cases"].iter().collect()
}

/// The names of the recorded cases that have plan JSON.
pub fn recorded_names() -> Vec<String> {
    let folders = cases().read_dir().unwrap().map(|entry| entry.unwrap());
    let with_json = folders.filter(|entry| entry.path().join("plan.json").exists());
    with_json.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

pub fn recorded(name: &str) -> Index {
    checked(cases().join(name).join("plan.json"))
}

/// A saved plan of a pull request against a stack of real size.
pub fn reviewed(name: &str) -> Index {
    checked(cases().join(format!("../origins/shop/{name}.tfplan")))
}

fn checked(plan: PathBuf) -> Index {
    let bytes = std::fs::read(plan).unwrap();
    Index::new(Shared::new(planlens_core::check(&bytes, &Options::default()).unwrap()), 0)
}

pub fn indexed(plan: PlanReport) -> Index {
    Index::new(Shared::new(Report { plans: vec![plan], ..Report::default() }), 0)
}

pub fn replacement(address: String) -> Change {
    Change { address, action: ChangeAction::Replace, ..Change::default() }
}

/// A plan that replaces these addresses.
pub fn replacing(addresses: impl Iterator<Item = String>) -> Index {
    indexed(PlanReport { changes: addresses.map(replacement).collect(), ..PlanReport::default() })
}
