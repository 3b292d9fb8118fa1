//! Text shows a block in part and pairs it by position, so its blocks may match none of another
//! form's. That is a difference only if some value is in one plan and nowhere in the other.

use rustc_hash::FxHashSet;

use super::edit::{Edit, is_unset};
use crate::plan::{Fingerprint, Value};

/// Each value that is set, with the name of its attribute. An unknown one has no fingerprint.
type Leaves<'a> = FxHashSet<(&'a str, Option<Fingerprint>)>;

/// Whether one plan brings or takes away a value that the other does not have.
pub fn tells_apart(reviewed: Edit<'_>, current: Edit<'_>) -> bool {
    let [ours, theirs] = [reviewed, current].map(|edit| {
        let (mut before, mut after) = (Leaves::default(), Leaves::default());
        gather("", edit.before, &mut before);
        gather("", edit.after, &mut after);
        [before, after]
    });
    [(&ours, &theirs), (&theirs, &ours)].into_iter().any(|([before, after], other)| {
        after.difference(before).any(|leaf| !other[1].contains(leaf))
            || before.difference(after).any(|leaf| leaf.1.is_some() && !other[0].contains(leaf))
    })
}

/// Whether one has no value that the other lacks.
pub fn is_part_of_other(reviewed: &Value, current: &Value) -> bool {
    let (mut ours, mut theirs) = (Leaves::default(), Leaves::default());
    gather("", reviewed, &mut ours);
    gather("", current, &mut theirs);
    ours.is_subset(&theirs) || theirs.is_subset(&ours)
}

fn gather<'a>(name: &'a str, value: &'a Value, leaves: &mut Leaves<'a>) {
    match value {
        Value::List(items) => items.iter().for_each(|item| gather(name, item, leaves)),
        Value::Object(_) => value.members().for_each(|(name, it)| gather(name, it, leaves)),
        Value::Hidden | Value::Sensitive => {}
        _ if is_unset(value) => {}
        _ => leaves.extend([(name, value.fingerprint())]),
    }
}
