//! Compares what the plans found: whether they act on the same object, in the same state.

use super::Status;
use super::edit::{Edit, is_partial};
use super::walk::{Goal, Place, Walk};
use crate::assemble::is_bookkeeping;
use crate::plan::Value;

/// The attributes that tell one object from another.
const IDENTITY: [&str; 3] = ["id", "arn", "self_link"];
/// Parts of the names of the attributes that say how an object is destroyed.
const SWITCHES: [&str; 8] =
    ["delet", "destroy", "snapshot", "retain", "recovery", "force", "purge", "protect"];

impl Walk {
    /// Notes how two old values differ, apart from times and counters that move by themselves.
    pub fn prior(&mut self, at: Place<'_>, reviewed: &Value, current: &Value) {
        let start = self.found.len();
        let at = Place { goal: Goal::Prior, ..at };
        self.value(at, Edit::setting(reviewed), Edit::setting(current));
        let found = self.found.split_off(start).into_iter();
        self.found.extend(found.filter(|it| !is_bookkeeping(&it.path, it.current.as_ref())));
    }

    /// Compares the ids of an object that stays.
    pub fn identity(&mut self, reviewed: &Value, current: &Value) {
        for name in IDENTITY {
            let (ours, theirs) = (reviewed.get(name), current.get(name));
            if !ours.is_blank() && !theirs.is_blank() {
                self.prior(Place { path: name, ..Place::top(Goal::Prior) }, ours, theirs);
            }
        }
    }

    /// Compares an object that is destroyed or forgotten. Once an apply `has_begun`, many of its
    /// values follow from what is already done, so only those that bear on its end count.
    pub fn doomed(&mut self, reviewed: &Value, current: &Value, has_begun: bool) {
        for (name, ours, theirs) in crate::plan::paired_members(reviewed, current) {
            let is_switch = SWITCHES.iter().any(|word| name.contains(word));
            // A newer provider fills in what the state had no word on.
            let is_known = !ours.is_blank() && !theirs.is_blank() || !ours.children().is_empty();
            let is_known = is_known || !theirs.children().is_empty();
            if ours != theirs && (is_switch || is_known && (!has_begun || IDENTITY.contains(&name)))
            {
                self.prior(Place { path: name, ..Place::top(Goal::Prior) }, ours, theirs);
            }
        }
        let ids = [reviewed, current].map(|object| object.get("id"));
        let has_id = ids.iter().any(|id| id.content().is_some() || **id == Value::Sensitive);
        let is_empty = |object: &Value| is_partial(object) && object.children().is_empty();
        if (has_id && ids.iter().any(|id| id.is_unseen()))
            || is_empty(reviewed)
            || is_empty(current)
        {
            self.doubt(Place { path: "id", ..Place::top(Goal::Whole) });
            self.found.last_mut().into_iter().for_each(|it| it.prior = true);
        }
    }

    /// Whether the plans are known to act on different objects.
    pub fn has_other_object(&self) -> bool {
        let mut differing = self.found.iter().filter(|it| it.status == Status::Different);
        differing.any(|it| it.prior && IDENTITY.contains(&it.path.as_str()))
    }
}
