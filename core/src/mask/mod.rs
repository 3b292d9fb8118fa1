//! Masks sensitive values, once, before any later stage sees the plan.
//!
//! Readers mask what the input marks. Old plans have no marks and new ones miss some, so this
//! stage also masks by attribute name, and then every copy of what has been masked.

mod by_name;
mod copies;
pub(crate) mod harmless;
mod names;

pub(crate) use names::embeds_a_secret;
pub use names::is_secret_name;

use crate::plan::{Path, Plan, Resource, Value};

/// Masks everything in the plan that may be sensitive.
pub fn mask(plan: &mut Plan) {
    let mut secrets = std::mem::take(&mut plan.secrets);
    let mut by_name = by_name::ByName::new(&mut secrets);
    for resource in &mut plan.resources {
        let holds_secret = names::is_secret_holder(resource.type_name());
        sides(resource).for_each(|side| by_name.mask_side(side, holds_secret));
    }
    let mut copies = copies::Copies::of(&secrets);
    if !copies.is_empty() {
        for resource in &mut plan.resources {
            for_each_attribute(resource, |_, value| copies.mask(value));
        }
        copies.mask_keys(plan);
    }
    for resource in &mut plan.resources {
        for path in &mut resource.replace_paths {
            cut_at_mask(path, &resource.before);
            cut_at_mask(path, &resource.after);
        }
    }
}

/// A resource's values at each time, and the id that it is imported by.
fn sides(resource: &mut Resource) -> impl Iterator<Item = &mut Value> {
    let Resource { before, after, drifted_from, importing, .. } = resource;
    [before, after].into_iter().chain(drifted_from).chain(importing)
}

/// Visits each top-level attribute of each side, and the import id.
fn for_each_attribute(resource: &mut Resource, mut visit: impl FnMut(&str, &mut Value)) {
    for side in sides(resource) {
        match side {
            Value::Object(object) => object.iter_mut().for_each(|(name, value)| visit(name, value)),
            other => visit("id", other),
        }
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
