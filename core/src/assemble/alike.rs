//! Finds the changes that are all alike, such as one tag on resources of many types.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::catalog::Provider;
use crate::plan::ResourceId;
use crate::report::{Alike, Change, ChangeAction, DiffKind, Leaf, Shown};
use crate::sorting::Sorting;

/// It compares only what the report shows, so a group says nothing about masked values.
pub fn groups(analysis: &Analysis<'_>, changed: &[ResourceId], changes: &[Change]) -> Vec<Alike> {
    let mut by_edits = FxHashMap::<_, Vec<usize>>::default();
    for (position, (&id, change)) in changed.iter().zip(changes).enumerate() {
        if !matches!(change.action, ChangeAction::Update | ChangeAction::Replace) {
            continue;
        }
        let mut edits = comparable(change);
        let provider = analysis.types.of(id).provider;
        edits.iter_mut().for_each(|edit| respell_tag(&mut edit.path, provider));
        edits.order_by(|a, b| a.path.cmp(&b.path));
        if !edits.is_empty() {
            let key = (change.action, change.create_before_destroy, edits);
            by_edits.entry(key).or_default().push(position);
        }
    }
    let mut groups: Vec<_> = by_edits.into_values().filter(|group| group.len() > 1).collect();
    groups.order_by_key(|group| (Reverse(group.len()), group[0]));
    let group = |members: Vec<usize>| Alike {
        diff: comparable(&changes[members[0]]).iter().map(Leaf::to_row).collect(),
        changes: members,
    };
    groups.into_iter().map(group).collect()
}

/// Each object has an id or an address of its own to lose when a value becomes unknown.
fn comparable(change: &Change) -> Vec<Leaf<'_>> {
    let mut edits = change.edits();
    for edit in edits.iter_mut().filter(|edit| edit.after == Some(&Shown::Unknown)) {
        (edit.kind, edit.before) = (DiffKind::Changed, None);
    }
    edits
}

/// A tag is the same one wherever a type keeps it, so that part of its path is dropped.
fn respell_tag(path: &mut String, provider: &Provider) {
    let plain = path.replace("[0].", ".");
    let homes = provider.tags.iter().chain(&provider.merged_tags);
    let mut keys = homes.filter_map(|home| plain.strip_prefix(home.as_str()));
    if let Some(key) = keys.find(|key| key.starts_with(['.', '['])) {
        *path = key.to_owned();
    }
}
