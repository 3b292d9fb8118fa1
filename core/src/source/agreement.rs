//! Finds where source from a folder is visibly not what a plan was made from.

use std::collections::{BTreeMap, BTreeSet};

use crate::plan::{
    Action, Argument, Config, Expression, Module, ModuleCall, Plan, Reason, Reference, Resource,
    ResourceBlock, Text, Value, first_name,
};
use crate::terms::CaveatCode;

/// The first block at which the two differ.
pub fn first_difference(plan: &Plan, source: &Config) -> Option<String> {
    let declared = plan.config.as_ref().and_then(|it| module_difference(&it.root, &source.root));
    declared.or_else(|| {
        let mut current =
            plan.resources.iter().filter(|it| it.is_managed() && it.deposed.is_none());
        let unexplained = current.find(|it| !explains(source.block(&it.address), it, plan))?;
        Some(unexplained.address.block())
    })
}

/// Whether a block, or the lack of one, could have led to what the plan does to an object. This
/// alone tests `lifecycle`, which no form but the saved plan holds.
fn explains(block: Option<&ResourceBlock>, resource: &Resource, plan: &Plan) -> bool {
    let Some(block) = block else {
        return !resource.is_created() && resource.action != Action::Update;
    };
    let lifecycle = &block.lifecycle;
    let is_replaced = resource.action == Action::Replace;
    let has_failed = || plan.caveats.iter().any(|caveat| caveat.code == CaveatCode::Errored);
    let is_configured = resource.is_created() || resource.action == Action::Update;
    let contradictions = [
        resource.reason == Some(Reason::NoResourceConfig) && plan.destroy_mode != Some(true),
        resource.reason == Some(Reason::Triggered) && lifecycle.replace_triggered_by.is_empty(),
        is_configured && resource.address.key.is_some() && block.repetition.is_none(),
        is_replaced
            && lifecycle.create_before_destroy
            && resource.create_before_destroy == Some(false),
        lifecycle.prevent_destroy && resource.is_destroyed() && !has_failed(),
        lifecycle.ignore_changes.iter().any(|ignored| changes_despite(ignored, block, resource)),
        plan.config.is_none() && is_configured && has_other_literal(block, resource),
    ];
    !contradictions.contains(&true)
}

/// Whether the plan acts on a change that `ignore_changes` would have hidden from it.
fn changes_despite(ignored: &str, block: &ResourceBlock, resource: &Resource) -> bool {
    if ignored == "all" {
        let mut written = block.arguments.iter().map(|argument| first_name(&argument.path));
        return written.any(|name| name != "all" && changes_despite(name, block, resource));
    }
    // What is not written is the provider's to change, whatever is ignored.
    let is_written = block.arguments.iter().any(|it| first_name(&it.path) == first_name(ignored));
    let [old, new] = [&resource.before, &resource.after].map(|side| side.select(ignored));
    match resource.action {
        Action::Replace => resource.replace_paths.iter().any(|path| {
            let rest = path.dotted().strip_prefix(ignored).map(|rest| rest.chars().next());
            matches!(rest, Some(None | Some('.')))
        }),
        // The index of an ignored element is not kept, so several elements tell nothing.
        Action::Update if ignored.contains('.') && old.len().max(new.len()) > 1 => false,
        Action::Update => {
            let is_shown = !old.iter().chain(&new).any(|it| **it == Value::Hidden);
            let differs = (is_shown && old.len() != new.len())
                || old
                    .iter()
                    .zip(&new)
                    .any(|(old, new)| old.same_as(new) == Some(false) || **new == Value::Unknown);
            differs && (is_written || new.iter().all(|value| value.is_blank()))
        }
        _ => false,
    }
}

/// Whether a literal is not the planned value. Providers rewrite documents, hash scripts and
/// change case, so only single words and numbers count.
fn has_other_literal(block: &ResourceBlock, resource: &Resource) -> bool {
    let is_word = |text: &str| text.len() < 40 && !text.contains([' ', '\n', '{', '[']);
    let differ =
        |written: &str, planned: &str| match (written.parse::<f64>(), planned.parse::<f64>()) {
            (Ok(written), Ok(planned)) => written != planned,
            _ => !written.trim_matches('.').eq_ignore_ascii_case(planned.trim_matches('.')),
        };
    let ignored = &block.lifecycle.ignore_changes;
    block.arguments.iter().any(|argument| {
        let written = argument.expression.constant.as_ref().and_then(Value::spelling);
        let pair = written.zip(resource.after.get(&argument.path).spelling());
        !ignored.iter().any(|path| path == "all" || *path == argument.path)
            && pair.is_some_and(|(written, planned)| {
                written.is(is_word) && planned.is(is_word) && written.relates_to(planned, differ)
            })
    })
}

