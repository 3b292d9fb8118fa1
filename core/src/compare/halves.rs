//! Finds an object that still goes, while what was to take its place no longer comes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::item::{Item, Subject, difference};
use super::snapshot::PlanSnapshot;
use super::{ChangeDifference, Status};
use crate::report::ChangeAction;

/// The reviewed creates and imports that are neither in the current plan nor known to be done.
pub struct Unpaired<'a> {
    by_type: FxHashMap<&'a str, &'a Item>,
    /// For a resource that keeps its name and changes its type.
    by_name: FxHashMap<String, &'a Item>,
    /// Whether the current plan would show one that is done.
    is_sure: bool,
}

impl<'a> Unpaired<'a> {
    pub fn among(gone: &[&'a Item], current: &PlanSnapshot, has_keys: bool) -> Self {
        let standing: FxHashSet<_> = current.standing.iter().map(|it| it.key(has_keys)).collect();
        let (mut by_type, mut by_name) = (FxHashMap::default(), FxHashMap::default());
        for item in gone.iter().rev().filter(|it| it.subject == Subject::Resource) {
            let arrives = item.action == ChangeAction::Create || item.import.is_some();
            if arrives && !standing.contains(&item.name.key(has_keys)) {
                by_type.insert(item.type_name.as_str(), *item);
                by_name.insert(without_type(item), *item);
            }
        }
        Self { by_type, by_name, is_sure: current.form.is_full() }
    }

    /// What was `found` of a change, or that it is half of a pair if that is worse.
    pub fn worsen(
        &self,
        reviewed: &Item,
        current: &Item,
        found: Option<ChangeDifference>,
    ) -> Option<ChangeDifference> {
        let leaves = matches!(current.action, ChangeAction::Delete | ChangeAction::Forget);
        if !leaves || current.deposed.is_some() || current.subject != Subject::Resource {
            return found;
        }
        let other = self.by_name.get(&without_type(current));
        let Some(other) = other.or(self.by_type.get(current.type_name.as_str())) else {
            return found;
        };
        let status = if self.is_sure { Status::Different } else { Status::Unsure };
        if found.as_ref().is_some_and(|it| it.status >= status) {
            return found;
        }
        let (done, name) = (current.participle(), &other.name.shown);
        let message = format!("is {done}, but {name} is no longer {}", other.participle());
        let attributes = found.map(|it| it.attributes).unwrap_or_default();
        Some(difference([Some(reviewed), Some(current)], status, message, attributes))
    }
}

fn without_type(item: &Item) -> String {
    item.name.shown.replacen(&format!("{}.", item.type_name), "", 1)
}
