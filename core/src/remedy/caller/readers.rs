//! What else in a module an input reaches.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::{Expression, Module, Reference, Text};

/// An argument that is computed from an input.
pub struct Reader<'a> {
    /// The calls that lead from the module to its block.
    pub calls: Vec<&'a Text>,
    pub block: &'a Text,
    /// Its dotted path; `None` for the block's `count` or `for_each`.
    pub path: Option<&'a Text>,
}

/// Every argument of a resource or data source that reads a variable, in a module and below it.
pub fn readers<'a>(module: &'a Module, variable: &Text) -> Vec<Reader<'a>> {
    let mut found = Vec::new();
    let mut pending = vec![(module, Vec::new(), vec![variable.clone()])];
    while let Some((module, calls, variables)) = pending.pop() {
        let fed = names_fed_by(module, variables);
        let reads = |it: &Expression| it.references.iter().any(|name| fed.contains(name));
        for (block, declared) in &module.resources {
            let arguments = declared.arguments.iter().map(|it| (Some(&it.path), &it.expression));
            let all = arguments.chain(declared.repetition.iter().map(|each| (None, each)));
            let reading = all.filter(|(_, expression)| reads(expression));
            found.extend(reading.map(|(path, _)| Reader { calls: calls.clone(), block, path }));
        }
        for (name, call) in &module.calls {
            let passed = call.arguments.iter().filter(|(_, argument)| reads(argument));
            let passed = Vec::from_iter(passed.map(|(name, _)| name.clone()));
            if !passed.is_empty() {
                pending.push((&*call.module, [calls.as_slice(), &[name]].concat(), passed));
            }
        }
    }
    found
}

/// The variables, and the locals that are computed from them.
fn names_fed_by(module: &Module, variables: Vec<Text>) -> FxHashSet<Reference> {
    let mut locals_reading: FxHashMap<Reference, Vec<_>> = FxHashMap::default();
    for (name, local) in &module.locals {
        local
            .references
            .iter()
            .for_each(|it| locals_reading.entry(it.clone()).or_default().push(name));
    }
    let mut pending = Vec::from_iter(variables.into_iter().map(Reference::Variable));
    let mut fed = FxHashSet::default();
    while let Some(name) = pending.pop() {
        let locals = locals_reading.remove(&name).unwrap_or_default();
        pending.extend(locals.into_iter().cloned().map(Reference::Local));
        fed.insert(name);
    }
    fed
}
