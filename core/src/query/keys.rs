//! Compares objects by the attributes that name them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::Ipv4Addr;

use super::Context;
use crate::catalog::sections::Unique;
use crate::catalog::{Entry, Truth, matches_name};
use crate::plan::{ResourceId, Value};
use crate::wording::list;

/// Attributes that name an object of a type for which the catalog gives no key.
pub const NAMES: [&str; 3] = ["name", "metadata.name", "tags.Name"];

/// How many elements of two lists are compared pair by pair.
const MOST_ELEMENTS: usize = 256;

/// The paths of a scope, with each pattern replaced by the attributes that match it.
pub fn expand<'a>(scope: &'a [String], values: &'a Value) -> Vec<&'a str> {
    let paths = scope.iter().flat_map(|path| {
        if !path.contains('*') {
            return vec![path.as_str()];
        }
        values.members().map(|(name, _)| name).filter(|name| matches_name(path, name)).collect()
    });
    paths.collect()
}

/// A hash of the values at some paths, in which blank ones count for nothing. `None` if the plan
/// withholds one.
pub fn digest<'a>(values: &Value, paths: impl IntoIterator<Item = &'a str>) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    let mut withheld = false;
    for path in paths {
        for value in values.select(path) {
            value.for_each_leaf(&mut |leaf| match leaf {
                Value::Unknown | Value::Sensitive => withheld = true,
                Value::Hidden => {}
                _ if leaf.is_blank() => {}
                _ => (path, leaf.fingerprint()).hash(&mut hasher),
            });
        }
    }
    (!withheld).then(|| hasher.finish())
}

/// Whether the plan shows a value at a path.
pub fn is_shown(values: &Value, path: &str) -> bool {
    let found = values.select(path);
    found.iter().any(|value| !value.is_blank() && !matches!(value, Value::Hidden | Value::Unknown))
}

/// The hash of a whole key within its scope, if the plan shows all of the key.
pub fn identity(values: &Value, key: &[String], scope: &[String]) -> Option<u64> {
    let paths = key.iter().map(String::as_str).chain(expand(scope, values));
    key.iter().all(|path| is_shown(values, path)).then(|| digest(values, paths))?
}

/// A key with its values, such as `name "agent"`.
pub fn describe(values: &Value, key: &[String]) -> String {
    list(key.iter().map(|path| match values.select(path).first() {
        Some(value) if !value.is_unseen() && !value.is_concealed() => {
            format!("{path} {}", value.redacted())
        }
        _ => path.clone(),
    }))
}

impl<'a> Context<'a> {
    /// A unique key that the configuration spells out for a planned object.
    pub fn fixed_key(&self, id: ResourceId) -> Option<&'a Entry<Unique>> {
        let is_fixed = |path: &String| is_shown(self.resource(id).planned(), path);
        self.unique(id).iter().find(|entry| entry.detail.key.iter().all(is_fixed))
    }

    /// The unique key that a replacement would share with its predecessor, if both existed.
    pub fn shared_key(&self, id: ResourceId) -> Option<&'a Entry<Unique>> {
        self.unique(id).iter().find(|entry| {
            entry.holds(&self.subject(id)) != Truth::False
                && self.keeps_key(id, &entry.detail.key, &entry.detail.scope) != Truth::False
        })
    }

    /// Whether a replacement gets the key that its predecessor has, in the same scope.
    pub fn keeps_key(&self, id: ResourceId, key: &[String], scope: &[String]) -> Truth {
        let resource = self.resource(id);
        let (old, new) = (&resource.before, resource.planned());
        let differs = |path: &str| digest(old, [path]) != digest(new, [path]);
        let is_unknown = |path: &str| new.select(path).iter().any(|value| value.has_unknown());
        // A scope that the provider fills in is unknown on every replacement, yet stays the same.
        let moves = expand(scope, new)
            .into_iter()
            .any(|path| differs(path) && (!is_unknown(path) || self.is_forced_by(id, path)));
        let each = key.iter().map(|path| match new.select(path).as_slice() {
            [Value::Hidden | Value::Sensitive] => Truth::Unseen,
            _ => (is_shown(new, path) && !differs(path)).into(),
        });
        Truth::all(each.chain([(!moves).into()]))
    }
}

/// Whether two objects share an element, or part of an address range, wherever that is needed.
pub fn overlap(a: &Value, b: &Value, unique: &Unique) -> bool {
    unique.overlap.is_empty() || shared_part(a, b, unique).is_some()
}

/// What two objects cannot both have: their key, or else the part in which they overlap.
pub fn describe_clash(wanted: &Value, taken: &Value, unique: &Unique) -> String {
    match shared_part(wanted, taken, unique) {
        Some((path, ours, theirs)) if ours != theirs => {
            format!("{path} {} (overlapping {})", ours.redacted(), theirs.redacted())
        }
        Some((path, ours, _)) => format!("{path} {}", ours.redacted()),
        None => describe(wanted, &unique.key),
    }
}

fn shared_part<'a>(
    a: &'a Value,
    b: &'a Value,
    unique: &'a Unique,
) -> Option<(&'a str, &'a Value, &'a Value)> {
    unique.overlap.iter().find_map(|path| {
        // A list, such as the sources of a firewall rule, may hold ranges that lie in one another.
        let is_single = a.get(path).content().is_some();
        let meet = |a: &Value, b: &Value| {
            !a.is_blank() && a.same_as(b) == Some(true)
                || is_single && ranges_meet(a, b) == Some(true)
        };
        let theirs = b.select(path);
        a.select(path).into_iter().take(MOST_ELEMENTS).find_map(|ours| {
            let met = theirs.iter().take(MOST_ELEMENTS).find(|theirs| meet(ours, theirs))?;
            Some((path.as_str(), ours, *met))
        })
    })
}

fn ranges_meet(a: &Value, b: &Value) -> Option<bool> {
    let range = |value: &Value| {
        let mut parts = value.content()?.parts(|text| text.split('/'));
        Some((
            u64::from(parts.next()?.parse::<Ipv4Addr>()?.to_bits()),
            parts.next()?.parse::<u32>()?,
        ))
    };
    let ((a, a_length), (b, b_length)) = (range(a)?, range(b)?);
    let host_bits = 32_u32.checked_sub(a_length.min(b_length))?;
    Some(a >> host_bits == b >> host_bits)
}
