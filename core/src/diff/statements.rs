//! Compares policy documents by statement, whatever their order and spelling.

use rustc_hash::FxHashSet;

use crate::access::{Statement, statements};
use crate::plan::Value;
use crate::report::{DiffKind, DiffRow};

/// What a reader needs, changed or not, to make sense of a changed statement. A condition may hold
/// a secret, such as an external id.
const CONTEXT: [&str; 7] =
    ["Effect", "Principal", "NotPrincipal", "Action", "NotAction", "Resource", "NotResource"];

/// Whether each side is a policy document, or is not set.
pub fn are_policies(before: &Value, after: &Value) -> bool {
    [before, after].into_iter().all(|side| *side == Value::Null || statements(side).is_some())
}

/// A policy takes one statement or word in place of a list of one.
pub fn as_list(value: &Value) -> &[Value] {
    match value {
        Value::Null | Value::List(_) => value.items(),
        one => std::slice::from_ref(one),
    }
}

/// Whether two policies, which have these rows, differ only in order, spelling and labels.
pub fn mean_the_same(before: &Value, after: &Value, rows: &[DiffRow]) -> bool {
    let meaning = |side| statements(side).map(FxHashSet::<Statement>::from_iter);
    // A statement's meaning leaves out the kinds of its principals, which the rows have.
    differ_only_in_labels(rows, "Id") && meaning(before) == meaning(after)
}

fn differ_only_in_labels(rows: &[DiffRow], label: &str) -> bool {
    rows.iter().filter(|row| row.kind != DiffKind::Unchanged && row.name != label).all(|row| {
        row.kind == DiffKind::Changed
            && !row.children.is_empty()
            && differ_only_in_labels(&row.children, if row.statement { "Sid" } else { "" })
    })
}

/// Where a member of a statement stands when it is read as a sentence; `None` for the rest.
pub fn place_in_context(row: &DiffRow) -> Option<usize> {
    CONTEXT.iter().position(|name| name.eq_ignore_ascii_case(&row.name))
}
