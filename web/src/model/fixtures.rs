//! Plans for the unit tests.

use std::path::PathBuf;

use planlens_core::compare::Depth;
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

/// Two of the plans in `tests/compare`.
pub fn compared(reviewed: &str, current: &str) -> Index {
    let [mut both, other] = [current, reviewed]
        .map(|name| report(cases().join(format!("../compare/{name}/plan.json"))));
    both.absorb(other);
    Index::new(Shared::new(both), 0, Some((1, Depth::Values)))
}

fn checked(plan: PathBuf) -> Index {
    Index::new(Shared::new(report(plan)), 0, None)
}

fn report(plan: PathBuf) -> Report {
    planlens_core::check(&std::fs::read(plan).unwrap(), &Options::default()).unwrap()
}

pub fn indexed(plan: PlanReport) -> Index {
    Index::new(Shared::new(Report { plans: vec![plan], ..Report::default() }), 0, None)
}

pub fn replacement(address: String) -> Change {
    Change { address, action: ChangeAction::Replace, ..Change::default() }
}

/// A plan that replaces these addresses.
pub fn replacing(addresses: impl Iterator<Item = String>) -> Index {
    indexed(PlanReport { changes: addresses.map(replacement).collect(), ..PlanReport::default() })
}
