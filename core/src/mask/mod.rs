//! Masks sensitive values, once, before any later stage sees the plan.
//!
//! Readers mask what the input marks. Old plans have no marks and new ones miss some, so this
//! stage also masks by attribute name, and then every copy of what has been masked.

mod copies;
pub(crate) mod harmless;
mod names;

pub(crate) use names::embeds_a_secret;
pub use names::is_secret_name;

use crate::plan::{Path, Plan, Resource, Secrets, Value};

/// Masks everything in the plan that may be sensitive.
pub fn mask(plan: &mut Plan) {
    let mut secrets = std::mem::take(&mut plan.secrets);
    for resource in &mut plan.resources {
        let type_name = resource.address.type_name.clone();
        for_each_attribute(resource, |name, value| {
            let is_secret =
                names::is_payload(&type_name, name) || is_secret_member(name, value, false);
            mask_by_name(value, is_secret, &mut secrets);
        });
    }
    let copies = copies::Copies::of(&secrets);
    if !copies.is_empty() {
        plan.resources
            .iter_mut()
            .for_each(|resource| for_each_attribute(resource, |_, value| copies.mask(value)));
        copies.mask_keys(plan);
    }
    for resource in &mut plan.resources {
        for path in &mut resource.replace_paths {
            cut_at_mask(path, &resource.before);
            cut_at_mask(path, &resource.after);
        }
    }
}

/// Visits each top-level attribute of each side, and the import id.
fn for_each_attribute(resource: &mut Resource, mut visit: impl FnMut(&str, &mut Value)) {
    let sides =
        [&mut resource.before, &mut resource.after].into_iter().chain(&mut resource.drifted_from);
    for side in sides.chain(&mut resource.importing) {
        match side {
            Value::Object(object) => object.iter_mut().for_each(|(name, value)| visit(name, value)),
            other => visit("id", other),
        }
    }
}

fn is_secret_member(name: &str, value: &Value, inside_secret: bool) -> bool {
    let can_hold_text =
        matches!(value, Value::String(_) | Value::List(_) | Value::Object(_)) && !value.is_blank();
    can_hold_text
        && if inside_secret { !names::describes_a_secret(name) } else { is_secret_name(name) }
}

fn mask_by_name(value: &mut Value, is_secret: bool, secrets: &mut Secrets) {
    match value {
        // The 0.11 form prints flags as strings, and an ARN only points at a secret.
        Value::String(text)
            if matches!(text.as_str(), "true" | "false") || text.starts_with("arn:") => {}
        Value::String(_) if is_secret => secrets.conceal(value),
        Value::String(text) if names::embeds_a_secret(text) => value.mask(),
        Value::List(items) => {
            items.iter_mut().for_each(|item| mask_by_name(item, is_secret, secrets))
        }
        Value::Object(object) => {
            let label = object.member("name").or(object.member("key")).and_then(Value::as_str);
            let is_labelled_secret = label.is_some_and(is_secret_name);
            for (name, member) in object.iter_mut() {
                let is_secret = (is_labelled_secret && name == "value")
                    || is_secret_member(name, member, is_secret);
                mask_by_name(member, is_secret, secrets);
            }
        }
        _ => {}
    }
}

/// A path into a masked map would give away one of its keys.
fn cut_at_mask(path: &mut Path, side: &Value) {
    let is_masked = |length: &usize| {
        matches!(Path(path.0[..*length].to_vec()).find_in(side), Value::Sensitive(_))
    };
    if let Some(length) = (1..path.0.len()).find(is_masked) {
        path.0.truncate(length);
    }
}
