//! Whether two lists, whose elements all have partners, have them in the same order.

use super::Status;
use super::edit::Edit;
use super::side::{Element, Side};
use super::walk::{Goal, Place, Walk};
use crate::plan::Value;

/// Ends a folded list in which each earlier [`Value::Hidden`] stands for exactly one element.
pub static END_OF_PLACED: [Value; 2] = [Value::Hidden, Value::Hidden];

/// A plan does not say which lists are sets. A set always comes in one order, but these are often
/// lists that a data source fills in any order.
const UNORDERED_ENDINGS: [&str; 4] =
    ["security_group_ids", "security_groups", "subnet_ids", "cidr_blocks"];
/// Deeper down, these names can be lists in which the first match wins.
const UNORDERED_BLOCKS: [&str; 3] = ["ingress", "egress", "ebs_block_device"];

impl Walk {
    pub fn order(&mut self, at: Place<'_>, lists: [Edit<'_>; 2], [ours, theirs]: [&Side<'_>; 2]) {
        let [reviewed, current] = lists.map(|list| list.after);
        let is_set = at.in_policy
            || at.goal == Goal::Prior
            || UNORDERED_BLOCKS.contains(&at.path)
            || UNORDERED_ENDINGS.iter().any(|name| at.path.ends_with(name));
        if is_set || reviewed == current {
            return;
        }
        // An element of a set finds its place once it is known.
        let has_settled = unknowns(reviewed) != unknowns(current);
        let pairs =
            theirs.planned.iter().filter_map(|new| Some((&ours.planned[new.partner?], new)));
        let pairs = pairs.filter(|(old, _)| !(has_settled && old.edit.after.has_unknown()));
        let pairs: Vec<_> = pairs.collect();
        let is_sorted = |is_meant: fn(&Element<'_>) -> bool| {
            pairs.iter().filter(|(_, new)| is_meant(new)).map(|(_, new)| new.partner).is_sorted()
        };
        let is_placed = |side: &Side<'_>, list: &Value| {
            !side.is_folded || list.items().ends_with(&END_OF_PLACED)
        };
        let has_places = !self.blur.is_printed
            && !has_settled
            && is_placed(ours, reviewed)
            && is_placed(theirs, current);
        let has_moved = |(old, new): &(&Element<'_>, &Element<'_>)| old.position != new.position;
        if has_places && pairs.iter().any(has_moved) {
            self.push(at, Status::Different, None, None);
        } else if (ours.is_folded || theirs.is_folded) && (ours.is_shuffled || theirs.is_shuffled) {
            self.doubt(at);
        } else if is_sorted(|_| true) {
        } else if !(self.blur.is_printed && (may_be_set(reviewed) || may_be_set(current))) {
            self.push(at, Status::Different, None, None);
        } else if is_sorted(|it| it.stays)
            && is_sorted(|it| !it.stays)
            && [ours, theirs].iter().any(|side| side.planned.is_sorted_by_key(|it| !it.stays))
        {
            // Text prints a set's new elements last.
            self.met_unshown = true;
        } else {
            self.doubt(at);
        }
    }
}

/// A set of strings is sorted, and any blocks may be a set.
fn may_be_set(list: &Value) -> bool {
    list.items().iter().filter_map(Value::content).is_sorted()
}

pub fn unknowns(value: &Value) -> usize {
    let mut count = 0;
    value.for_each_leaf(&mut |leaf| count += usize::from(*leaf == Value::Unknown));
    count
}
