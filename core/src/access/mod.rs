//! Who can reach or use what, by meaning: statements, firewall rules and grants, however they are
//! written and whichever resource holds them.

mod addresses;
mod budget;
pub mod documents;
pub mod firewall;
pub mod grants;
mod name;
mod name_index;
pub mod openings;
pub mod permissions;
pub mod policies;
mod state;
mod statement;
mod targets;

pub use addresses::Addresses;
pub use budget::Budget;
pub use name::Name;
pub use state::{Side, State, is_altered};
pub use statement::{Requirement, Statement, statements};
pub use targets::{Party, Target, Targets};

use crate::catalog::AnyEntry;
use crate::catalog::sections::{Patterns, Vocabulary};
use crate::finding::Hazard;
use crate::plan::{Action, ResourceId};
use crate::query::Context;
use crate::terms::{Op, Severity};

impl Context<'_> {
    /// Whether a name is in one list of the vocabulary of a resource's type.
    pub fn is_called(
        &self,
        id: ResourceId,
        list: fn(&Vocabulary) -> &Patterns,
        name: &Name,
    ) -> bool {
        name.is(|text| self.facts(id).iter().any(|facts| list(&facts.vocabulary).include(text)))
    }

    /// The start of a warning about what a resource's change does to access. The caller has asked
    /// the entry's condition.
    pub fn access_hazard(&self, id: ResourceId, entry: Option<&AnyEntry>) -> Hazard {
        let is_gone = self.resource(id).action == Action::Delete;
        let hazard = Hazard {
            op: Some(if is_gone { Op::Delete } else { self.write_op(id) }),
            reference: entry.map(|entry| entry.source.clone()).filter(|link| !link.is_empty()),
            ..Hazard::new(id, Severity::Warning)
        };
        match entry {
            Some(entry) if entry.confirmed => hazard.at_most(entry.ceiling()),
            Some(entry) => hazard.at_most(entry.ceiling()).likely(),
            None => hazard,
        }
    }
}
