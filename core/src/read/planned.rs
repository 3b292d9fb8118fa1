//! What plan JSON and saved plans record alike.

use crate::plan::{Action, Address, Resource};
use crate::report::{Caveat, CaveatCode};

/// How far planning went.
#[derive(Default)]
pub struct Extent {
    pub errored: bool,
    pub targeted: bool,
    /// How many changes are left to a later plan.
    pub deferred: usize,
    pub invokes_actions: bool,
}

impl Extent {
    pub fn caveats(&self) -> Vec<Caveat> {
        let mut caveats = Vec::new();
        let mut add = |code, message: &str| caveats.push(Caveat::new(code, message));
        if self.errored {
            let message = "Planning stopped with an error, such as `prevent_destroy` or a failed condition. The plan \
                           cannot be applied, and changes may be missing from it.";
            add(CaveatCode::Errored, message);
        } else if self.deferred > 0 {
            let message = format!(
                "Changes deferred to a later plan are not checked: {} here.",
                self.deferred
            );
            add(CaveatCode::Partial, &message);
        } else if self.targeted {
            let message = "The plan covers only part of the configuration, as with `-target`. The rest may change later.";
            add(CaveatCode::Partial, message);
        }
        if self.invokes_actions {
            add(
                CaveatCode::Actions,
                "The plan invokes provider actions. What they do is not in the plan.",
            );
        }
        caveats
    }
}

/// Keeps the values that a changing resource had before something outside Terraform changed it.
pub fn note_drift(sorted: &mut [Resource], drift: Resource) {
    let resource = find_mut(sorted, &drift.address, drift.deposed.as_deref());
    if let Some(resource) =
        resource.filter(|resource| resource.is_change() && drift.action != Action::NoOp)
    {
        resource.drifted_from = Some(drift.before);
    }
}

pub fn find_mut<'a>(
    sorted: &'a mut [Resource],
    address: &Address,
    deposed: Option<&str>,
) -> Option<&'a mut Resource> {
    sorted.get_mut(position(sorted, address, deposed, 0)?)
}

/// Where an object is among the resources. `guess` is tried first.
pub fn position(
    sorted: &[Resource],
    address: &Address,
    deposed: Option<&str>,
    guess: usize,
) -> Option<usize> {
    let compare =
        |other: &Resource| (&other.address, other.deposed.as_deref()).cmp(&(address, deposed));
    let is_right = sorted.get(guess).is_some_and(|other| compare(other).is_eq());
    if is_right { Some(guess) } else { sorted.binary_search_by(compare).ok() }
}
