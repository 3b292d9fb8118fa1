//! Many plans as one run: the units that have no plan, and those planned on outputs that change.
//!
//! ```
//! use planlens_core::units::{Layout, UnitList};
//!
//! let list = UnitList::parse(b"network\napp\n")?;
//! let options = planlens_core::Options { source: "app/plan.json".into(), ..Default::default() };
//! let plan = br#"{"format_version": "1.2", "resource_changes": []}"#;
//! let plans = planlens_core::check_plans(plan.to_vec(), &options)?;
//! let missing = list.missing(&Layout::default(), &plans, &[], &[]);
//! assert_eq!(missing[0].source, "network");
//! assert_eq!(options.policy.conclude(plans, missing).exit_code(), 1);
//! # Ok::<(), planlens_core::Error>(())
//! ```

mod formats;
mod layout;
mod missing;
mod roll;
mod stale;

use std::collections::BTreeMap;

pub use layout::Layout;
pub(crate) use roll::Roll;

use crate::file_path::normalise_path;
use crate::limits::MAX_UNIT_LIST_BYTES;
use crate::{Error, ErrorCode, read};

/// The units of a run, with what the list knows of how each ended and what it depends on.
#[derive(Debug)]
pub struct UnitList {
    /// By their paths, in the shortest form.
    units: BTreeMap<String, Unit>,
    /// Its entries are the very folders that were planned, so a plan further down is another's.
    is_terragrunts: bool,
}

#[derive(Debug, Default)]
struct Unit {
    outcome: Outcome,
    dependencies: Vec<String>,
}

/// What came of a unit. Of two entries for one unit, the later variant holds.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Excluded,
    /// The list does not say.
    #[default]
    Listed,
    Succeeded,
    /// With the unit whose failure kept it from running.
    NotRun(Option<String>),
    Failed,
}

impl UnitList {
    /// Reads a path on each line, Terragrunt's run report as CSV or JSON, or the output of
    /// `terragrunt find --json` or `terragrunt dag graph`.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > MAX_UNIT_LIST_BYTES {
            let limit = MAX_UNIT_LIST_BYTES >> 20;
            let message = format!("it is larger than the limit of {limit} MiB for a list of units");
            return Err(Error::new(ErrorCode::TooLarge, message));
        }
        let (text, _, is_mangled) = encoding_rs::UTF_8.decode(bytes);
        let list = match is_mangled || text.contains('\0') {
            true => Err("it is not UTF-8 or UTF-16 text".to_owned()),
            false => formats::parse(read::strip_colour(&text).trim()),
        };
        let list = list.map_err(|why| Error::new(ErrorCode::Malformed, why))?;
        if list.units.is_empty() {
            let message = "it names no unit; did the command that wrote it fail?";
            return Err(Error::new(ErrorCode::Empty, message));
        }
        Ok(list)
    }

    /// Whether it is in a form that can say what a unit depends on.
    pub fn may_have_dependencies(&self) -> bool {
        self.is_terragrunts && self.units.values().all(|unit| unit.outcome <= Outcome::Listed)
    }

    /// Whether it says of any unit what that depends on.
    pub fn has_dependencies(&self) -> bool {
        self.units.values().any(|unit| !unit.dependencies.is_empty())
    }

    fn new(is_terragrunts: bool) -> Self {
        Self { units: BTreeMap::new(), is_terragrunts }
    }

    fn add(&mut self, path: &str, outcome: Outcome) -> &mut Unit {
        let first = Unit { outcome: Outcome::Excluded, dependencies: Vec::new() };
        let unit = self.units.entry(normalise_path(path)).or_insert(first);
        unit.outcome = std::mem::take(&mut unit.outcome).max(outcome);
        unit
    }
}

/// What a report calls the unit at a path.
fn name(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}
