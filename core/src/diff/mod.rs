//! Compares a resource's old and new values, down to the element and field.

mod pairing;
mod rows;

pub use pairing::{Pair, pair_elements};
pub use rows::{Detail, rows};

use crate::catalog::Catalog;
use crate::plan::{Path, Resource, Value, first_name, is_identifier, paired_members, quote};

/// The smallest part of a resource that differs: a field, a whole element, or a list of scalars.
#[derive(Debug, Clone)]
pub struct Difference<'a> {
    /// Where it is, such as `ebs_block_device["/dev/sdf"].volume_size`.
    pub path: String,
    /// The names on the way alone, such as `ebs_block_device.volume_size`.
    pub dotted: String,
    /// The old value; null for an added element.
    pub before: &'a Value,
    /// The new value; null for a removed element.
    pub after: &'a Value,
}

impl<'a> Difference<'a> {
    /// The values at a path, taken as a whole.
    pub fn at(resource: &'a Resource, path: &Path) -> Self {
        let (before, after) = (path.find_in(&resource.before), path.find_in(&resource.after));
        Self { path: path.to_string(), dotted: path.dotted(), before, after }
    }

    /// The top-level attribute that it is in.
    pub fn attribute(&self) -> &str {
        first_name(&self.dotted)
    }

    /// Splits it into the smallest parts that differ, or that are unknown and so may.
    pub fn parts(self, catalog: &Catalog, type_name: &str) -> Vec<Self> {
        let mut parts = Vec::new();
        self.split(catalog, type_name, &mut parts);
        parts
    }

    fn split(self, catalog: &Catalog, type_name: &str, parts: &mut Vec<Self>) {
        let has_blocks =
            |value: &Value| value.items().iter().any(|item| matches!(item, Value::Object(_)));
        match (self.before, self.after) {
            (Value::Object(_), Value::Object(_)) => {
                for (name, before, after) in paired_members(self.before, self.after) {
                    if may_differ(before, after) {
                        let (path, dotted) =
                            (member_path(&self.path, name), format!("{}.{name}", self.dotted));
                        Self { path, dotted, before, after }.split(catalog, type_name, parts);
                    }
                }
            }
            (Value::List(_) | Value::Null, Value::List(_) | Value::Null)
                if has_blocks(self.before) || has_blocks(self.after) =>
            {
                let key = catalog.element_key(type_name, &self.dotted);
                for pair in pair_elements(self.before.items(), self.after.items(), key) {
                    let [before, after] =
                        [pair.before, pair.after].map(|side| side.unwrap_or(&Value::Null));
                    if may_differ(before, after) {
                        let (path, dotted) =
                            (format!("{}{}", self.path, pair.label), self.dotted.clone());
                        Self { path, dotted, before, after }.split(catalog, type_name, parts);
                    }
                }
            }
            _ if may_differ(self.before, self.after) => parts.push(self),
            _ => {}
        }
    }
}

/// Whether two values differ in a way that matters, or the new one is unknown. Providers store
/// `false` and `0` for what was never set, so those equal null.
pub fn may_differ(before: &Value, after: &Value) -> bool {
    let is_unset = |value: &Value| {
        value.is_blank() || value.as_bool() == Some(false) || value.as_str() == Some("0")
    };
    match before.same_as(after) {
        Some(true) => false,
        Some(false) => !(is_unset(before) && is_unset(after)),
        None => {
            after.has_unknown()
                || (*before != Value::Hidden && *after != Value::Hidden && before != after)
        }
    }
}

fn member_path(parent: &str, name: &str) -> String {
    match (is_identifier(name), parent.is_empty()) {
        (true, true) => name.to_owned(),
        (true, false) => format!("{parent}.{name}"),
        (false, _) => format!("{parent}[{}]", quote(name)),
    }
}
