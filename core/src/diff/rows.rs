//! The diff as the report shows it.

use rustc_hash::FxHashSet;

use super::documents::{Documents, Language};
use super::pairing::{Pair, pair_statements, pair_texts};
use super::statements::{are_policies, as_list, mean_the_same, place_in_context};
use super::{Difference, echoes, may_differ, member_path, pair_elements};
use crate::catalog::ResourceType;
use crate::plan::{Action, Resource, Value, paired_members};
use crate::report::{DiffKind, DiffRow, Shown};
use crate::sorting::Sorting;

/// Which attributes a diff lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// All that have a value.
    Full,
    /// Only those that force a replacement, that an update changes, or that a create is known to set.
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
    let paths = forcing.iter().map(|part| part.path.as_str()).collect();
    let builder = Builder::new(Some(of_type), &paths);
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
        let is_set = || match resource.action {
            Action::Update => may_differ(old, new),
            Action::Create | Action::CreateAndForget => *new != Value::Unknown,
            _ => false,
        };
        if detail == Detail::Full || forces || is_set() {
            rows.push(builder.member(name, "", name, before, after));
        } else {
            omitted += 1;
        }
    }
    rows.order_by_key(|row| !row.forces);
    echoes::mark(&mut rows, of_type.provider);
    (rows, omitted)
}

/// The attributes in which two states of one object differ.
pub fn differing(before: &Value, after: &Value, of_type: &ResourceType<'_>) -> Vec<DiffRow> {
    let none = FxHashSet::default();
    let builder = Builder::new(Some(of_type), &none);
    let members = paired_members(before, after).filter(|(_, old, new)| may_differ(old, new));
    let rows = members.map(|(name, ..)| builder.member(name, "", name, before, after));
    let mut rows: Vec<_> = rows.filter(DiffRow::is_news).collect();
    echoes::mark(&mut rows, of_type.provider);
    rows
}

/// The diff of a value that belongs to no resource.
pub fn row_of(name: &str, before: &Value, after: &Value) -> DiffRow {
    Builder::new(None, &FxHashSet::default()).row(name, name, name, before, after)
}

#[derive(Clone, Copy)]
struct Builder<'a> {
    of_type: Option<&'a ResourceType<'a>>,
    forcing: &'a FxHashSet<&'a str>,
    /// The language of the document that the rows are in. Its members have no dotted path, and
    /// its strings are not opened again, which bounds the depth.
    inside: Option<Language>,
    /// Whether that document is an access policy.
    in_policy: bool,
}

