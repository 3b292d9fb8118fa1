//! What is broken now.

use rustc_hash::FxHashSet;

use super::course::Course;
use super::fate::{Fate, Remains};
use crate::plan::{Action, Ending, Trouble};
use crate::query::Context;
use crate::report::{Broken, BrokenKind as Kind, StepStatus};
use crate::sorting::Sorting;
use crate::terms::Certainty::{self, Certain, Likely, Possible};
use crate::wording::list_if_any;

/// The most pressing first.
pub fn list(cx: &Context<'_>, course: &Course<'_>, fates: &[Fate]) -> Vec<Broken> {
    let mut broken = of_the_run(course);
    if course.ending != Ending::Complete {
        let mut moving = FxHashSet::default();
        for (old, new) in renames(cx, fates) {
            moving.insert(old.id);
            broken.extend(half_moved(cx, old, new));
        }
        for fate in fates {
            let found = [deleted(cx, course, fate), new_object(cx, fate), old_object(cx, fate)];
            let is_told = |(kind, ..): &Found| *kind == Kind::Deleted && moving.contains(&fate.id);
            broken.extend(
                found
                    .into_iter()
                    .flatten()
                    .filter(|it| !is_told(it))
                    .map(|found| about(vec![cx.address(fate.id)], found)),
            );
        }
    }
    broken.order_by_key(|it| it.kind);
    broken
}

type Found = (Kind, Certainty, String);

fn about(addresses: Vec<String>, (kind, certainty, message): Found) -> Broken {
    Broken { kind, addresses, certainty, message }
}

fn of_the_run(course: &Course<'_>) -> Vec<Broken> {
    let has = |trouble| course.log.error_of(trouble).is_some();
    let is_abrupt = course.ending == Ending::Abrupt;
    let state = if has(Trouble::LostState) {
        Some((
            Certain,
            "The state could be neither saved nor printed, so nothing records what this apply did.",
        ))
    } else if has(Trouble::PrintedState) {
        Some((
            Certain,
            "The backend lacks what this apply did. The only record is the state printed in the log, secrets and all. Applying again forks the state.",
        ))
    } else if has(Trouble::UnsavedState) {
        Some((
            Certain,
            "The backend lacks what this apply did. The only record is errored.tfstate, where the apply ran. Applying again forks the state.",
        ))
    } else {
        is_abrupt.then_some((Possible, "The state may lack steps that are done, as a remote backend gets it only now and then during an apply."))
    };
    let lock = if has(Trouble::LockKept) {
        Some((Likely, "The apply could not release its lock on the state."))
    } else if has(Trouble::LockRefused) {
        Some((
            Likely,
            "The state could not be locked. Another run holds the lock or has left it behind, or the backend refused.",
        ))
    } else {
        is_abrupt.then_some((Possible, "The state may still be locked, as a run that is killed does not release a remote lock."))
    };
    let stale = has(Trouble::StalePlan).then_some((
        Certain,
        "The state or the providers have changed since the plan was saved, so it cannot be applied.",
    ));
    let all = [(Kind::UnsavedState, state), (Kind::Lock, lock), (Kind::StalePlan, stale)];
    let found = all.into_iter().filter_map(|(kind, it)| Some((kind, it?.0, it?.1.to_owned())));
    found.map(|found| about(Vec::new(), found)).collect()
}

/// The objects that the plan deletes at one address and creates at another.
fn renames<'f>(cx: &Context<'_>, fates: &'f [Fate]) -> Vec<(&'f Fate, &'f Fate)> {
    let fate = |id| fates.binary_search_by_key(&id, |fate| fate.id).ok().map(|at| &fates[at]);
    let clear = cx.renames().iter().filter(|(_, rename)| rename.is_clear);
    clear.filter_map(|(old, rename)| fate(*old).zip(fate(rename.to))).collect()
}

fn half_moved(cx: &Context<'_>, old: &Fate, new: &Fate) -> Option<Broken> {
    let (from, to) = (cx.address(old.id), cx.address(new.id));
    let message = match (old.is_deleted(), new.is_written() || new.is_tainted()) {
        (true, false) => format!(
            "{from} was deleted, and was not created again as {to}. It is too late for a moved block.{}",
            held(cx, old)
        ),
        (false, true) => format!(
            "{to} was created, and {from} is still to be deleted. If the two are one object in the cloud, that delete takes both."
        ),
        _ => return None,
    };
    Some(about(vec![from, to], (Kind::HalfMoved, Certain, message)))
}

fn deleted(cx: &Context<'_>, course: &Course<'_>, fate: &Fate) -> Option<Found> {
    let (resource, address) = (cx.resource(fate.id), cx.address(fate.id));
    if !fate.is_deleted() || fate.is_written() || resource.deposed.is_some() {
        return None;
    }
    let (certainty, rest) = match resource.action {
        Action::Replace if fate.is_tainted() => (Certain, "its replacement is unfinished"),
        Action::Replace => (Certain, "its replacement was not created"),
        _ if course.log.has_plan => return None,
        _ => (Possible, "only the plan can tell whether it was to be created again"),
    };
    // That it is tainted is said by itself.
    let message = format!("{address} was deleted, and {rest}.{}", held(cx, fate));
    (!fate.is_tainted() || cx.holds_data(fate.id)).then_some((Kind::Deleted, certainty, message))
}

/// A sentence on the data that went with an object.
fn held(cx: &Context<'_>, fate: &Fate) -> String {
    let stores = cx.stores(fate.id).filter(|_| cx.holds_data(fate.id) && cx.is_deleted(fate.id));
    list_if_any(stores).map(|what| format!(" It held {what}.")).unwrap_or_default()
}

fn new_object(cx: &Context<'_>, fate: &Fate) -> Option<Found> {
    let address = cx.address(fate.id);
    Some(match fate.remains {
        Remains::Tainted(certainty) => {
            let doubt = if certainty == Certain { "" } else { "probably " };
            let message =
                format!("{address} was created but not finished, so it is {doubt}tainted.");
            (Kind::Tainted, certainty, message)
        }
        Remains::Untracked(certainty) => {
            let message = format!(
                "The create of {address} stopped part of the way, so the object may exist while the state lacks it."
            );
            (Kind::Untracked, certainty, message)
        }
        // A replacement's name is taken by the object that it replaces.
        Remains::Taken if fate.delete.is_none() => {
            let message = format!(
                "An object with the name of {address} exists, and the state does not have it at that address."
            );
            (Kind::Untracked, Likely, message)
        }
        Remains::Taken | Remains::Absent => return None,
    })
}

fn old_object(cx: &Context<'_>, fate: &Fate) -> Option<Found> {
    let (resource, address) = (cx.resource(fate.id), cx.address(fate.id));
    let is_left_over = resource.deposed.is_some() && fate.delete.is_some() && !fate.is_deleted();
    if let Some(certainty) = fate.deposal().or(is_left_over.then_some(Certain)) {
        let which = if is_left_over { "An earlier" } else { "The old" };
        let message = format!("{which} object of {address} still exists beside the new one.");
        return Some((Kind::Deposed, certainty, message));
    }
    let update = fate.write.filter(|it| it.is_partial && resource.action == Action::Update);
    let delete = fate.delete.filter(|it| it.status == StepStatus::Interrupted);
    let message = match (update, delete) {
        (Some(_), _) => {
            format!("The update of {address} stopped, and part of it may have been made.")
        }
        (_, Some(_)) => {
            format!("The delete of {address} was interrupted, and the cloud may go on with it.")
        }
        _ => return None,
    };
    Some((Kind::HalfChanged, Possible, message))
}
