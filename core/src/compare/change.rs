//! Compares what two plans do to one object.

use std::cmp::Reverse;

use super::edit::{Blur, Edit, is_partial, is_unset};
use super::item::{Item, Omitted, Subject, difference};
use super::walk::{Goal, Place, Walk};
use super::{ChangeDifference, Depth, Status};
use crate::diff::may_differ;
use crate::plan::{Value, paired_members};
use crate::report::ChangeAction::{
    Create, Delete, Forget, Import, Move, Read, Replace, Unknown, Update,
};
use crate::sorting::Sorting;

/// What holds for all the changes of two plans.
pub struct Setting {
    pub depth: Depth,
    pub blur: Blur,
    /// Whether both plans hold the keys that they mask.
    pub has_keys: bool,
    /// Whether some of the reviewed plan seems to have been applied.
    pub has_begun: bool,
    /// Whether a value that neither plan changes was not there to compare.
    pub met_unshown: bool,
}

type Verdict = (Status, String);

/// `None` if they do the same.
pub fn compare(reviewed: &Item, current: &Item, setting: &mut Setting) -> Option<ChangeDifference> {
    let mut verdicts: Vec<Verdict> = Vec::new();
    verdicts.extend(actions(reviewed, current));
    let is_other_action = verdicts.first().is_some_and(|(status, _)| *status > Status::Less);
    verdicts.extend(bookkeeping(reviewed, current, setting));
    let mut walk = Walk::new(setting.blur);
    if setting.depth == Depth::Values && !is_other_action {
        let is_whole = values(&mut walk, reviewed, current, setting.has_begun);
        let done = current.participle();
        verdicts.extend(walk.worst_since(0).map(|status| {
            let how = match status {
                _ if walk.has_other_object() => ", but it is another object",
                Status::Less => ", and some of the edits are already made",
                Status::Unsure => ", with values that cannot be compared",
                _ if walk.found.iter().all(|it| it.prior) => ", but its old values differ",
                _ => " with other values",
            };
            (status, format!("is {done}{how}"))
        }));
        let how = "and its values are not all in both inputs";
        verdicts.extend((!is_whole).then(|| (Status::Unsure, format!("is {done}, {how}"))));
    }
    setting.met_unshown |= walk.met_unshown;
    // Of equals, the first says the most.
    let (status, message) = verdicts.into_iter().rev().max_by_key(|(status, _)| *status)?;
    walk.found.order_by_key(|it| Reverse(it.status));
    Some(difference([Some(reviewed), Some(current)], status, message, walk.found))
}

fn actions(reviewed: &Item, current: &Item) -> Option<Verdict> {
    let (was, is) = (reviewed.participle(), current.participle());
    let orders = reviewed.creates_first.zip(current.creates_first);
    let status = match (reviewed.action, current.action) {
        // A report of format 1.0 does not say what happens to an output.
        (Unknown, _) | (_, Unknown) if current.subject == Subject::Output => return None,
        (Create | Update, Create | Update) if current.subject == Subject::Output => return None,
        // Text shows an output that turns null as deleted.
        (Update, Delete) | (Delete, Update) if current.subject == Subject::Output => {
            match [reviewed, current].into_iter().find(|it| it.action == Update)? {
                update if update.omitted == Omitted::Any => Status::Unsure,
                update if update.after == Value::Null => return None,
                _ => Status::Different,
            }
        }
        (Unknown, Unknown) => return Some((Status::Unsure, format!("is {is}"))),
        (Unknown, _) => Status::Unsure,
        (Replace, Replace) if orders.is_some_and(|(was, is)| was != is) => {
            let [was, is] = match current.creates_first {
                Some(true) => ["old", "new"],
                _ => ["new", "old"],
            };
            let message =
                format!("is replaced, starting with the {is} object and not the {was} one");
            return Some((Status::Different, message));
        }
        (Create, Create) if reviewed.forgets_old && !current.forgets_old => Status::Less,
        (Create, Create) if current.forgets_old && !reviewed.forgets_old => Status::Different,
        (was, is) if was == is => return None,
        // The other half is done: the old object is gone, or it is deposed and the new one is made.
        (Replace, Create) if !current.forgets_old => Status::Less,
        (Replace, Delete) if current.deposed.is_some() => Status::Less,
        (Update | Replace, Move | Import) => Status::Less,
        _ => Status::Different,
    };
    Some((status, format!("is {is}, and was to be {was}")))
}

