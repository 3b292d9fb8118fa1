//! Reaches into a module from its caller, through its variables and its outputs.

use hcl_edit::expr::Expression;

use super::context::{Context, Site};
use super::proposal::Refusal;
use super::working_copy::WorkingCopy;
use crate::plan::{Address, Module, Reference, Text, block_name};
use crate::source::expression::dotted;

/// An argument of a module call in the user's own files.
pub struct Input {
    pub call: Site,
    pub name: Text,
    /// How many other blocks, locals and calls on the way take it too.
    pub other_readers: usize,
}

/// The variable whose value an expression is, whenever it is not null or empty.
pub fn passed_variable(expression: &Expression) -> Option<Text> {
    let is_nothing = |other: &Expression| {
        crate::source::expression::constant(other).is_some_and(|value| value.is_blank())
    };
    match expression {
        Expression::Traversal(traversal) if traversal.operators.len() == 1 => {
            dotted(expression)?.strip_prefix("var.").map(Text::from)
        }
        Expression::Parenthesis(group) => passed_variable(group.inner()),
        Expression::Conditional(choice) if is_nothing(&choice.false_expr) => {
            passed_variable(&choice.true_expr)
        }
        Expression::Conditional(choice) if is_nothing(&choice.true_expr) => {
            passed_variable(&choice.false_expr)
        }
        _ => None,
    }
}

/// The input that an expression in a resource's module takes its value from. Calls inside
/// downloaded modules are followed further out, as long as they pass a variable on.
pub fn input_behind(
    copy: &WorkingCopy<'_>,
    address: &Address,
    expression: &Expression,
) -> Option<Input> {
    let mut name = passed_variable(expression)?;
    let (calls, mut other_readers) = (copy.context.config.calls_to(address), 0);
    for depth in (0..address.module.len()).rev() {
        other_readers += readers(&calls.get(depth)?.module, &name).saturating_sub(1);
        let call = copy.context.call_site(address, depth)?;
        if call.downloaded_by.is_none() {
            return Some(Input { call, name, other_readers });
        }
        name = passed_variable(&copy.view(&call).ok()?.body.get_attribute(&name)?.value)?;
    }
    None
}

fn readers(module: &Module, variable: &Text) -> usize {
    let blocks = module.resources.values().flat_map(|block| &block.arguments);
    let calls = module.calls.values().flat_map(|call| call.arguments.values());
    let expressions = blocks.map(|it| &it.expression).chain(calls).chain(module.locals.values());
    let variable = Reference::Variable(variable.clone());
    expressions.filter(|expression| expression.references.contains(&variable)).count()
}

impl Input {
    /// Gives it a value, unless an expression of the user's decides it now.
    pub fn set(&self, copy: &mut WorkingCopy<'_>, value: &str) -> Result<(), Refusal> {
        copy.set_literal(&self.call, &self.name, value)
    }
}

/// How the root module refers to an attribute of a resource, or with `None` to any of them. Each
/// module on the way must pass it out, through an output whose name fits.
pub fn reference_from_root(
    context: &Context<'_>,
    address: &Address,
    attribute: Option<&str>,
    fits: impl Fn(&str) -> bool,
) -> Option<String> {
    let block = block_name(address.mode, &address.type_name, &address.name);
    let mut text = format!("{}.{}", address.local(), attribute.unwrap_or("id"));
    let mut inner: Option<Reference> = None;
    for (call, step) in context.config.calls_to(address).into_iter().zip(&address.module).rev() {
        let is_wanted = |reference: &Reference| match (&inner, reference) {
            (Some(inner), _) => reference == inner,
            (None, Reference::Resource { block: other, key, attribute: read }) => {
                *other == block
                    && (attribute.is_none()
                        || (read.as_deref() == attribute && *key == address.key))
            }
            (None, _) => false,
        };
        let outputs = call.module.outputs.iter().filter(|(name, _)| fits(name));
        let passing =
            outputs.filter(|(_, output)| output.expression.references.iter().any(is_wanted));
        let (name, _) = passing.min_by_key(|(_, output)| output.expression.references.len())?;
        text = format!("{step}.{name}");
        inner = Some(Reference::Module {
            call: step.name.clone(),
            key: step.key.clone(),
            output: Some(name.clone()),
        });
    }
    Some(text)
}
