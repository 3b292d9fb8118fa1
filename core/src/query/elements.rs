//! What a plan does to the elements of a repeated block.

use rustc_hash::FxHashMap;

use super::keys::digest;
use crate::plan::{Resource, Value};

/// A block's elements, paired by their key.
#[derive(Debug, Default)]
pub struct Elements<'a> {
    pub added: Vec<&'a Value>,
    pub removed: Vec<&'a Value>,
    /// Each (old, new) with one key.
    pub kept: Vec<(&'a Value, &'a Value)>,
}

/// The elements that the plan shows.
pub fn shown<'a>(values: &'a Value, block: &str) -> Vec<&'a Value> {
    let mut elements = values.select(block);
    elements.retain(|element| !matches!(element, Value::Hidden | Value::Unknown));
    elements
}

impl<'a> Elements<'a> {
    /// Pairs them by the fields in `key`, or by position if there are none.
    pub fn of(resource: &'a Resource, block: &str, key: &[String]) -> Self {
        let key_of = |(at, element): (usize, &'a Value)| match key {
            [] => (Some(at as u64), element),
            _ => (digest(element, key.iter().map(String::as_str)), element),
        };
        let keyed = |values| shown(values, block).into_iter().enumerate().map(key_of);
        let mut unpaired: FxHashMap<_, _> = keyed(&resource.before).collect();
        let mut elements = Self::default();
        for (key, new) in keyed(resource.planned()) {
            match unpaired.remove(&key) {
                Some(old) => elements.kept.push((old, new)),
                None => elements.added.push(new),
            }
        }
        let gone = keyed(&resource.before).filter(|(key, _)| unpaired.contains_key(key));
        elements.removed = gone.map(|(_, old)| old).collect();
        elements
    }

    /// Whether the new elements are the old ones, as far as the plan shows.
    pub fn look_alike(&self) -> bool {
        self.added.is_empty()
            && self.removed.is_empty()
            && !self.kept.is_empty()
            && self.kept.iter().all(|(old, new)| edited_fields(old, new).is_empty())
    }
}

/// The fields that the new element sets to another value. What it leaves out, the cloud fills in.
pub fn edited_fields<'a>(old: &Value, new: &'a Value) -> Vec<&'a str> {
    let edited = new.members().filter(|(name, value)| {
        !value.is_blank()
            && !name.starts_with("tags")
            && old.get(name).same_as(value) == Some(false)
    });
    edited.map(|(name, _)| name).collect()
}

/// What to call an element: the values of its key fields.
pub fn label(element: &Value, key: &[String]) -> String {
    let names: Vec<_> = key.iter().filter_map(|field| element.get(field).shown_text()).collect();
    if names.is_empty() { "an element".into() } else { names.join(" ") }
}
