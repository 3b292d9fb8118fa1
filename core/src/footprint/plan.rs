//! How much memory the rest of the work takes, once a plan is read and its diffs can be sized.

use crate::limits::MOST_FULL_DIFFS;
use crate::plan::{Action, Plan, Resource, Value, paired_members};

/// A resource's share of the graphs, the findings and the report.
const PER_RESOURCE: usize = 3072;
/// A value's row in the diff, and its part in the causes.
const PER_VALUE: usize = 200;
const PER_TEXT_BYTE: usize = 4;
/// A JSON or YAML document in a string is opened, and each value in it gets a row too.
const PER_DOCUMENT_SEPARATOR: usize = 2 * PER_VALUE;

/// An estimate in bytes, on the high side.
pub fn of_plan(plan: &Plan) -> usize {
    let changes = plan.resources.iter().filter(|resource| resource.is_change());
    let is_full = changes.clone().count() <= MOST_FULL_DIFFS;
    let diffs = changes.map(|resource| diff_weight(resource, is_full));
    let outputs = plan.changed_outputs().flat_map(|it| [weight(&it.before), weight(&it.after)]);
    let diffs = diffs.chain(outputs).chain(plan.resources.iter().map(drift_weight));
    diffs.fold(plan.resources.len().saturating_mul(PER_RESOURCE), usize::saturating_add)
}

fn diff_weight(resource: &Resource, is_full: bool) -> usize {
    let both = |old, new| weight(old).saturating_add(weight(new));
    let (before, after) = (&resource.before, resource.planned());
    match resource.action {
        _ if is_full => both(before, after),
        Action::Create | Action::CreateAndForget => {
            let known = after.children().iter().filter(|value| **value != Value::Unknown);
            known.map(weight).fold(weight(before), usize::saturating_add)
        }
        Action::Delete | Action::Forget | Action::NoOp | Action::Read => 0,
        _ if resource.replace_paths.is_empty() => both(before, after),
        _ => {
            let mut roots: Vec<_> = resource.replace_paths.iter().map(|path| path.root()).collect();
            roots.dedup();
            let forcing = roots.into_iter().map(|name| both(before.get(name), after.get(name)));
            forcing.fold(0, usize::saturating_add)
        }
    }
}

fn drift_weight(resource: &Resource) -> usize {
    let sides =
        resource.drifted_from.iter().flat_map(|saved| paired_members(saved, &resource.before));
    let differing = sides.filter(|(_, old, new)| old != new);
    differing.flat_map(|(_, old, new)| [weight(old), weight(new)]).fold(0, usize::saturating_add)
}

fn weight(value: &Value) -> usize {
    let text = value.shown_text().unwrap_or_default();
    let is_document = text.trim_start().starts_with(['{', '[']);
    let marks: &[u8] = if is_document { b",[{" } else { b",[{\n" };
    let may_open = is_document || (text.contains('\n') && text.contains(':'));
    let separators =
        if may_open { text.bytes().filter(|it| marks.contains(it)).count() } else { 0 };
    let own = (text.len().saturating_mul(PER_TEXT_BYTE))
        .saturating_add(separators.saturating_mul(PER_DOCUMENT_SEPARATOR))
        .saturating_add(if value.is_blank() { 0 } else { PER_VALUE });
    value.children().iter().map(weight).fold(own, usize::saturating_add)
}
