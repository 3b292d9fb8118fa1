//! Decides which values readers may not see. It only marks them: they stay whole for the rules.
//!
//! Readers conceal what the input marks. Old plans have no marks and new ones miss some, so this
//! stage also conceals by attribute name, and then every copy of what has been concealed.

mod by_name;
mod copies;
mod embedded;
mod harmless;
mod keys;
mod quote;
mod saved;

pub(crate) use copies::Copies;
pub(crate) use embedded::embeds_a_secret;
pub(crate) use harmless::is_harmless;
pub(crate) use quote::Quoter;

use crate::plan::{Plan, Resource, Secrets, Value, is_secret_name};
use crate::terms::InputForm;

/// Conceals everything in the plan that may be sensitive. `shows_values` spares what merely
/// lacks proof of being harmless. Returns the sensitive texts.
pub fn mask(plan: &mut Plan, shows_values: bool) -> Secrets {
    let mut secrets = std::mem::take(&mut plan.secrets);
    let mut by_name = by_name::ByName::new(&mut secrets);
    for resource in plan.resources.iter_mut().chain(&mut plan.deleted_outside) {
        let holds_secret = by_name::is_secret_holder(resource.type_name());
        sides(resource).for_each(|side| by_name.mask_side(side, holds_secret));
    }
    other_values(plan).for_each(|value| by_name.mask_side(value, false));
    // An output often passes on a secret's id under the secret's name, so it masks no copies.
    for output in plan.outputs.iter_mut().filter(|output| is_secret_name(&output.name)) {
        output.before.conceal();
        output.after.conceal();
    }
    let mut copies = Copies::of(&secrets);
    if !copies.is_empty() {
        other_values(plan).for_each(|value| copies.mask(value));
        for resource in plan.resources.iter_mut().chain(&mut plan.deleted_outside) {
            for_each_attribute(resource, |_, value| copies.mask(value));
        }
        keys::mask_keys(plan, |key| copies.is_in_instance_key(key));
    }
    if plan.input == InputForm::Saved && !shows_values {
        saved::conceal_unproven(plan);
    }
    secrets
}

/// A resource's values at each time, and the id that it is imported by.
fn sides(resource: &mut Resource) -> impl Iterator<Item = &mut Value> {
    let Resource { before, after, drifted_from, importing, .. } = resource;
    [before, after].into_iter().chain(drifted_from).chain(importing)
}

/// The values of outputs, the messages of checks and the arguments of actions.
fn other_values(plan: &mut Plan) -> impl Iterator<Item = &mut Value> {
    let outputs = plan.outputs.iter_mut().flat_map(|it| [&mut it.before, &mut it.after]);
    let messages = plan.checks.iter_mut().flat_map(|check| &mut check.messages);
    outputs.chain(messages).chain(plan.invocations.iter_mut().map(|it| &mut it.config))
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
