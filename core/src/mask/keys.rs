//! Numbers the instance keys that hold a secret, as an address has no room for a mark.

use std::sync::Arc;

use compact_str::format_compact;

use crate::plan::{Address, Config, Key, Module, Plan, Reference, Scalar, Text};
use crate::sorting::Sorting;

/// Renames those keys in addresses and in references alike, so that all still lead where they did.
pub fn mask_keys(plan: &mut Plan, is_secret: impl Fn(&str) -> bool) {
    let mut masked: Vec<Text> = Vec::new();
    for key in addresses(plan).flat_map(keys).flatten() {
        if let Key::Name(name) = key
            && is_secret(name)
        {
            masked.push(name.clone());
        }
    }
    if masked.is_empty() {
        return;
    }
    masked.order();
    masked.dedup();
    let mut rename = |key: &mut Option<Key>| {
        if let Some(Key::Name(name)) = key
            && let Ok(position) = masked.binary_search(name)
        {
            *name = format_compact!("(sensitive {})", position + 1);
        }
    };
    let mut true_addresses = std::mem::take(&mut plan.true_addresses);
    for address in addresses(plan) {
        let original = address.clone();
        keys(address).for_each(&mut rename);
        if *address != original {
            let spelling = Scalar::joined([original.to_string().as_str().into()], "");
            true_addresses.insert(address.clone(), spelling);
        }
    }
    plan.true_addresses = true_addresses;
    if let Some(Config { root, providers, .. }) = &mut plan.config {
        let mut visit = |reference: &mut Reference| {
            if let Reference::Resource { key, .. } | Reference::Module { key, .. } = reference {
                rename(key);
            }
        };
        let arguments = providers.values_mut().flat_map(|provider| &mut provider.arguments);
        arguments.flat_map(|argument| &mut argument.expression.references).for_each(&mut visit);
        for_each_reference(root, &mut visit);
    }
}

fn addresses(plan: &mut Plan) -> impl Iterator<Item = &mut Address> {
    let resources = plan.resources.iter_mut().chain(&mut plan.deleted_outside);
    let own =
        resources.flat_map(|it| std::iter::once(&mut it.address).chain(&mut it.previous_address));
    let triggers = plan.invocations.iter_mut().flat_map(|it| &mut it.trigger);
    let errors = plan.apply_log.iter_mut().flat_map(|log| &mut log.other_errors);
    own.chain(triggers)
        .chain(errors.flat_map(|error| &mut error.address))
        .chain(&mut plan.stopped_at)
        .chain(plan.relevant_attributes.iter_mut().map(|(address, _)| address))
}

fn keys(Address { module, key, .. }: &mut Address) -> impl Iterator<Item = &mut Option<Key>> {
    module.iter_mut().map(|step| &mut step.key).chain([key])
}

fn for_each_reference(module: &mut Module, visit: &mut dyn FnMut(&mut Reference)) {
    let (mut expressions, mut lists) = (Vec::from_iter(module.locals.values_mut()), Vec::new());
    for block in module.resources.values_mut().map(Arc::make_mut) {
        expressions.extend(block.arguments.iter_mut().map(|argument| &mut argument.expression));
        expressions.extend(&mut block.repetition);
        let triggers = &mut block.lifecycle.replace_triggered_by;
        lists.extend([&mut block.depends_on, &mut block.other_references, triggers]);
    }
    for output in module.outputs.values_mut() {
        expressions.push(&mut output.expression);
        lists.push(&mut output.depends_on);
    }
    for call in module.calls.values_mut() {
        expressions.extend(call.arguments.values_mut().chain(&mut call.repetition));
        lists.push(&mut call.depends_on);
        for_each_reference(Arc::make_mut(&mut call.module), visit);
    }
    lists.extend(expressions.into_iter().map(|expression| &mut expression.references));
    lists.into_iter().flatten().for_each(visit);
}
