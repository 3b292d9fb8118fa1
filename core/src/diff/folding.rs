//! Leaves out the unchanged values that Terraform's own plan folds away. One of them may be a
//! secret that nothing marks, and a report is often kept where the plan is not.

use super::statements::place_in_context;
use crate::plan::Value;
use crate::report::{DiffKind, DiffRow};

/// Terraform prints these even when they do not change.
const IDENTIFYING: [&str; 3] = ["id", "name", "tags"];

/// Removes the unchanged rows at every depth, and counts them. A statement that changes keeps whom
/// it allows or denies what.
pub fn fold(rows: &mut Vec<DiffRow>) -> usize {
    fold_members(rows, false)
}

fn fold_members(rows: &mut Vec<DiffRow>, of_statement: bool) -> usize {
    let mut folded = 0;
    rows.retain_mut(|row| {
        let is_whole = IDENTIFYING.contains(&row.name.as_str())
            || (of_statement && place_in_context(row).is_some());
        let stays = is_whole || row.forces || row.same_meaning || row.kind != DiffKind::Unchanged;
        folded += if !stays {
            1
        } else if is_whole {
            0
        } else {
            fold_members(&mut row.children, row.statement)
        };
        stays
    });
    folded
}

/// Whether quoting both values in full would show a text that stays the same and that may be a secret.
pub fn share_a_text(before: &Value, after: &Value, is_harmless: impl Fn(&str) -> bool) -> bool {
    let documents = (before.document(), after.document());
    let (before, after) =
        (documents.0.as_ref().unwrap_or(before), documents.1.as_ref().unwrap_or(after));
    let (mut old, mut is_shared) = (Vec::new(), false);
    before.for_each_leaf(&mut |leaf| old.push(leaf));
    after.for_each_leaf(&mut |leaf| {
        is_shared |=
            matches!(leaf, Value::String(_)) && old.contains(&leaf) && !leaf.text_is(&is_harmless);
    });
    is_shared
}
