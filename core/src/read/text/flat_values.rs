//! Rebuilds nested values from the flat keys of Terraform 0.11, such as `disk.2671853018.size`.
//!
//! `name.#` is the size of a list or set and `name.%` that of a map. A list's elements are
//! numbered; a set's are named by a hash, so one that changes is removed and added again.

use super::diff::{Diff, Elements, Members};
use crate::plan::{Reference, Value, first_name};
use crate::sorting::Sorting;

/// Before 0.7, a map's size was `#` too. These are the maps of that time.
const OLD_MAPS: [&str; 6] = ["tags", "triggers", "vars", "metadata", "parameters", "output"];

/// Element names below this are positions, and the others hashes.
const MAX_POSITION: usize = 1000;

/// One line of a resource. An empty value is null.
pub struct Entry<'a> {
    pub key: &'a str,
    pub old: Value,
    pub new: Value,
    pub forces: bool,
    pub references: Vec<Reference>,
}

/// A resource's values. `partial` says that lines are left out, as unchanged ones are in an update.
pub fn object(entries: &[Entry<'_>], partial: bool) -> Diff {
    Level { entries, offset: 0, partial }.object()
}

/// Neighbouring entries whose keys share their first `offset` bytes.
#[derive(Clone, Copy)]
struct Level<'e, 'a> {
    entries: &'e [Entry<'a>],
    offset: usize,
    partial: bool,
}

impl<'e, 'a> Level<'e, 'a> {
    fn key(self, entry: &Entry<'a>) -> &'a str {
        entry.key.get(self.offset..).unwrap_or("")
    }

    /// The groups of entries that share their next name.
    fn children(self) -> impl Iterator<Item = (&'a str, Self)> {
        let name = move |entry| first_name(self.key(entry));
        let mut rest = self.entries;
        std::iter::from_fn(move || {
            let (first, others) = rest.split_first()?;
            // Hashes that were redacted alike show only by a key that comes again.
            let belongs =
                |entry: &&'e Entry<'a>| name(entry) == name(first) && entry.key != first.key;
            let is_top = self.offset == 0;
            let count = others
                .iter()
                .take_while(|entry| belongs(entry) || (is_top && name(entry) == name(first)))
                .count();
            let entries = rest.split_off(..=count)?;
            Some((
                name(first),
                Self { entries, offset: self.offset + name(first).len() + 1, ..self },
            ))
        })
    }

    fn object(self) -> Diff {
        let mut members = Members::default();
        members.hides_attributes = self.partial;
        for (name, child) in self.children() {
            members.push_attribute(name.into(), child.value(name));
        }
        members.finish()
    }

    fn as_leaf(self) -> Option<Diff> {
        self.entries.first().filter(|entry| self.key(entry).is_empty()).map(leaf)
    }

    fn value(self, name: &str) -> Diff {
        if let Some(leaf) = self.as_leaf() {
            return leaf;
        }
        let size = self.entries.iter().find(|entry| matches!(self.key(entry), "#" | "%"));
        let is_list = match size {
            Some(size) => self.key(size) == "#" && !OLD_MAPS.contains(&name),
            None => {
                self.children().all(|(name, _)| name.starts_with(|c| "~0123456789".contains(c)))
            }
        };
        let mut diff = if is_list { self.list(size) } else { self.map() };
        if size.is_some_and(|size| size.new == Value::Unknown) {
            diff.after = Some(Value::Unknown);
        }
        if size.is_some_and(|size| size.forces) {
            diff.force();
        }
        diff
    }

    fn map(self) -> Diff {
        let mut members = Members::default();
        members.hides_attributes = self.partial;
        for entry in self.entries.iter().filter(|entry| !matches!(self.key(entry), "#" | "%")) {
            members.push_attribute(self.key(entry).into(), leaf(entry));
        }
        let mut diff = members.finish();
        if !diff.forcing.is_empty() {
            diff.force();
        }
        diff
    }

    fn list(self, size: Option<&Entry<'_>>) -> Diff {
        let count = |value: &Value| value.content()?.parse::<usize>();
        let old_size = size.and_then(|size| count(&size.old).or(size.old.is_blank().then_some(0)));
        let new_size = size.and_then(|size| count(&size.new));
        let position = |name: &str| name.parse().ok().filter(|number| *number < MAX_POSITION);
        let mut children: Vec<_> = self.children().filter(|(name, _)| *name != "#").collect();
        children.order_by_key(|(name, _)| position(name));
        let mut elements = Elements::default();
        for (index, (name, child)) in children.into_iter().enumerate() {
            let is_past = |size: Option<usize>| Some(position(name)? >= size?);
            let is_added = is_past(old_size).unwrap_or_else(|| child.was_empty());
            let is_removed =
                is_past(new_size).unwrap_or_else(|| position(name).is_none() && child.is_emptied());
            // Only some attributes of a removed element are printed.
            let child = Self { partial: self.partial || is_removed, ..child };
            let mut element = child.as_leaf().unwrap_or_else(|| child.object());
            element.before = element.before.filter(|_| !is_added);
            element.after = element.after.filter(|_| !is_removed);
            if position(name) != Some(index) {
                elements.lose_positions();
            }
            elements.push(element);
        }
        let mut diff = elements.finish();
        for (side, size) in [(&mut diff.before, old_size), (&mut diff.after, new_size)] {
            if let Some(Value::List(items)) = side
                && size.map_or(self.partial, |size| items.len() < size)
            {
                items.push(Value::Hidden);
            }
        }
        diff
    }

    fn values(self) -> impl Iterator<Item = &'e Entry<'a>> {
        self.entries.iter().filter(|entry| !entry.key.ends_with(['#', '%']))
    }

    fn was_empty(self) -> bool {
        self.values().all(|entry| entry.old == Value::Null)
    }

    /// A removed element keeps its defaults, so it shows by losing a value and awaiting none.
    fn is_emptied(self) -> bool {
        self.values().any(|entry| entry.old != Value::Null && entry.new == Value::Null)
            && self.values().all(|entry| entry.new != Value::Unknown)
    }
}

fn leaf(entry: &Entry<'_>) -> Diff {
    let side = |value: &Value| (*value != Value::Null).then(|| value.clone());
    let mut diff = Diff { before: side(&entry.old), after: side(&entry.new), forcing: Vec::new() };
    if entry.forces {
        diff.force();
    }
    diff
}
