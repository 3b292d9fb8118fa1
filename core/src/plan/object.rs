//! The members of an object, a map or a block.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::names::Names;
use super::{Text, Value};

/// Named values, sorted by name.
#[derive(Clone, Default)]
pub struct Object {
    /// `None` when there are no members.
    names: Option<Arc<Names>>,
    values: Box<[Value]>,
    /// The input leaves some members out, so a missing one is hidden rather than absent.
    pub partial: bool,
    /// Readers may not see even its names. Equality ignores this.
    pub(super) concealed: bool,
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        (&self.names, &self.values, self.partial) == (&other.names, &other.values, other.partial)
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.names, &self.values, self.partial).hash(state);
    }
}

impl Object {
    /// An object from entries in any order. Of two with one name, the first is kept.
    pub fn new(mut entries: Vec<(Text, Value)>, partial: bool) -> Self {
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|later, earlier| later.0 == earlier.0);
        let (names, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        let names = (!names.is_empty()).then(|| Names::share(names.into()));
        Self { names, values: values.into(), partial, concealed: false }
    }

    /// [`Object::new`] for a whole object, without copying names that are already known.
    pub(crate) fn from_columns(names: &[Cow<'_, str>], values: Vec<Value>) -> Self {
        match Names::recall(names) {
            None => Self::new(names.iter().map(Text::new).zip(values).collect(), false),
            names => Self { names, values: values.into(), ..Self::default() },
        }
    }

    /// The object with more members, whose names it does not have yet.
    pub(crate) fn extended(self, added: Vec<(Cow<'_, str>, Value)>) -> Self {
        if added.is_empty() {
            return self;
        }
        let count = self.values.len() + added.len();
        let (mut names, mut values) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut added = added.into_iter().peekable();
        for (name, value) in list(&self.names).iter().zip(self.values) {
            while let Some((name, value)) = added.next_if(|new| compare(&new.0, name).is_lt()) {
                names.push(name);
                values.push(value);
            }
            names.push(Cow::Borrowed(name));
            values.push(value);
        }
        for (name, value) in added {
            names.push(name);
            values.push(value);
        }
        Self {
            partial: self.partial,
            concealed: self.concealed,
            ..Self::from_columns(&names, values)
        }
    }

    /// The member with this name, if the input lists it.
    pub fn member(&self, name: &str) -> Option<&Value> {
        self.values.get(self.names.as_ref()?.position(name)?)
    }

    /// The member with this name, for editing.
    pub fn member_mut(&mut self, name: &str) -> Option<&mut Value> {
        self.values.get_mut(self.names.as_ref()?.position(name)?)
    }

    /// The members in order of name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.names().iter().map(Text::as_str).zip(&self.values)
    }

    /// The members in order of name, for editing.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        list(&self.names).iter().map(Text::as_str).zip(&mut self.values)
    }

    /// Gives up the members, to build another object from them.
    pub fn into_entries(self) -> Vec<(Text, Value)> {
        list(&self.names).iter().cloned().zip(self.values).collect()
    }

    pub(crate) fn names(&self) -> &[Text] {
        list(&self.names)
    }

    pub(crate) fn values(&self) -> &[Value] {
        &self.values
    }
}

fn list(names: &Option<Arc<Names>>) -> &[Text] {
    names.as_ref().map_or(&[], |names| names.list())
}

/// Names mostly differ in their first byte, and testing it spares a call to memcmp.
#[inline(always)]
fn compare(a: &str, b: &str) -> Ordering {
    a.as_bytes().first().cmp(&b.as_bytes().first()).then_with(|| a.cmp(b))
}

/// Answers that depend only on an object's names, worked out once for all that share them.
pub struct PerNames<T>(FxHashMap<*const Text, (Option<Arc<Names>>, T)>);

impl<T> Default for PerNames<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Clone> PerNames<T> {
    pub fn get(&mut self, object: &Object, answer: impl FnOnce(&[Text]) -> T) -> T {
        let names = object.names();
        // Holding the list keeps its address from passing to another.
        let entry =
            self.0.entry(names.as_ptr()).or_insert_with(|| (object.names.clone(), answer(names)));
        entry.1.clone()
    }
}

/// A member's name, with its value on each side.
pub type MemberPair<'a> = (&'a str, &'a Value, &'a Value);

/// The members that either side has, in order of name.
pub fn paired_members<'a>(old: &'a Value, new: &'a Value) -> impl Iterator<Item = MemberPair<'a>> {
    let [(old_names, old_values), (new_names, new_values)] = [old, new].map(Value::columns);
    let are_shared = std::ptr::eq(old_names, new_names);
    let (mut old_at, mut new_at) = (0, 0);
    std::iter::from_fn(move || {
        let (name, order) = match (old_names.get(old_at), new_names.get(new_at)) {
            (Some(name), _) if are_shared => (name, Ordering::Equal),
            (Some(a), Some(b)) => {
                let order = compare(a, b);
                (if order.is_gt() { b } else { a }, order)
            }
            (Some(name), None) => (name, Ordering::Less),
            (None, name) => (name?, Ordering::Greater),
        };
        let before = if order.is_le() { &old_values[old_at] } else { old.missing_member() };
        let after = if order.is_ge() { &new_values[new_at] } else { new.missing_member() };
        old_at += usize::from(order.is_le());
        new_at += usize::from(order.is_ge());
        Some((name.as_str(), before, after))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(json: &str) -> Value {
        serde_json::from_str(json).unwrap()
    }

    #[test]
    fn members_are_sorted_and_the_first_of_a_name_is_kept() {
        // The second round finds the names shared.
        for _ in 0..2 {
            assert_eq!(
                parse(r#"{"b": 1, "\u0061": 2, "b": 3}"#).redacted().to_string(),
                "{a = 2, b = 1}"
            );
            assert_eq!(
                parse(r#"{"a": 4, "b": {"a": 5}}"#).redacted().to_string(),
                "{a = 4, b = {a = 5}}"
            );
        }
    }

    #[test]
    fn added_members_may_come_in_any_order() {
        for added in [["a", "c", "e"], ["e", "a", "c"]] {
            let Value::Object(object) = parse(r#"{"b": 1, "d": 2}"#) else { unreachable!() };
            let object = object.extended(added.map(|name| (name.into(), name.into())).into());
            assert_eq!(Value::Object(object), parse(r#"{"a":"a","b":1,"c":"c","d":2,"e":"e"}"#));
        }
    }

    #[test]
    fn a_member_that_one_side_lacks_is_null_or_hidden() {
        let old = parse(r#"{"a": 1, "b": 2}"#);
        let new = Object::new(vec![("b".into(), "x".into()), ("c".into(), "y".into())], true);
        let new = Value::Object(new);
        let pairs: Vec<_> =
            paired_members(&old, &new).map(|(n, a, b)| format!("{n} {a:?} {b:?}")).collect();
        assert_eq!(pairs, ["a 1 (not shown)", "b 2 \"x\"", "c null \"y\""]);
    }
}