impl<'a> Builder<'a> {
    fn new(of_type: Option<&'a ResourceType<'a>>, forcing: &'a FxHashSet<&'a str>) -> Self {
        Self { of_type, forcing, inside: None, in_policy: false }
    }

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
        match self.inside.is_none().then(|| Documents::in_strings(before, after)).flatten() {
            Some(Documents { language, before: old, after: new }) => {
                let in_policy = language == Language::Json && are_policies(&old, &new);
                let inside = Self { inside: Some(language), in_policy, ..*self };
                row.children = inside.children(path, "", &old, &new);
                row.same_meaning =
                    in_policy && before != after && mean_the_same(&old, &new, &row.children);
                // Only the order changes, which the text shows.
                if language == Language::Yaml && !row.children.iter().any(DiffRow::is_news) {
                    row.children.clear();
                }
                row.json = language == Language::Json && !row.children.is_empty();
                row.yaml = language == Language::Yaml && !row.children.is_empty();
            }
            None if self.in_policy && name.eq_ignore_ascii_case("Statement") => {
                row.children = self.statements(path, before, after);
            }
            None => row.children = self.children(path, dotted, before, after),
        }
        row.forces |= row.children.iter().any(|child| child.forces);
        // An element counts even if it is empty, as the block `allow {}` does.
        let comes_or_goes = is_element(&row)
            && (before.is_blank() && after.is_blank())
            && (*before == Value::Null) != (*after == Value::Null);
        let is_exact = comes_or_goes || self.differ_as_written(before, after);
        row.kind = match (before, after) {
            _ if !row.children.is_empty() || !is_exact => kind(before, after, &row),
            (Value::Null, _) => DiffKind::Added,
            (_, Value::Null) => DiffKind::Removed,
            _ => DiffKind::Changed,
        };
        if row.children.is_empty() {
            row.before = shown(before)
                .filter(|_| row.kind != DiffKind::Unchanged && row.kind != DiffKind::Added);
            row.after = shown(after).filter(|_| row.kind != DiffKind::Removed);
        }
        row
    }

    fn statements(&self, path: &str, before: &Value, after: &Value) -> Vec<DiffRow> {
        let row = |Pair { label, before, after, .. }| {
            let mut row = self.row(&label, &format!("{path}{label}"), "", before, after);
            row.children.order_by_key(|member| place_in_context(member).unwrap_or(usize::MAX));
            DiffRow { statement: true, ..row }
        };
        pair_statements(as_list(before), as_list(after)).into_iter().map(row).collect()
    }

    /// People write YAML, and mean it when they write `podSelector: {}` or `"1"`. Providers add
    /// such things to state and to JSON by themselves.
    fn differ_as_written(&self, before: &Value, after: &Value) -> bool {
        self.inside == Some(Language::Yaml) && before != after
    }

    fn children(&self, path: &str, dotted: &str, before: &Value, after: &Value) -> Vec<DiffRow> {
        match (before, after) {
            _ if before.is_concealed() || after.is_concealed() => Vec::new(),
            (Value::Object(_) | Value::Null, Value::Object(_) | Value::Null) => {
                let set = paired_members(before, after).filter(|(_, old, new)| {
                    !(old.is_blank() && new.is_blank()) || self.differ_as_written(old, new)
                });
                let row = |name: &str| {
                    let dotted =
                        if dotted.is_empty() { String::new() } else { format!("{dotted}.{name}") };
                    self.member(name, path, &dotted, before, after)
                };
                set.map(|(name, ..)| row(name)).collect()
            }
            (Value::List(_) | Value::Null, Value::List(_) | Value::Null) => {
                self.elements(path, dotted, before.items(), after.items())
            }
            (Value::List(_), Value::String(_)) | (Value::String(_), Value::List(_))
                if self.in_policy =>
            {
                self.elements(path, dotted, as_list(before), as_list(after))
            }
            _ => Vec::new(),
        }
    }

    fn elements(
        &self,
        path: &str,
        dotted: &str,
        before: &[Value],
        after: &[Value],
    ) -> Vec<DiffRow> {
        let key = self.of_type.map_or(&[][..], |of_type| of_type.element_key(dotted));
        let row = |Pair { label, before, after, .. }| {
            self.row(&label, &format!("{path}{label}"), dotted, before, after)
        };
        pair_texts(pair_elements(before, after, key)).into_iter().map(row).collect()
    }
}

fn is_element(row: &DiffRow) -> bool {
    row.name.starts_with('[')
}

fn kind(before: &Value, after: &Value, row: &DiffRow) -> DiffKind {
    let has = |kind| row.children.iter().any(|child| child.kind == kind);
    let has_edits = has(DiffKind::Added) || has(DiffKind::Removed) || has(DiffKind::Changed);
    // A block that is emptied or filled is there on both sides.
    let stays = is_element(row) && has_edits && *before != Value::Null && *after != Value::Null;
    match after {
        Value::Unknown if !row.forces => DiffKind::Computed,
        _ if before.is_blank() && !after.is_blank() && !stays => DiffKind::Added,
        _ if after.is_blank() && !before.is_blank() && !stays => DiffKind::Removed,
        _ if has_edits || row.forces => DiffKind::Changed,
        // Text prints a secret's placeholder on both sides only when it changes.
        Value::Sensitive if *before == Value::Sensitive => DiffKind::Changed,
        _ if has(DiffKind::Computed) => DiffKind::Computed,
        _ if row.children.is_empty() && may_differ(before, after) => DiffKind::Changed,
        _ => DiffKind::Unchanged,
    }
}

/// A value as readers may see it; `None` for null.
pub fn shown(value: &Value) -> Option<Shown> {
    Some(match value {
        Value::Null => return None,
        _ if value.is_concealed() => Shown::Sensitive,
        Value::String(text) => Shown::Text(text.shown()?.into()),
        Value::Unknown => Shown::Unknown,
        Value::Hidden => Shown::Hidden,
        _ => Shown::Literal(value.redacted().to_string()),
    })
}
