//! The diff as the report shows it.

use rustc_hash::FxHashSet;

use super::pairing::Pair;
use super::{Difference, may_differ, member_path, pair_elements};
use crate::catalog::ResourceType;
use crate::plan::{Action, Resource, Value, paired_members};
use crate::report::{DiffKind, DiffRow, Shown};

/// Which attributes a diff lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// All that have a value.
    Full,
    /// Only those that force a replacement, or that an update changes.
    Brief,
}

/// A resource's diff, forcing attributes first, and how many attributes it leaves out.
pub fn rows(
    resource: &Resource,
    forcing: &[Difference<'_>],
    of_type: &ResourceType<'_>,
    detail: Detail,
) -> (Vec<DiffRow>, usize) {
    let before = &resource.before;
    let after = if resource.action == Action::Forget { before } else { resource.planned() };
    let builder =
        Builder { of_type, forcing: forcing.iter().map(|part| part.path.as_str()).collect() };
    // In the order of the members, so that each is compared with only one.
    let mut forcing_roots: Vec<&str> = forcing.iter().map(Difference::attribute).collect();
    forcing_roots.sort_unstable();
    forcing_roots.dedup();
    let is_listed =
        |side: &Value, name| matches!(side, Value::Object(object) if object.member(name).is_some());
    forcing_roots.retain(|name| is_listed(before, name) || is_listed(after, name));
    let mut forcing_roots = forcing_roots.into_iter().peekable();
    let (mut rows, mut omitted) = (Vec::new(), 0);
    for (name, old, new) in paired_members(before, after) {
        let forces = forcing_roots.next_if_eq(&name).is_some();
        if old.is_blank() && new.is_blank() && !forces {
            continue;
        }
        let is_updated = resource.action == Action::Update && may_differ(old, new);
        if detail == Detail::Full || forces || is_updated {
            rows.push(builder.member(name, "", name, before, after));
        } else {
            omitted += 1;
        }
    }
    rows.sort_by_key(|row| !row.forces);
    (rows, omitted)
}

struct Builder<'a> {
    of_type: &'a ResourceType<'a>,
    forcing: FxHashSet<&'a str>,
}

impl Builder<'_> {
    /// One member of an object. In an object that stays, `false` or `0` turning null is no change.
    fn member(
        &self,
        name: &str,
        parent: &str,
        dotted: &str,
        before: &Value,
        after: &Value,
    ) -> DiffRow {
        let (path, old, new) = (member_path(parent, name), before.get(name), after.get(name));
        let is_noise = *new == Value::Null
            && *after != Value::Null
            && !dotted.is_empty()
            && !may_differ(old, new);
        let new = if is_noise && !self.forcing.contains(path.as_str()) { old } else { new };
        self.row(name, &path, dotted, old, new)
    }

    fn row(&self, name: &str, path: &str, dotted: &str, before: &Value, after: &Value) -> DiffRow {
        let mut row = DiffRow {
            name: name.to_owned(),
            forces: self.forcing.contains(path),
            ..DiffRow::default()
        };
        let documents =
            (!self.is_inside_json(dotted)).then(|| json_documents(before, after)).flatten();
        row.json = documents.is_some();
        row.children = match &documents {
            Some((before, after)) => self.children(path, "", before, after),
            None => self.children(path, dotted, before, after),
        };
        row.forces |= row.children.iter().any(|child| child.forces);
        row.kind = kind(before, after, &row);
        if row.children.is_empty() {
            row.json = false;
            row.before = shown(before)
                .filter(|_| row.kind != DiffKind::Unchanged && row.kind != DiffKind::Added);
            row.after = shown(after).filter(|_| row.kind != DiffKind::Removed);
        }
        row
    }

    /// A document's members have no dotted path. Strings in it are not opened again, which bounds the depth.
    fn is_inside_json(&self, dotted: &str) -> bool {
        dotted.is_empty()
    }

    fn children(&self, path: &str, dotted: &str, before: &Value, after: &Value) -> Vec<DiffRow> {
        match (before, after) {
            _ if before.is_concealed() || after.is_concealed() => Vec::new(),
            (Value::Object(_) | Value::Null, Value::Object(_) | Value::Null) => {
                let set = paired_members(before, after)
                    .filter(|(_, old, new)| !(old.is_blank() && new.is_blank()));
                let row = |name: &str| {
                    let dotted =
                        if dotted.is_empty() { String::new() } else { format!("{dotted}.{name}") };
                    self.member(name, path, &dotted, before, after)
                };
                set.map(|(name, ..)| row(name)).collect()
            }
            (Value::List(_) | Value::Null, Value::List(_) | Value::Null) => {
                let key = self.of_type.element_key(dotted);
                let pairs = pair_elements(before.items(), after.items(), key).into_iter();
                let row = |Pair { label, before, after, .. }| {
                    self.row(&label, &format!("{path}{label}"), dotted, before, after)
                };
                pairs.map(row).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Both sides parsed, when each is a JSON object or array in a string, or is not set.
fn json_documents(before: &Value, after: &Value) -> Option<(Value, Value)> {
    let parse = |side: &Value| match side {
        _ if side.is_blank() => Some(Value::Null),
        _ if side.is_concealed() => None,
        _ => side.document(),
    };
    let documents = (parse(before)?, parse(after)?);
    // Equal documents with different text would hide the one thing that changes.
    (documents.0 != documents.1 || before == after).then_some(documents)
}

fn kind(before: &Value, after: &Value, row: &DiffRow) -> DiffKind {
    let has = |kind| row.children.iter().any(|child| child.kind == kind);
    let has_edits = has(DiffKind::Added) || has(DiffKind::Removed) || has(DiffKind::Changed);
    match after {
        Value::Unknown if !row.forces => DiffKind::Computed,
        _ if before.is_blank() && !after.is_blank() => DiffKind::Added,
        _ if after.is_blank() && !before.is_blank() => DiffKind::Removed,
        _ if has_edits || row.forces => DiffKind::Changed,
        _ if has(DiffKind::Computed) => DiffKind::Computed,
        _ if row.children.is_empty() && may_differ(before, after) => DiffKind::Changed,
        _ => DiffKind::Unchanged,
    }
}

fn shown(value: &Value) -> Option<Shown> {
    Some(match value {
        Value::Null => return None,
        _ if value.is_concealed() => Shown::Sensitive,
        Value::String(text) => Shown::Text(text.shown()?.into()),
        Value::Unknown => Shown::Unknown,
        Value::Hidden => Shown::Hidden,
        _ => Shown::Literal(value.redacted().to_string()),
    })
}