fn module_difference(planned: &Module, source: &Module) -> Option<String> {
    // Plan JSON leaves ephemeral resources out.
    let mut blocks = pairs(&planned.resources, &source.resources)
        .filter(|(name, _)| !name.starts_with("ephemeral."));
    let block = blocks.find(|(_, pair)| !pair.is_some_and(|(a, b)| blocks_agree(a, b)));
    let output = || {
        let mut outputs = pairs(&planned.outputs, &source.outputs);
        let (name, _) = outputs.find(|(_, pair)| {
            !pair.is_some_and(|(a, b)| expressions_agree(&a.expression, &b.expression))
        })?;
        Some(format!("output.{name}"))
    };
    let call = || {
        pairs(&planned.calls, &source.calls).find_map(|(name, pair)| match pair {
            Some((planned, source)) if calls_agree(planned, source) => Some(format!(
                "module.{name}.{}",
                module_difference(&planned.module, &source.module)?
            )),
            _ => Some(format!("module.{name}")),
        })
    };
    block.map(|(name, _)| name.to_string()).or_else(call).or_else(output)
}

/// Every name of either map, with both values if both have it.
fn pairs<'a, T>(
    planned: &'a BTreeMap<Text, T>,
    source: &'a BTreeMap<Text, T>,
) -> impl Iterator<Item = (&'a Text, Option<(&'a T, &'a T)>)> {
    let names: BTreeSet<_> = planned.keys().chain(source.keys()).collect();
    names.into_iter().map(|name| (name, planned.get(name).zip(source.get(name))))
}

fn calls_agree(planned: &ModuleCall, source: &ModuleCall) -> bool {
    pairs(&planned.arguments, &source.arguments)
        .all(|(_, pair)| pair.is_some_and(|(a, b)| expressions_agree(a, b)))
        && repetitions_agree(&planned.repetition, &source.repetition)
        && dependencies_agree(&planned.depends_on, &source.depends_on)
}

fn blocks_agree(planned: &ResourceBlock, source: &ResourceBlock) -> bool {
    let is_in = |block: &ResourceBlock, argument: &Argument| {
        block.arguments.iter().any(|other| other.is_within(&argument.path))
    };
    let is_top_level = |argument: &&Argument| !argument.path.contains('.');
    let is_scalar = |argument: &&Argument| scalar(&argument.expression).is_some();
    let is_written = |argument: &Argument| {
        let mut namesakes =
            source.arguments.iter().filter(|it| it.path == argument.path).peekable();
        match namesakes.peek() {
            Some(_) => namesakes.any(|it| expressions_agree(&argument.expression, &it.expression)),
            // A nested block may be written as an object, and an argument as blocks.
            None => {
                let parts = source.arguments.iter();
                let mut parts = parts
                    .filter(|it| first_name(&it.path) == first_name(&argument.path))
                    .peekable();
                parts.peek().is_some() && parts.all(|part| holds_part(argument, part))
            }
        }
    };
    source.arguments.iter().filter(is_top_level).filter(is_scalar).all(|it| is_in(planned, it))
        && planned.arguments.iter().all(is_written)
        && repetitions_agree(&planned.repetition, &source.repetition)
        && dependencies_agree(&planned.depends_on, &source.depends_on)
        && (planned.may_provision_on_destroy || !source.may_provision_on_destroy)
}

/// Whether a planned literal has the value that a block nested under its name is given.
fn holds_part(whole: &Argument, part: &Argument) -> bool {
    let inner = part.path.strip_prefix(whole.path.as_str()).and_then(|it| it.strip_prefix('.'));
    let (Some(inner), Some(whole), Some(part)) =
        (inner, &whole.expression.constant, scalar(&part.expression))
    else {
        return true;
    };
    whole.select(inner).iter().any(|value| value.same_as(part) != Some(false))
}

/// Plan JSON leaves out OpenTofu's `enabled`, and an expression with neither a value nor references.
fn repetitions_agree(planned: &Option<Expression>, source: &Option<Expression>) -> bool {
    planned.iter().all(|planned| source.as_ref().is_some_and(|it| expressions_agree(planned, it)))
}

fn dependencies_agree(planned: &[Reference], source: &[Reference]) -> bool {
    let targets =
        |references: &[Reference]| BTreeSet::from_iter(references.iter().filter_map(target));
    targets(planned) == targets(source)
}

fn expressions_agree(planned: &Expression, source: &Expression) -> bool {
    // For JSON syntax, a plan gives a template's text as a constant beside its references.
    let constant = planned.constant.as_ref().filter(|_| planned.references.is_empty());
    match (constant, &source.constant) {
        (Some(planned), Some(source)) => planned.same_as(source) != Some(false),
        (Some(_), None) => source.references.is_empty(),
        (None, _) => {
            let written: BTreeSet<_> = source.references.iter().filter_map(target).collect();
            planned.references.iter().filter_map(target).all(|it| written.contains(&it))
        }
    }
}

fn scalar(expression: &Expression) -> Option<&Value> {
    expression.constant.as_ref().filter(|value| value.spelling().is_some())
}

/// What a reference leads to, as far as both sides spell it alike.
fn target(reference: &Reference) -> Option<(&'static str, Text)> {
    match reference {
        Reference::Variable(name) => Some(("var", name.clone())),
        Reference::Local(name) => Some(("local", name.clone())),
        Reference::Resource { block, .. } => Some(("resource", block.clone())),
        Reference::Module { call, .. } => Some(("module", call.clone())),
        Reference::Repetition => None,
    }
}
