//! What plan JSON and saved plans record alike.

use crate::plan::{Action, Address, Plan, Resource};

/// Gives each of the sorted resources the values that it had before something outside Terraform
/// changed it. Returns the drift of objects that are not among them.
pub fn attach_drift(sorted: &mut [Resource], drift: Vec<Resource>) -> Vec<Resource> {
    let mut others = Vec::new();
    for drift in drift.into_iter().filter(|drift| drift.action != Action::NoOp) {
        match find_mut(sorted, &drift.address, drift.deposed.as_deref()) {
            Some(resource) => resource.drifted_from = Some(drift.before),
            None => others.push(drift),
        }
    }
    others
}

/// Notes drift in a plan that has all its resources.
pub fn note_drift(plan: &mut Plan, drift: Vec<Resource>) {
    if drift.is_empty() {
        return;
    }
    plan.sort_resources();
    let others = attach_drift(&mut plan.resources, drift).into_iter();
    let deleted = others.filter(|drift| drift.action == Action::Delete).map(|drift| Resource {
        address: drift.address,
        deposed: drift.deposed,
        provider: drift.provider,
        drifted_from: Some(drift.before),
        ..Resource::default()
    });
    plan.deleted_outside = deleted.collect();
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
