//! Holds what the current plan does to a value against what the reviewed one did.

use super::edit::{Blur, Edit, are_other_choices, blocks_are_known, is_held, is_partial, is_unset};
use super::{AttributeDifference, Status};
use crate::diff::{member_path, shown};
use crate::plan::{Value, paired_members};
use crate::report::Shown;

/// How many pairs of elements one change may try. It keeps the time linear.
const MOST_TRIALS: usize = 100_000;

/// What the values are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// Those of an object that is changed in place. What neither plan touches does not matter.
    Edits,
    /// Those of a new object.
    Whole,
    /// Those of an object as it was found. Order, and the ways of being unset, do not matter.
    Prior,
}

#[derive(Clone, Copy)]
pub struct Place<'p> {
    pub goal: Goal,
    pub path: &'p str,
    /// Whether it is inside a string, where no other string is opened.
    pub in_document: bool,
    /// Whether that string is an access policy, in which order does not matter.
    pub in_policy: bool,
    pub in_secret: bool,
}

impl Place<'_> {
    pub fn top(goal: Goal) -> Self {
        Self { goal, path: "", in_document: false, in_policy: false, in_secret: false }
    }
}

pub struct Walk {
    pub blur: Blur,
    pub found: Vec<AttributeDifference>,
    /// Whether a value that neither plan changes was not there to compare.
    pub met_unshown: bool,
    pub trials_left: usize,
}

impl Walk {
    pub fn new(blur: Blur) -> Self {
        Self { blur, found: Vec::new(), met_unshown: false, trials_left: MOST_TRIALS }
    }

    pub fn value(&mut self, at: Place<'_>, reviewed: Edit<'_>, current: Edit<'_>) {
        if *reviewed.after == Value::Unknown {
            // Text prints unknown blocks just as it does a block whose few values are all unknown.
            if self.blur.is_reviewed_printed && blocks_are_known(current.after) == Some(true) {
                self.doubt(at);
            }
            return;
        }
        if reviewed == current && is_held(current.after) {
            return;
        }
        let is_unshown = *reviewed.after == Value::Hidden || *current.after == Value::Hidden;
        if (at.goal == Goal::Edits || is_unshown)
            && self.blur.stays(reviewed, at)
            && self.blur.stays(current, at)
        {
            self.met_unshown |= is_unshown;
            return;
        }
        let sides = [reviewed.after, current.after, reviewed.before, current.before];
        let all_are = |is_meant: fn(&Value) -> bool| {
            let may_be = |side: &&Value| is_meant(side) || side.is_blank() || side.is_unseen();
            sides[..2]
                .iter()
                .all(|it| may_be(it) && !matches!(it, Value::Unknown | Value::Sensitive))
                && sides.iter().any(|side| is_meant(side))
                && (sides[..2].iter().any(|it| is_meant(it)) || sides.iter().all(may_be))
        };
        if !at.in_secret && (reviewed.is_concealed() || current.is_concealed()) {
            self.secret(at, reviewed, current);
        } else if at.in_policy && sides.iter().any(|side| matches!(side, Value::List(_))) {
            self.policy_list(at, reviewed, current);
        } else if all_are(|side| matches!(side, Value::Object(_))) {
            self.members(at, reviewed, current, &|_| true);
        } else if all_are(|side| matches!(side, Value::List(_))) {
            self.elements(at, reviewed, current);
        } else if at.in_document || !self.documents(at, reviewed, current) {
            self.leaf(at, reviewed, current);
        }
    }

