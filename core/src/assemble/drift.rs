//! What was changed outside Terraform, whether or not the plan touches it.

use crate::analysis::Analysis;
use crate::catalog::Provider;
use crate::diff;
use crate::plan::{Resource, ResourceId, Value};
use crate::report::{CauseKind, DiffRow, Drift, InputForm, Leaf, Shown, leaves};
use crate::sorting::Sorting;

/// The last names of paths whose values a service moves on with every write.
const COUNTERS: [&str; 6] =
    ["etag", "fingerprint", "generation", "resource_version", "resourceVersion", "revision"];
/// A person may well move an expiry or a start, but not a time with one of these in its name.
const EVENTS: [&str; 4] = ["last", "latest", "update", "modified"];

pub fn drift(analysis: &Analysis<'_>, shows_values: bool) -> Vec<Drift> {
    let plan = analysis.plan;
    let drifted = (0..plan.resources.len()).filter_map(|id| of(analysis, id, shows_values));
    let gone = plan.deleted_outside.iter().map(|it| Drift { deleted: true, ..named(it) });
    let mut all: Vec<_> = drifted.chain(gone).collect();
    all.order_by_key(|drift| (!drift.undone, !drift.deleted, drift.incidental));
    all
}

fn named(resource: &Resource) -> Drift {
    let (address, type_name) = (resource.address.to_string(), resource.type_name().to_owned());
    Drift { address, type_name, ..Drift::default() }
}

fn of(analysis: &Analysis<'_>, id: ResourceId, shows_values: bool) -> Option<Drift> {
    let resource = &analysis.plan.resources[id];
    let saved = resource.drifted_from.as_ref().filter(|_| resource.is_managed())?;
    let undone = analysis.causes.of(id).direct.iter().any(|cause| cause.kind == CauseKind::Drift);
    if resource.before == Value::Null {
        return Some(Drift { deleted: true, undone, ..named(resource) });
    }
    let of_type = analysis.types.of(id);
    let mut diff = diff::differing(saved, &resource.before, of_type);
    // These forms list an object even when a null merely reads back as empty.
    if diff.is_empty() && matches!(analysis.plan.input, InputForm::Json | InputForm::Saved) {
        return None;
    }
    if !shows_values {
        diff::fold(&mut diff);
    }
    // Such a plan undoes nothing, so an edit would pass for a first read. It is made to show both.
    let is_refresh = analysis.plan.refresh_only;
    let is_incidental = |row: &DiffRow| {
        // A newer provider, or the first refresh, fills in what the state had no word on.
        let is_first_read =
            !undone && row.children.is_empty() && *saved.get(&row.name) == Value::Null;
        let is_noise = |leaf: &Leaf<'_>| {
            is_bookkeeping(&leaf.path, leaf.after) || is_default_tag(leaf, saved, of_type.provider)
        };
        (is_first_read && !is_refresh) || leaves(std::slice::from_ref(row)).iter().all(is_noise)
    };
    let is_all_noise = !diff.is_empty() && diff.iter().all(is_incidental);
    diff.retain(|row| is_all_noise || !is_incidental(row));
    let incidental = is_all_noise && !is_refresh;
    Some(Drift { undone: undone && !incidental, incidental, diff, ..named(resource) })
}

/// Whether a value is a time or a counter that moves by itself.
pub fn is_bookkeeping(path: &str, value: Option<&Shown>) -> bool {
    let name = path.rsplit('.').next().unwrap_or_default();
    let is_time = matches!(value, Some(Shown::Text(text))
        if matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _, b'T' | b' ', ..]));
    COUNTERS.contains(&name) || (is_time && EVENTS.iter().any(|word| name.contains(word)))
}

/// A default tag that the object always had reads back as its own once the default changes.
fn is_default_tag(leaf: &Leaf<'_>, saved: &Value, provider: &Provider) -> bool {
    let (None, Some(Shown::Text(text))) = (leaf.before, leaf.after) else { return false };
    let mut had =
        provider.merged_tags.iter().flat_map(|path| saved.select(path)).flat_map(Value::members);
    had.any(|(key, value)| {
        let is_at = |tags: &String| leaf.path.ends_with(&diff::member_path(tags, key));
        value.text_is(|old| old == text) && provider.tags.iter().any(is_at)
    })
}
