//! Gives a plan that has no source of its own the source from a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Sources, declare};
use crate::plan::{Argument, Config, Expression, Module, Plan, Reference, ResourceBlock, Text};
use crate::report::{Caveat, CaveatCode, InputForm};

/// Uses the source in place of the plan's own configuration if the two agree. If not, the source
/// may be from another commit, so only its locations are taken, and the caveat says so.
pub(crate) fn attach(plan: &mut Plan, sources: &Sources) -> Option<Caveat> {
    if plan.input == InputForm::Saved {
        return None;
    }
    let (source, unreadable) = declare(sources, &BTreeMap::new(), &mut plan.secrets);
    let caveat = unreadable.or_else(|| {
        let message = format!(
            "The source differs from the plan at {}, so it may not be what was planned.",
            first_difference(plan, &source)?
        );
        Some(Caveat::new(CaveatCode::Source, message))
    });
    match (&mut plan.config, &caveat) {
        (Some(config), Some(_)) => copy_locations(&mut config.root, &source.root),
        (None, Some(_)) => {}
        (config, None) => *config = Some(source),
    }
    caveat
}

/// The first block at which the source is visibly not what was planned.
fn first_difference(plan: &Plan, source: &Config) -> Option<String> {
    let Some(planned) = &plan.config else {
        let mut created = plan.resources.iter().filter(|resource| resource.is_created());
        return created.find(|it| source.block(&it.address).is_none()).map(|it| it.address.block());
    };
    module_difference(&planned.root, &source.root)
}

fn module_difference(planned: &Module, source: &Module) -> Option<String> {
    // Plan JSON leaves ephemeral resources out.
    let blocks = planned.resources.keys().chain(source.resources.keys());
    let differing = blocks.filter(|name| !name.starts_with("ephemeral.")).find(|name| {
        let pair = planned.resources.get(*name).zip(source.resources.get(*name));
        !pair.is_some_and(|(planned, source)| blocks_agree(planned, source))
    });
    differing.map(Text::to_string).or_else(|| {
        let calls: BTreeSet<_> = planned.calls.keys().chain(source.calls.keys()).collect();
        calls.into_iter().find_map(|name| {
            match planned.calls.get(name).zip(source.calls.get(name)) {
                Some((planned, source))
                    if arguments_agree(&planned.arguments, &source.arguments) =>
                {
                    let inner = module_difference(&planned.module, &source.module)?;
                    Some(format!("module.{name}.{inner}"))
                }
                _ => Some(format!("module.{name}")),
            }
        })
    })
}

fn arguments_agree(
    planned: &BTreeMap<Text, Expression>,
    source: &BTreeMap<Text, Expression>,
) -> bool {
    planned.keys().eq(source.keys()) && planned.values().zip(source.values()).all(expressions_agree)
}

/// Nested blocks are spelt in too many ways to compare, so only top-level arguments count.
fn blocks_agree(planned: &ResourceBlock, source: &ResourceBlock) -> bool {
    let is_in = |block: &ResourceBlock, argument: &Argument| {
        block.arguments.iter().any(|other| other.is_within(&argument.path))
    };
    let is_scalar = |argument: &&Argument| {
        let constant = argument.expression.constant.as_ref();
        !argument.path.contains('.') && constant.is_some_and(|value| value.fingerprint().is_some())
    };
    let mut top_level = planned.arguments.iter().filter(|argument| !argument.path.contains('.'));
    source.arguments.iter().filter(is_scalar).all(|argument| is_in(planned, argument))
        && top_level.all(|argument| {
            match source.arguments.iter().find(|it| it.path == argument.path) {
                Some(written) => expressions_agree((&argument.expression, &written.expression)),
                None => is_in(source, argument),
            }
        })
}

fn expressions_agree((planned, source): (&Expression, &Expression)) -> bool {
    let scalar = |expression: &Expression| expression.constant.as_ref()?.fingerprint();
    let is_written = |reference: &Reference| match reference {
        Reference::Variable(_) | Reference::Local(_) => source.references.contains(reference),
        Reference::Resource { block, .. } => source.references.iter().any(
            |written| matches!(written, Reference::Resource { block: other, .. } if other == block),
        ),
        Reference::Module { .. } | Reference::Repetition => true,
    };
    // For JSON syntax, a plan gives a template's text as a constant beside its references.
    match (scalar(planned).filter(|_| planned.references.is_empty()), scalar(source)) {
        (Some(planned), Some(source)) => planned == source,
        (Some(_), None) => source.references.is_empty(),
        (None, _) => planned.references.iter().all(is_written),
    }
}

fn copy_locations(planned: &mut Module, source: &Module) {
    for (name, block) in &mut planned.resources {
        if let Some(written) = source.resources.get(name) {
            Arc::make_mut(block).location.clone_from(&written.location);
        }
    }
    for (name, call) in &mut planned.calls {
        if let Some(written) = source.calls.get(name) {
            call.location.clone_from(&written.location);
            copy_locations(&mut call.module, &written.module);
        }
    }
}