    /// Compares the members whose names pass a test.
    pub fn members(
        &mut self,
        at: Place<'_>,
        reviewed: Edit<'_>,
        current: Edit<'_>,
        is_wanted: &dyn Fn(&str) -> bool,
    ) {
        if are_other_choices(reviewed.after, current.after) {
            return self.push(at, Status::Different, shown(reviewed.after), shown(current.after));
        }
        // A report does not list such an edit.
        let may_hide = |own: Edit<'_>, other: Edit<'_>| {
            *own.after == Value::Hidden && are_other_choices(other.before, other.after)
        };
        if may_hide(reviewed, current) || may_hide(current, reviewed) {
            return self.doubt(at);
        }
        let in_policy = at.in_policy || is_policy(reviewed.after) || is_policy(current.after);
        let at = Place { in_policy, ..at };
        let mut names: Vec<&str> = Vec::new();
        for pair in [[reviewed.after, current.after], [reviewed.before, current.before]] {
            names.extend(paired_members(pair[0], pair[1]).map(|(name, ..)| name));
        }
        names.sort_unstable();
        names.dedup();
        for name in names.into_iter().filter(|name| is_wanted(name)) {
            let (reviewed, current) = (reviewed.member(name), current.member(name));
            if reviewed != current || !is_held(current.after) {
                self.value(Place { path: &member_path(at.path, name), ..at }, reviewed, current);
            }
        }
        let is_cut = |edit: Edit<'_>| {
            (is_partial(edit.after) || *edit.after == Value::Hidden) && edit.before.is_blank()
        };
        let hides = |edit: Edit<'_>| is_partial(edit.after) || *edit.after == Value::Hidden;
        if hides(reviewed) && hides(current) {
            self.met_unshown = true;
            if is_cut(reviewed) || is_cut(current) {
                self.doubt(at);
            }
        }
    }

    /// Says that a secret differs, but not where or how.
    fn secret(&mut self, at: Place<'_>, reviewed: Edit<'_>, current: Edit<'_>) {
        let start = self.found.len();
        self.value(Place { in_secret: true, ..at }, reviewed, current);
        match self.take_worst(start) {
            Some(Status::Different) => {
                let mask = |value: &Value| match value {
                    Value::Unknown | Value::Hidden | Value::Null => shown(value),
                    _ => Some(Shown::Sensitive),
                };
                self.push(at, Status::Different, mask(reviewed.after), mask(current.after));
            }
            Some(Status::Unsure) => {
                self.push(at, Status::Unsure, Some(Shown::Sensitive), Some(Shown::Sensitive));
            }
            Some(status) => self.push(at, status, None, None),
            None => {}
        }
    }

    /// A policy takes one value in place of a list of one.
    fn policy_list(&mut self, at: Place<'_>, reviewed: Edit<'_>, current: Edit<'_>) {
        let list = |side: &Value| match side {
            Value::List(_) | Value::Null | Value::Hidden => side.clone(),
            _ => Value::List(vec![side.clone()]),
        };
        let [a, b, c, d] =
            [reviewed.before, reviewed.after, current.before, current.after].map(list);
        self.elements(at, Edit { before: &a, after: &b }, Edit { before: &c, after: &d });
    }

    /// Compares strings by the documents in them. Returns whether that settled it.
    fn documents(&mut self, at: Place<'_>, reviewed: Edit<'_>, current: Edit<'_>) -> bool {
        if !reviewed.has_string() && !current.has_string() {
            return false;
        }
        let Some(([a, b], [c, d])) = reviewed.opened().zip(current.opened()) else { return false };
        let start = self.found.len();
        let in_policy = is_policy(&b) || is_policy(&d);
        let inside = Place { in_document: true, in_policy, ..at };
        self.value(inside, Edit { before: &a, after: &b }, Edit { before: &c, after: &d });
        // Parsing drops comments, repeated keys and empty members, which whole strings still have.
        let is_json = || reviewed.after.document().is_some();
        let texts = reviewed.after.content().zip(current.after.content());
        self.met_unshown |= texts.is_none() && (is_yaml(reviewed.after) || is_yaml(current.after));
        self.worst_since(start) == Some(Status::Different)
            || at.goal == Goal::Prior
            || self.blur.is_same_scalar(reviewed.after, current.after)
            || texts.is_none_or(|(ours, theirs)| {
                is_json() && (self.blur.is_printed || ours.find(letters) == theirs.find(letters))
            })
    }

    fn leaf(&mut self, at: Place<'_>, reviewed: Edit<'_>, current: Edit<'_>) {
        let (ours, theirs) = (reviewed.after, current.after);
        let is_same = match (ours, theirs) {
            (Value::Hidden, _) if self.blur.stays(reviewed, at) => Some(false),
            (Value::Hidden, _) | (_, Value::Hidden) => None,
            // Text has one placeholder for a secret, even if that is unknown or empty.
            (Value::Sensitive, _) if self.blur.is_reviewed_printed => None,
            // Text has blocks whose values are all unknown as one unknown value.
            (_, Value::Unknown)
                if self.blur.is_printed && blocks_are_known(ours) == Some(false) =>
            {
                return;
            }
            (_, Value::Unknown) => Some(false),
            (Value::Sensitive, other) | (other, Value::Sensitive) => {
                (other.is_blank() && !self.blur.is_printed).then_some(false)
            }
            _ if at.goal == Goal::Prior && is_unset(ours) && is_unset(theirs) => Some(true),
            _ if self.blur.is_same_scalar(ours, theirs) => Some(true),
            _ if self.blur.differ_in_colour(ours, theirs) => None,
            // A report shows the old `false` where it merely turns null.
            _ if is_unset(ours)
                && self.blur.stays(reviewed, at)
                && self.blur.stays(current, at) =>
            {
                Some(is_unset(theirs))
            }
            // One side's old value may be no document, which kept the new one shut.
            _ if !reviewed.before.is_blank() || !current.before.is_blank() => {
                self.agree(Place { goal: Goal::Whole, ..at }, ours, theirs)
            }
            _ => Some(false),
        };
        match is_same {
            None => self.doubt(at),
            Some(false) => self.push(at, Status::Different, shown(ours), shown(theirs)),
            Some(true) if at.goal != Goal::Edits => {}
            Some(true) if self.blur.stays(current, at) => self.push(at, Status::Less, None, None),
            Some(true) => self.prior(at, reviewed.before, current.before),
        }
    }

    /// Whether two values are the same, if that can be told. Nothing is noted of them.
    fn agree(&mut self, at: Place<'_>, reviewed: &Value, current: &Value) -> Option<bool> {
        let start = self.found.len();
        self.value(at, Edit::setting(reviewed), Edit::setting(current));
        let worst = self.take_worst(start);
        (worst != Some(Status::Unsure)).then_some(worst.is_none())
    }

    pub fn doubt(&mut self, at: Place<'_>) {
        self.push(at, Status::Unsure, None, None);
    }

    pub fn push(
        &mut self,
        at: Place<'_>,
        status: Status,
        reviewed: Option<Shown>,
        current: Option<Shown>,
    ) {
        let (path, prior) = (at.path.to_owned(), at.goal == Goal::Prior);
        // An old value that is not held says nothing about what the plan does.
        if prior && status != Status::Different {
            self.met_unshown = true;
        } else {
            self.found.push(AttributeDifference { status, path, prior, reviewed, current });
        }
    }

    pub fn worst_since(&self, start: usize) -> Option<Status> {
        self.found[start..].iter().map(|it| it.status).max()
    }

    pub fn take_worst(&mut self, start: usize) -> Option<Status> {
        self.found.drain(start..).map(|it| it.status).max()
    }
}

fn is_policy(value: &Value) -> bool {
    matches!(value, Value::Object(object) if object.member("Statement").is_some())
}

/// How often a text has each byte apart from white space, whatever their order.
fn letters(text: &str) -> [usize; 256] {
    let mut counts = [0; 256];
    text.bytes().filter(|it| !it.is_ascii_whitespace()).for_each(|it| counts[usize::from(it)] += 1);
    counts
}

/// Of a string that holds a document. A report leaves out YAML's comments.
fn is_yaml(value: &Value) -> bool {
    value.content().is_some() && value.document().is_none()
}
