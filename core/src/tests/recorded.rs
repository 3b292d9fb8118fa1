//! The recorded plans under `tests/`.

use std::path::{Path, PathBuf};

use crate::report::PlanReport;
use crate::{Options, check};

/// Every case folder in `tests/GROUP` that has this file.
pub fn cases_with(group: &str, file: &str) -> Vec<PathBuf> {
    let folders =
        std::fs::read_dir(tests_dir().join(group)).unwrap().map(|entry| entry.unwrap().path());
    let mut cases: Vec<_> = folders.filter(|case| case.join(file).is_file()).collect();
    cases.sort();
    assert!(!cases.is_empty(), "no case in {group} has {file}");
    cases
}

/// A file under `tests/cases`, such as `cascade/plan.json`.
pub fn case_file(path: &str) -> Vec<u8> {
    std::fs::read(tests_dir().join("cases").join(path)).unwrap()
}

/// The report on an input that holds one plan.
pub fn report_on(input: impl AsRef<[u8]>) -> PlanReport {
    let mut plans = check(input.as_ref(), &Options::default()).unwrap().plans;
    assert_eq!(plans.len(), 1);
    plans.remove(0)
}

pub fn tests_dir() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests")
}
