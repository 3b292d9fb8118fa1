//! Leaves out the unchanged values that Terraform's own plan folds away. One of them may be a
//! secret that nothing marks, and a report is often kept where the plan is not.

use crate::plan::Value;
use crate::report::{DiffKind, DiffRow};

/// Terraform prints these even when they do not change.
const IDENTIFYING: [&str; 3] = ["id", "name", "tags"];

/// Removes the unchanged rows at every depth, and counts them.
pub fn fold(rows: &mut Vec<DiffRow>) -> usize {
    let mut folded = 0;
    rows.retain_mut(|row| {
        let is_identifying = IDENTIFYING.contains(&row.name.as_str());
        let stays = is_identifying || row.forces || row.kind != DiffKind::Unchanged;
        folded += if !stays {
            1
        } else if is_identifying {
            0
        } else {
            fold(&mut row.children)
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