/// The moves, imports and other things that come with an action.
fn bookkeeping(reviewed: &Item, current: &Item, setting: &Setting) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    let mut note = |status, what: &str| verdicts.push((status, what.to_owned()));
    match (&reviewed.from, &current.from) {
        (Some(was), Some(is)) if was.key(setting.has_keys) == is.key(setting.has_keys) => {}
        (_, Some(from)) => note(Status::Different, &format!("is moved from {}", from.shown)),
        (Some(_), None) => note(Status::Less, "is no longer moved"),
        (None, None) => {}
    }
    let ids = [&reviewed.before, &current.before].map(|object| object.get("id").content());
    match (&reviewed.import, &current.import) {
        (Some(was), Some(is)) if setting.depth == Depth::Values => match was.same_as(is) {
            Some(false) if !was.is_blank() && !is.is_blank() => {
                note(Status::Different, "is imported by another id");
            }
            None if ids.contains(&None) => {
                note(Status::Unsure, "is imported by an id that cannot be compared");
            }
            _ => {}
        },
        (None, Some(_)) => note(Status::Different, "is imported"),
        (Some(_), None) => note(Status::Less, "is no longer imported"),
        _ => {}
    }
    if reviewed.provider.as_ref().zip(current.provider.as_ref()).is_some_and(|(was, is)| was != is)
    {
        note(Status::Different, "has another provider");
    }
    let is_masked =
        current.name.is_masked() || current.from.as_ref().is_some_and(|it| it.is_masked());
    if is_masked && !setting.has_keys {
        note(Status::Unsure, "has a masked key, which cannot be compared");
    }
    verdicts
}

/// Compares the values that bear on the action. Returns whether all of those were there.
fn values(walk: &mut Walk, reviewed: &Item, current: &Item, has_begun: bool) -> bool {
    let is_resource = current.subject == Subject::Resource;
    match current.action {
        _ if !is_resource => {}
        Delete | Forget | Replace => walk.doomed(&reviewed.before, &current.before, has_begun),
        Create if current.forgets_old => walk.doomed(&reviewed.before, &current.before, has_begun),
        Update | Move | Import => walk.identity(&reviewed.before, &current.before),
        Create | Read | Unknown => {}
    }
    if matches!(current.action, Delete | Forget | Move | Import) {
        return true;
    }
    let goal = if is_resource && current.action == Update { Goal::Edits } else { Goal::Whole };
    let (mut ours, mut theirs) = (reviewed.edit(), current.edit());
    // With no old object on one side, a value that the other hides as unchanged could be anything.
    if ours.before.is_blank() || theirs.before.is_blank() {
        (ours, theirs) = (Edit::setting(ours.after), Edit::setting(theirs.after));
    }
    let omitted = [omitted(reviewed, current), omitted(current, reviewed)];
    let hides_a_zero = |omitted, own: Edit<'_>, other: Edit<'_>| {
        omitted == Omitted::Unchanged
            && paired_members(other.before, other.after).any(|(name, old, new)| {
                let is_set = old.is_blank() && !new.is_blank() && is_unset(new);
                is_set && *own.after.get(name) == Value::Hidden
            })
    };
    let is_whole = !omitted.contains(&Omitted::Any)
        && !hides_a_zero(omitted[0], ours, theirs)
        && !hides_a_zero(omitted[1], theirs, ours);
    if omitted == [Omitted::Nothing; 2] {
        walk.value(Place::top(goal), ours, theirs);
    } else if is_resource {
        let is_held = |name: &str, own: Edit<'_>, other: Edit<'_>, omitted| {
            let (other, is_listed) = (
                other.member(name),
                matches!(own.after, Value::Object(it) if it.member(name).is_some()),
            );
            match omitted {
                Omitted::Nothing => true,
                Omitted::Unchanged => is_listed || may_differ(other.before, other.after),
                Omitted::Unknown(_) => is_listed || *other.after != Value::Unknown,
                Omitted::Any => is_listed && !own.after.get(name).is_unseen(),
            }
        };
        let is_wanted = |name: &str| {
            is_held(name, ours, theirs, omitted[0]) && is_held(name, theirs, ours, omitted[1])
        };
        walk.members(Place::top(goal), ours, theirs, &is_wanted);
        walk.met_unshown = true;
    }
    is_whole
}

/// What `item` leaves out. Unknown attributes are accounted for if `other` has as many.
fn omitted(item: &Item, other: &Item) -> Omitted {
    let Omitted::Unknown(count) = item.omitted else { return item.omitted };
    let unlisted = other.after.members().filter(|(name, _)| item.after.get(name).is_blank());
    let unknown = unlisted.filter(|(_, value)| **value == Value::Unknown).count();
    let is_accounted =
        other.omitted == item.omitted || (unknown == count && !is_partial(&other.after));
    if is_accounted { item.omitted } else { Omitted::Any }
}
