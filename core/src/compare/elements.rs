//! Compares lists and sets, whose elements each plan may order, pair and fold in its own way.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::edit::{Edit, is_held};
use super::side::{Element, Pairing, Side};
use super::walk::{Goal, Place, Walk};
use super::{Status, evidence, order};
use crate::diff::shown;
use crate::plan::Value;
use crate::report::Shown;
use crate::sorting::Sorting;

/// Whether the elements whose turn it is stay, and the worst that a pair may come to.
const ROUNDS: [(bool, Status); 4] =
    [(false, Status::Less), (false, Status::Unsure), (true, Status::Less), (true, Status::Unsure)];

impl Walk {
    pub fn elements(&mut self, at: Place<'_>, reviewed: Edit<'_>, current: Edit<'_>) {
        let start = self.found.len();
        self.paired(at, [reviewed, current], Pairing::Likeness);
        let has_positions = |it: Edit<'_>| {
            it.before.items().len() > 1 && it.before.items().len() == it.after.items().len()
        };
        let worst = self.worst_since(start);
        if worst > Some(Status::Less)
            && self.blur.is_lossy
            && (has_positions(reviewed) || has_positions(current))
        {
            let middle = self.found.len();
            self.paired(at, [reviewed, current], Pairing::Position);
            let is_better = self.worst_since(middle) <= Some(Status::Less);
            let worse = if is_better { start..middle } else { middle..self.found.len() };
            self.found.drain(worse);
        }
        if self.found.len() > start
            && self.may_be_mispaired(at, reviewed, current)
            && self.take_worst(start) > Some(Status::Less)
        {
            self.doubt(at);
        }
    }

    /// Whether all that sets two lists apart may be the way in which text pairs their blocks.
    fn may_be_mispaired(&self, at: Place<'_>, reviewed: Edit<'_>, current: Edit<'_>) -> bool {
        let has_blocks = |list: &Value| {
            list.items().iter().filter(|it| matches!(it, Value::Object(_))).count() > 1
        };
        let lists = [reviewed.before, reviewed.after, current.before, current.after];
        if !self.blur.is_printed || !lists.into_iter().any(has_blocks) {
            false
        } else if at.goal == Goal::Prior {
            self.blur.is_secondhand && evidence::is_part_of_other(reviewed.after, current.after)
        } else {
            let is_new = reviewed.before.is_blank() && current.before.is_blank();
            !is_new && !evidence::tells_apart(reviewed, current)
        }
    }

    fn paired(&mut self, at: Place<'_>, [reviewed, current]: [Edit<'_>; 2], pairing: Pairing) {
        let [mut ours, mut theirs] =
            [reviewed, current].map(|it| Side::of(it, at, pairing, self.blur));
        let is_folded = ours.is_folded || theirs.is_folded;
        if let ([old], [new]) = (ours.planned.as_slice(), theirs.planned.as_slice())
            && ours.dropped.len() + theirs.dropped.len() == 0
            && old.stays == new.stays
            && !(ours.is_cut || theirs.is_cut)
        {
            self.met_unshown |= is_folded;
            return self.element(at, old, new);
        }
        self.pair_off(at, &mut ours.planned, &mut theirs.planned);
        ours.drop_old_values(&theirs);
        theirs.drop_old_values(&ours);
        self.pair_off(Place { goal: Goal::Prior, ..at }, &mut ours.dropped, &mut theirs.dropped);
        if self.trials_left == 0 {
            return self.doubt(Place { goal: Goal::Whole, ..at });
        }
        let start = self.found.len();
        self.leftovers(at, &ours, &theirs);
        if self.worst_since(start) == Some(Status::Different) {
            return;
        }
        self.removals(at, &ours, &theirs);
        self.met_unshown |= is_folded;
        if (ours.is_cut || theirs.is_cut) && ours.is_folded == theirs.is_folded {
            self.doubt(at);
        }
        self.order(at, [reviewed, current], [&ours, &theirs]);
    }

    fn element(&mut self, at: Place<'_>, reviewed: &Element<'_>, current: &Element<'_>) {
        // A key that either plan masks is shown by neither.
        let is_open = |it: &Element<'_>| !it.edit.after.children().iter().any(Value::is_concealed);
        let label = if is_open(reviewed) { &current.label } else { &reviewed.label };
        self.value(Place { path: &[at.path, label].concat(), ..at }, reviewed.edit, current.edit);
    }

    /// Gives a partner to each element that has one: equal ones first, doubtful ones last.
    fn pair_off(&mut self, at: Place<'_>, ours: &mut [Element<'_>], theirs: &mut [Element<'_>]) {
        let mut equals: FxHashMap<Edit<'_>, VecDeque<usize>> = FxHashMap::default();
        for (position, old) in ours.iter().enumerate().filter(|(_, it)| is_held(it.edit.after)) {
            equals.entry(old.edit).or_default().push_back(position);
        }
        for (position, new) in theirs.iter_mut().enumerate() {
            new.partner = equals.get_mut(&new.edit).and_then(VecDeque::pop_front);
            new.partner.iter().for_each(|old| ours[*old].partner = Some(position));
        }
        // An unknown value takes any partner, so it gets the last pick.
        let mut free: Vec<usize> =
            (0..ours.len()).filter(|it| ours[*it].partner.is_none()).collect();
        free.order_by_key(|it| vagueness(ours[*it].edit.after));
        for (stays, worst) in ROUNDS {
            for (position, new) in theirs.iter_mut().enumerate() {
                if new.partner.is_some() || new.stays != stays {
                    continue;
                }
                let found = free.iter().position(|old| self.fits(at, &ours[*old], new, worst));
                new.partner = found.map(|found| free.remove(found));
                new.partner.iter().for_each(|old| ours[*old].partner = Some(position));
                if self.trials_left == 0 {
                    return;
                }
            }
        }
    }

    /// Tries two elements, and keeps what is noted of them if that is no worse than `worst`.
    fn fits(&mut self, at: Place<'_>, old: &Element<'_>, new: &Element<'_>, worst: Status) -> bool {
        let Some(left) = self.trials_left.checked_sub(1) else { return false };
        let start = self.found.len();
        self.trials_left = left;
        // Where only one plan took two elements for one that changes, the new values must do.
        if old.edit.before.is_blank() != new.edit.before.is_blank() && !old.stays && !new.stays {
            let [old, new] = [old, new].map(|it| Element {
                label: it.label.clone(),
                edit: Edit::setting(it.edit.after),
                ..*it
            });
            self.element(at, &old, &new);
        } else if old.stays && new.stays && at.goal == Goal::Edits {
            self.element(Place { goal: Goal::Whole, ..at }, old, new);
        } else {
            self.element(at, old, new);
        }
        let fits = self.worst_since(start) <= Some(worst);
        if !fits {
            self.found.truncate(start);
        }
        fits
    }

    /// Notes the planned elements that have no partner.
    fn leftovers(&mut self, at: Place<'_>, ours: &Side<'_>, theirs: &Side<'_>) {
        // Unknown elements of a set can turn out to be one.
        let mut old = ours.lonely(theirs).filter(|it| *it.edit.after != Value::Unknown);
        let mut new = theirs.lonely(ours);
        loop {
            let start = self.found.len();
            let (element, is_hidden, values) = match (old.next(), new.next()) {
                (None, None) => return,
                (_, Some(new)) if ours.is_cut && theirs.is_cut => (new, true, [None, None]),
                (Some(old), Some(new)) => {
                    self.element(at, old, new);
                    (new, false, [shown(old.edit.after), shown(new.edit.after)])
                }
                (Some(old), None) => (old, theirs.is_folded, [shown(old.edit.after), None]),
                (None, Some(new)) => {
                    // A report leaves out an element that stays as it is.
                    let was_kept =
                        ours.is_folded && ours.dropped.is_empty() && !new.edit.before.is_blank();
                    (new, ours.is_cut, [was_kept.then_some(Shown::Hidden), shown(new.edit.after)])
                }
            };
            let (at, [reviewed, current]) =
                (Place { path: &[at.path, &element.label].concat(), ..at }, values);
            if is_hidden {
                self.doubt(at);
            } else if self.found.len() == start && element.stays {
                self.push(at, Status::Different, None, None);
            } else if self.found.len() == start {
                self.push(at, Status::Different, reviewed, current);
            }
        }
    }

    /// Notes the elements that only one plan takes away.
    fn removals(&mut self, at: Place<'_>, ours: &Side<'_>, theirs: &Side<'_>) {
        let is_telling = at.goal == Goal::Edits || ours.is_folded || theirs.is_folded;
        for (side, is_current) in [(theirs, true), (ours, false)] {
            for gone in side.dropped.iter().filter(|it| is_telling && it.partner.is_none()) {
                let at = Place { path: &[at.path, &gone.label].concat(), ..at };
                let value = gone.edit.after;
                let is_kept = |it: &Element<'_>| it.edit.after.same_as(value) != Some(false);
                if is_current {
                    self.push(
                        Place { goal: Goal::Prior, ..at },
                        Status::Different,
                        None,
                        shown(value),
                    );
                } else if theirs.is_folded || self.trials_left < theirs.planned.len() {
                    self.doubt(at);
                } else if theirs.planned.iter().any(|it| it.partner.is_none() && is_kept(it)) {
                    self.push(at, Status::Different, None, shown(value));
                } else {
                    self.trials_left -= theirs.planned.len();
                    self.push(at, Status::Less, None, None);
                }
            }
        }
    }
}

fn vagueness(value: &Value) -> usize {
    if *value == Value::Unknown { usize::MAX } else { order::unknowns(value) }
}
