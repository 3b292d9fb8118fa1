//! The catalog's one condition form, such as `old.force_destroy != true and old.size > 0`.

mod change;
mod evaluate;
mod parse;
mod select;
mod truth;

use serde::Deserialize;

use crate::plan::Value;
use change::Change;
pub use change::changes;
pub use evaluate::Subject;
pub use select::select;
pub use truth::Truth;

/// Tests joined by `and` and `or`. It is true, false, or hidden by the plan.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Condition {
    /// It holds when every test of some alternative does.
    alternatives: Vec<Vec<Test>>,
}

#[derive(Debug, Clone, PartialEq)]
struct Test {
    negated: bool,
    place: Place,
    check: Check,
}

#[derive(Debug, Clone, PartialEq)]
struct Place {
    root: Root,
    path: String,
}

/// Where a path starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Root {
    /// The object's values before the apply.
    Old,
    /// Its planned values.
    New,
    /// The other object that the entry involves.
    Other,
    /// One element of the block that the entry goes through.
    Item,
    /// The arguments that its block sets.
    Config,
    /// Its provider's `features` block.
    Features,
}

#[derive(Debug, Clone, PartialEq)]
enum Check {
    Equals(Value),
    EqualsAt(Place),
    Above(f64),
    StartsWith(String),
    Contains(String),
    IsSet,
    Exists,
    Changes(Change),
}

impl Condition {
    fn tests(&self) -> impl Iterator<Item = &Test> {
        self.alternatives.iter().flatten()
    }

    /// Every path that it reads.
    pub(crate) fn paths(&self) -> impl Iterator<Item = (Root, &str)> {
        let places = self.tests().flat_map(|test| match &test.check {
            Check::EqualsAt(other) => vec![&test.place, other],
            _ => vec![&test.place],
        });
        places.map(|place| (place.root, place.path.as_str()))
    }
}
