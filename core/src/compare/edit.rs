//! What one plan does to one value, and when two spellings are the same value.

use rustc_hash::FxHashSet;

use super::snapshot::Form;
use super::walk::Place;
use crate::diff::{Documents, as_list};
use crate::plan::{Value, paired_members};
use crate::read::strip_colour;

/// A value before and after.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Edit<'a> {
    pub before: &'a Value,
    pub after: &'a Value,
}

impl<'a> Edit<'a> {
    /// A value that is set where there was none.
    pub fn setting(after: &'a Value) -> Self {
        Self { before: &Value::Null, after }
    }

    pub fn member(self, name: &str) -> Self {
        Self { before: self.before.get(name), after: self.after.get(name) }
    }

    pub fn is_concealed(self) -> bool {
        self.before.is_concealed() || self.after.is_concealed()
    }

    pub fn has_string(self) -> bool {
        [self.before, self.after].iter().any(|it| matches!(it, Value::String(_)) && !it.is_blank())
    }

    /// Both sides, with the JSON or YAML that their strings hold in place of the strings.
    pub fn opened(self) -> Option<[Value; 2]> {
        let json = |side: &Value| match side {
            Value::String(_) if !side.is_blank() => side.document(),
            _ => Some(side.clone()),
        };
        let yaml =
            || Documents::in_strings(self.before, self.after).map(|it| [it.before, it.after]);
        json(self.before).zip(json(self.after)).map(Into::into).or_else(yaml)
    }
}

/// What the forms of the two plans do to their values.
#[derive(Clone, Copy)]
pub struct Blur {
    /// Unset values may be left out, and documents spelt anew.
    pub is_lossy: bool,
    /// Long strings lose the space around their lines, and sets their order.
    pub is_printed: bool,
    /// The reviewed plan's placeholders may stand for more than they say.
    pub is_reviewed_printed: bool,
    /// A report on text does not say which of the blocks that go were shown in part.
    pub is_secondhand: bool,
}

impl Blur {
    pub fn of(forms: [Form; 2]) -> Self {
        Self {
            is_lossy: forms.iter().any(|form| !form.is_full()),
            is_printed: forms.iter().any(|form| form.is_printed()),
            is_reviewed_printed: forms[0].is_printed(),
            is_secondhand: forms.iter().any(|form| form.is_printed() && form.is_report),
        }
    }

    /// Whether the value is known to stay as it is.
    pub fn stays(self, Edit { before, after }: Edit<'_>, at: Place<'_>) -> bool {
        let stays = |before, after| self.stays(Edit { before, after }, at);
        let words =
            |side| as_list(side).iter().map(Value::fingerprint).collect::<Option<FxHashSet<_>>>();
        match (before, after) {
            (Value::Hidden, Value::Hidden) => true,
            _ if before.is_unseen() || after.is_unseen() => false,
            (Value::Object(_), Value::Object(_)) => {
                paired_members(before, after).all(|(_, old, new)| stays(old, new))
                    && !are_other_choices(before, after)
            }
            (Value::List(_), _) | (_, Value::List(_))
                if at.in_policy && words(before).is_some_and(|old| Some(old) == words(after)) =>
            {
                true
            }
            (Value::List(old), Value::List(new)) => {
                old.len() == new.len() && old.iter().zip(new).all(|(old, new)| stays(old, new))
            }
            // Providers store `false` and `0` for what was never set.
            (_, Value::Null) if self.is_lossy => is_unset(before),
            _ => self.is_same_scalar(before, after),
        }
    }

    pub fn is_same_scalar(self, a: &Value, b: &Value) -> bool {
        let (Some(ours), Some(theirs)) = (a.spelling(), b.spelling()) else {
            return a.is_blank() && b.is_blank();
        };
        let are_numbers = matches!((a, b), (Value::Number(_), Value::Number(_)));
        ours.relates_to(theirs, |ours, theirs| {
            let has_lines = || ours.contains('\n') || theirs.contains('\n');
            let is_fraction = || ours.contains(['.', 'e']) || theirs.contains(['.', 'e']);
            ours == theirs
                || (are_numbers && is_fraction() && a.as_number() == b.as_number())
                || (self.is_printed && has_lines() && lines(ours).eq(lines(theirs)))
        })
    }

    /// Whether two strings differ only by terminal codes, which are lost in text.
    pub fn differ_in_colour(self, a: &Value, b: &Value) -> bool {
        let are_alike = |a: &str, b: &str| lines(&strip_colour(a)).eq(lines(&strip_colour(b)));
        self.is_printed
            && a.content().zip(b.content()).is_some_and(|(a, b)| {
                a.relates_to(b, are_alike)
                    && [a, b].iter().any(|it| it.is(|text| text.contains('\x1b')))
            })
    }
}

/// Whether two objects say different things by the name of an empty member, as `{"Allow": {}}` and
/// `{"Block": {}}` do.
pub fn are_other_choices(a: &Value, b: &Value) -> bool {
    fn choices(object: &Value) -> Option<Vec<&str>> {
        object.children().iter().all(Value::is_blank).then_some(())?;
        let empty = object.members().filter(|(_, it)| matches!(it, Value::Object(_)));
        Some(empty.map(|(name, _)| name).collect::<Vec<_>>()).filter(|names| !names.is_empty())
    }
    choices(a).is_some_and(|ours| choices(b).is_some_and(|theirs| ours != theirs))
}

/// Whether it is a list of blocks, and if so whether any of their values is known and set.
pub fn blocks_are_known(list: &Value) -> Option<bool> {
    let mut is_known = false;
    list.for_each_leaf(&mut |leaf| is_known |= !leaf.is_blank() && !leaf.is_unseen());
    list.items().iter().any(|it| matches!(it, Value::Object(_))).then_some(is_known)
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim().lines().map(str::trim_end)
}

pub fn is_unset(value: &Value) -> bool {
    value.is_blank() || value.as_bool() == Some(false) || value.text_is(|text| text == "0")
}

pub fn is_partial(value: &Value) -> bool {
    matches!(value, Value::Object(object) if object.partial)
}

/// Whether the input holds all of the value that the plan knows.
pub fn is_held(value: &Value) -> bool {
    !matches!(value, Value::Sensitive | Value::Hidden)
        && !is_partial(value)
        && value.children().iter().all(is_held)
}
