//! What one plan does to a list, element by element.

use std::ptr;

use super::edit::{Blur, Edit, is_partial};
use super::walk::Place;
use crate::diff::{pair_elements, pair_statements, pair_texts};
use crate::plan::Value;

/// Which old element of a list is taken for which new one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    /// As in a report.
    Likeness,
    /// As plan text has a list of blocks.
    Position,
}

pub struct Element<'a> {
    pub label: String,
    pub edit: Edit<'a>,
    pub stays: bool,
    /// Its index in the list that the plan ends with.
    pub position: usize,
    /// The position of its like among the other plan's elements.
    pub partner: Option<usize>,
}

pub struct Side<'a> {
    /// The elements that the list ends with, in order.
    pub planned: Vec<Element<'a>>,
    /// The old values of the elements that go, each as if it were set.
    pub dropped: Vec<Element<'a>>,
    /// Whether some elements are not shown.
    pub is_folded: bool,
    /// Whether those could be new ones.
    pub is_cut: bool,
    /// Whether the elements that stay change their order.
    pub is_shuffled: bool,
}

impl<'a> Side<'a> {
    pub fn of(list: Edit<'a>, at: Place<'_>, pairing: Pairing, blur: Blur) -> Self {
        let (mut planned, mut dropped, mut next) = (Vec::new(), Vec::new(), 0);
        for (label, edit) in pairs(list, at, pairing) {
            let is_unlisted =
                blur.is_lossy && *edit.before == Value::Null && *edit.after == Value::Null;
            let position = next;
            next +=
                usize::from(list.after.items().get(next).is_some_and(|it| ptr::eq(it, edit.after)));
            if *edit.before == Value::Hidden || *edit.after == Value::Hidden || is_unlisted {
                continue;
            }
            let is_new = *edit.before == Value::Null && *edit.after != Value::Null;
            let element = |edit, stays| Element { label, edit, stays, position, partner: None };
            match edit.after {
                Value::Null if *edit.before != Value::Null => {
                    dropped.push(element(Edit::setting(edit.before), false));
                }
                _ => planned.push(element(edit, !is_new && blur.stays(edit, at))),
            }
        }
        let mut old = list.before.items().iter();
        let mut kept = planned.iter().filter(|it| it.stays);
        let is_shuffled = !kept.all(|it| old.any(|old| old == it.edit.before));
        let is_folded = hides(list.after);
        Self { planned, dropped, is_folded, is_cut: is_folded && !hides(list.before), is_shuffled }
    }

    /// Its planned elements that have no partner, shown or hidden.
    pub fn lonely<'s>(&'s self, other: &'s Side<'_>) -> impl Iterator<Item = &'s Element<'a>> {
        let may_be_hidden = |it: &Element<'_>| it.stays && other.is_folded && !other.is_cut;
        self.planned.iter().filter(move |it| it.partner.is_none() && !may_be_hidden(it))
    }

    /// Counts the old value of a changed element as dropped, where its partner is a new one.
    pub fn drop_old_values(&mut self, other: &Side<'_>) {
        for element in self.planned.iter().filter(|it| !it.stays && !it.edit.before.is_blank()) {
            let partner = element.partner.map(|partner| &other.planned[partner]);
            if partner.is_some_and(|it| it.edit.before.is_blank()) {
                let (label, edit) = (element.label.clone(), Edit::setting(element.edit.before));
                self.dropped.push(Element { label, edit, partner: None, ..*element });
            }
        }
    }
}

fn hides(list: &Value) -> bool {
    *list == Value::Hidden || list.items().contains(&Value::Hidden)
}

fn pairs<'a>(list: Edit<'a>, at: Place<'_>, pairing: Pairing) -> Vec<(String, Edit<'a>)> {
    let (before, after) = (list.before.items(), list.after.items());
    let numbered = |(at, (before, after)): (usize, (&'a Value, &'a Value))| {
        (format!("[{at}]"), Edit { before, after })
    };
    if pairing == Pairing::Position && before.len() == after.len() && !hides(list.after) {
        return before.iter().zip(after).enumerate().map(numbered).collect();
    }
    let pairs = match at.in_policy && at.path.ends_with("Statement") {
        true => pair_statements(before, after),
        false => pair_texts(pair_elements(before, after, &[])),
    };
    // Blocks that are shown in part have too little to pair them by, but come in the same order.
    let [old, new] = [before, after].map(|side| side.iter().filter(|it| is_partial(it)).count());
    let mut in_part = before.iter().filter(|it| is_partial(it));
    let mut edits = Vec::with_capacity(pairs.len());
    for pair in pairs {
        let (label, mut edit) = (pair.label, Edit { before: pair.before, after: pair.after });
        if old == new && is_partial(edit.after) {
            if !is_partial(edit.before) && *edit.before != Value::Null {
                edits.push((label.clone(), Edit { after: &Value::Null, ..edit }));
            }
            edit.before = in_part.next().unwrap_or(edit.before);
        } else if old == new && is_partial(edit.before) {
            edit.before = &Value::Null;
            if *edit.after == Value::Null {
                continue;
            }
        }
        edits.push((label, edit));
    }
    edits
}
