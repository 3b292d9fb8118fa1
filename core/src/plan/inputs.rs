//! Leads from an attribute inside a module out to the inputs of a call that a person can edit.

use rustc_hash::FxHashSet;

use super::{
    Address, Config, Expression, Formula, Key, Module, ModuleCall, Reference, Text, overlaps,
};
use crate::sorting::Sorting;
use crate::terms::Location;

/// The outermost call of a downloaded module around a resource. It is in the user's own files.
pub struct EditableCall<'a> {
    /// The call.
    pub call: &'a ModuleCall,
    /// The call itself, and then those inside the module that lead to the resource.
    pub path: Vec<&'a ModuleCall>,
}

/// An input of a call that an attribute is computed from.
pub struct Input<'a> {
    /// The module's variable.
    pub name: &'a Text,
    /// What the call sets it to; `None` if the module's default stands.
    pub argument: Option<&'a Expression>,
    /// Whether the attribute is the input's value as it is. Only source can show that.
    pub is_verbatim: bool,
}

impl Config {
    /// The call that downloads the module in which a resource is declared, if one does.
    pub fn editable_call<'a>(&'a self, address: &Address) -> Option<EditableCall<'a>> {
        let mut calls = self.calls_to(address);
        let depth = calls.iter().position(|call| call.downloaded)?;
        let path = calls.split_off(depth);
        Some(EditableCall { call: path[0], path })
    }

    /// The inputs of [`Config::editable_call`] that the attribute at a dotted path is computed
    /// from, through locals and inner calls. Verbatim ones come first, and then those that are set.
    pub fn inputs_of<'a>(&'a self, address: &Address, attribute: &str) -> Vec<Input<'a>> {
        let (Some(editable), Some(block)) = (self.editable_call(address), self.block(address))
        else {
            return Vec::new();
        };
        let written = block.arguments.iter().filter(|argument| overlaps(&argument.path, attribute));
        let mut expressions: Vec<_> =
            written.map(|argument| (&argument.expression, argument.path == attribute)).collect();
        let (mut inputs, mut repetition) = (Vec::new(), (&block.repetition, &address.key));
        let steps = &address.module[..self.calls_to(address).len()];
        for (call, step) in editable.path.iter().rev().zip(steps.iter().rev()) {
            // `each.value` comes from `for_each`, but `count.index` owes nothing to `count`.
            let each =
                repetition.0.as_ref().filter(|_| !matches!(repetition.1, Some(Key::Index(_))));
            let variables = variables_behind(&call.module, expressions, each);
            let input = |(name, is_verbatim): (&'a Text, bool)| Input {
                name,
                argument: call.arguments.get(name),
                is_verbatim,
            };
            inputs = variables.into_iter().map(input).collect();
            expressions =
                inputs.iter().filter_map(|it| Some((it.argument?, it.is_verbatim))).collect();
            repetition = (&call.repetition, &step.key);
        }
        inputs.order_by_key(|input| (!input.is_verbatim, input.argument.is_none(), input.name));
        inputs
    }

    /// The nearest place to a resource, or to one of its attributes, that a person can edit.
    pub fn editable_place<'a>(
        &'a self,
        address: &Address,
        attribute: Option<&str>,
    ) -> Option<&'a Location> {
        if let Some(editable) = self.editable_call(address) {
            let inputs = attribute.map(|it| self.inputs_of(address, it)).unwrap_or_default();
            let argument = inputs.iter().find_map(|input| input.argument?.location());
            return argument.or(editable.call.location.as_ref());
        }
        let block = self.block(address)?;
        let arguments = block.arguments.iter();
        let mut arguments = arguments.filter(|it| attribute.is_some_and(|path| it.is_within(path)));
        arguments.find_map(|argument| argument.expression.location()).or(block.location.as_ref())
    }
}

/// The module's variables that expressions read, each with whether it arrives unaltered.
fn variables_behind<'a>(
    module: &'a Module,
    mut pending: Vec<(&'a Expression, bool)>,
    repetition: Option<&'a Expression>,
) -> Vec<(&'a Text, bool)> {
    let (mut seen, mut variables) = (FxHashSet::default(), Vec::new());
    let mut next = 0;
    while let Some(&(expression, is_verbatim)) = pending.get(next) {
        next += 1;
        let is_bare =
            matches!(expression.formula(), Some(Formula::Variable(_) | Formula::Local(_)));
        let is_verbatim = is_verbatim && is_bare;
        for reference in expression.references.iter().filter(|it| seen.insert(*it)) {
            match reference {
                Reference::Variable(name) => variables.push((name, is_verbatim)),
                Reference::Local(name) => {
                    pending.extend(module.locals.get(name).map(|local| (local, is_verbatim)));
                }
                Reference::Repetition => pending.extend(repetition.map(|each| (each, false))),
                Reference::Resource { .. } | Reference::Module { .. } => {}
            }
        }
    }
    variables
}
