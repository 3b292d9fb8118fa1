//! Walks the configuration, making a node for each declaration and an edge for each reference.

use rustc_hash::FxHashMap;

use super::Declared;
use super::dialect::Dialect;
use crate::graph::index::{BlockId, Index, ScopeId};
use crate::graph::order::step_graph::{Inputs, Node, StepGraph};
use crate::plan::{Config, Expression, Module, Reference, ResourceBlock};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Declaration<'a> {
    Open,
    Close,
    Variable(&'a str),
    Local(&'a str),
    Output(&'a str),
    Block(&'a str),
}

/// A module as declared, without keys.
struct Unit<'a> {
    module: &'a Module,
    prefix: String,
    children: FxHashMap<&'a str, usize>,
    open: Option<Node>,
    close: Option<Node>,
    named: FxHashMap<Declaration<'a>, Node>,
}

impl<'a> Unit<'a> {
    fn new(module: &'a Module, prefix: String) -> Self {
        let (children, named) = Default::default();
        Self { module, prefix, children, open: None, close: None, named }
    }
}

struct Builder<'d, 'a> {
    graph: &'d mut StepGraph,
    index: &'d Index<'a>,
    dialect: Dialect,
    units: Vec<Unit<'a>>,
    declared: Declared,
    /// Room to spell a block's address in.
    address: String,
}

impl Declared {
    pub fn new<'a>(graph: &mut StepGraph, index: &Index<'a>, config: &'a Config) -> Self {
        let dialect = Dialect::of(index.plan.tool);
        let declared = Self {
            prunes: dialect.prunes,
            blocks: vec![None; index.blocks.len()],
            after_blocks: vec![None; index.blocks.len()],
            ..Self::default()
        };
        let units = vec![Unit::new(&config.root, String::new())];
        let mut builder =
            Builder { graph, index, dialect, units, declared, address: String::new() };
        builder.list_units();
        builder.add_providers(config);
        (0..builder.units.len()).for_each(|unit| builder.add_unit(unit));
        builder.declared
    }
}

impl<'a> Builder<'_, 'a> {
    fn list_units(&mut self) {
        let mut unit = 0;
        while let Some(module) = self.units.get(unit).map(|unit| unit.module) {
            for (name, call) in &module.calls {
                let (child, prefix) =
                    (self.units.len(), format!("{}module.{name}.", self.units[unit].prefix));
                self.units[unit].children.insert(name, child);
                self.units.push(Unit::new(&call.module, prefix));
            }
            unit += 1;
        }
    }

    /// A declaration's node, which comes after its module opens and before it closes.
    fn node(&mut self, unit: usize, declaration: Declaration<'a>) -> Node {
        let (here, mut is_new) = (&mut self.units[unit], false);
        let make = || {
            is_new = true;
            self.graph.helper()
        };
        let node = *match declaration {
            Declaration::Open => here.open.get_or_insert_with(make),
            Declaration::Close => here.close.get_or_insert_with(make),
            _ => here.named.entry(declaration).or_insert_with(make),
        };
        if !is_new {
            return node;
        }
        match declaration {
            Declaration::Close => self.declared.anchors.push(node),
            Declaration::Output(_) if unit == 0 => self.declared.anchors.push(node),
            Declaration::Local(name) if !self.units[unit].module.locals.contains_key(name) => {
                self.declared.hidden_locals.push(node);
            }
            _ => {}
        }
        if declaration != Declaration::Close {
            self.enclose(unit, node, declaration != Declaration::Open);
        }
        node
    }

    fn enclose(&mut self, unit: usize, node: Node, follows_open: bool) {
        if unit == 0 {
            return;
        }
        let close = self.node(unit, Declaration::Close);
        self.declared.memberships.push((node, close));
        if follows_open {
            let open = self.node(unit, Declaration::Open);
            self.graph.order(open, node);
        }
    }

    fn add_providers(&mut self, config: &'a Config) {
        for (key, provider) in &config.providers {
            let unit = provider
                .module
                .iter()
                .try_fold(0, |unit, name| self.units[unit].children.get(name.as_str()).copied());
            let mut references =
                provider.arguments.iter().flat_map(|a| &a.expression.references).peekable();
            if let (Some(unit), Some(_)) = (unit, references.peek()) {
                let node = self.graph.helper();
                self.follow(unit, references, node, None);
                self.declared.providers.insert(key.to_string(), node);
                self.declared.anchors.push(node);
            }
        }
    }

    fn add_unit(&mut self, unit: usize) {
        let module = self.units[unit].module;
        let references =
            |expression: &'a Option<Expression>| expression.iter().flat_map(|e| &e.references);
        for (name, local) in &module.locals {
            let node = self.node(unit, Declaration::Local(name));
            self.follow(unit, &local.references, node, None);
        }
        for (name, output) in &module.outputs {
            let node = self.node(unit, Declaration::Output(name));
            self.follow(
                unit,
                output.expression.references.iter().chain(&output.depends_on),
                node,
                None,
            );
        }
        for (name, call) in &module.calls {
            let Some(&child) = self.units[unit].children.get(name.as_str()) else { continue };
            let (open, close) =
                (self.node(child, Declaration::Open), self.node(child, Declaration::Close));
            self.follow(unit, references(&call.repetition), open, None);
            if !call.depends_on.is_empty() {
                let wait = self.graph.helper();
                self.follow(unit, &call.depends_on, wait, None);
                self.graph.order(wait, open);
                self.declared.waits.insert(wait);
            }
            if unit != 0 {
                let (outer_open, outer_close) =
                    (self.node(unit, Declaration::Open), self.node(unit, Declaration::Close));
                self.graph.order(outer_open, open);
                self.declared.memberships.push((close, outer_close));
            }
            for (variable, argument) in &call.arguments {
                let node = self.node(child, Declaration::Variable(variable));
                self.follow(unit, &argument.references, node, None);
            }
        }
        module.resources.iter().for_each(|(name, block)| self.add_block(unit, name, block));
    }

    fn add_block(&mut self, unit: usize, name: &'a str, config: &'a ResourceBlock) {
        let own = self.node(unit, Declaration::Block(name));
        let repetition = config.repetition.iter().flat_map(|expression| &expression.references);
        let all = (config.arguments.iter().flat_map(|argument| &argument.expression.references))
            .chain(repetition.clone())
            .chain(&config.depends_on)
            .chain(&config.other_references)
            .chain(&config.lifecycle.replace_triggered_by)
            .filter(|reference| !matches!(reference, Reference::Resource { block, .. } if block == name));
        if self.dialect.blocks_pass_order {
            self.follow(unit, all.clone(), own, None);
        } else {
            self.follow(unit, repetition, own, None);
        }
        let provider = self.declared.provider(Some(config), "");
        provider.into_iter().for_each(|provider| self.graph.order(provider, own));
        let index = self.index;
        let Some(block) = self.block_id(unit, name) else { return };
        let inputs = self.graph.helper();
        self.declared.blocks[block] = Some((own, inputs));
        self.declared.set_owner(own, block);
        for (scope, run) in &index.blocks[block].runs {
            let writes: Inputs =
                run.clone().filter_map(|id| self.graph.of_resource[id].write).collect();
            if writes.is_empty() {
                continue;
            }
            let is_keyed = index.ancestry(*scope).any(|scope| index.scopes[scope].key.is_some());
            let is_tied = self.dialect.ties_keyed_modules || !is_keyed;
            let start = self.graph.helper();
            self.graph.order(inputs, start);
            self.enclose(unit, start, true);
            [is_tied.then_some(own), provider]
                .into_iter()
                .flatten()
                .for_each(|node| self.graph.order(node, start));
            if !is_tied || !self.dialect.blocks_pass_order {
                self.follow(unit, all.clone(), start, Some(*scope));
            }
            for write in writes {
                self.graph.order(start, write);
                self.enclose(unit, write, false);
            }
        }
    }

    fn block_id(&mut self, unit: usize, name: &str) -> Option<BlockId> {
        self.address.clone_from(&self.units[unit].prefix);
        self.address.push_str(name);
        self.index.block_named(&self.address)
    }

    /// Makes `node` wait for what the references mean. With a `scope`, instances in other
    /// instances of the same module are left out.
    fn follow(
        &mut self,
        unit: usize,
        references: impl IntoIterator<Item = &'a Reference>,
        node: Node,
        scope: Option<ScopeId>,
    ) {
        let mut earlier = Inputs::new();
        for reference in references {
            match reference {
                Reference::Repetition => {}
                Reference::Variable(name) => {
                    earlier.push(self.node(unit, Declaration::Variable(name)))
                }
                Reference::Local(name) => earlier.push(self.node(unit, Declaration::Local(name))),
                Reference::Module { call, output, .. } => {
                    let Some(&child) = self.units[unit].children.get(call.as_str()) else {
                        continue;
                    };
                    let outputs = &self.units[child].module.outputs;
                    if let Some(name) = output.as_deref().filter(|name| outputs.contains_key(*name))
                    {
                        earlier.push(self.node(child, Declaration::Output(name)));
                    } else {
                        earlier.extend(
                            outputs.keys().map(|name| self.node(child, Declaration::Output(name))),
                        );
                        earlier.push(self.node(child, Declaration::Close));
                    }
                }
                Reference::Resource { block: name, key, .. } => {
                    let block = self.block_id(unit, name);
                    let mut writes = |scope, key| {
                        self.declared.after_writes(self.graph, self.index, block?, scope, key)
                    };
                    // A literal key means that instance alone, but only if it has a step.
                    let key = key.as_ref().filter(|key| writes(None, Some(key)).is_some());
                    earlier.extend(writes(scope, key));
                    if key.is_none() {
                        earlier.push(self.node(unit, Declaration::Block(name)));
                    }
                }
            }
        }
        earlier.into_iter().for_each(|earlier| self.graph.order(earlier, node));
    }
}
