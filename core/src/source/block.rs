//! Reads the arguments and settings of one block.

use std::sync::Arc;

use hcl_edit::expr::TraversalOperator;

use super::expression::{dotted, items, listed_references, unquoted};
use super::formula::normalise;
use super::syntax::{Attribute, Block, Body};
use crate::plan::{
    Argument, Directive, DirectiveKind, Expression, Fingerprint, Formula, Lifecycle, Output,
    Reference, ResourceBlock, Text, Variable, Written,
};
use crate::sorting::Sorting;
use crate::terms::Location;

const RESOURCE_SETTINGS: [&str; 7] =
    ["count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"];

/// A `resource`, `data` or `ephemeral` block that uses the given provider configuration.
pub fn resource(block: &Block, provider: Text) -> ResourceBlock {
    let body = &block.body;
    let mut resource = ResourceBlock {
        provider,
        arguments: arguments(body, &RESOURCE_SETTINGS),
        repetition: repetition(body),
        depends_on: listed_references(body.get("depends_on")),
        location: Some(block.location.clone()),
        ..ResourceBlock::default()
    };
    for nested in &block.body.blocks {
        let settings = &nested.body;
        let runs_on_destroy =
            settings.get("when").and_then(dotted).is_some_and(|when| when == "destroy");
        match nested.kind.as_str() {
            "lifecycle" => {
                resource.lifecycle = lifecycle(settings);
                resource.other_references.extend(nested_references(settings));
            }
            "provisioner" if runs_on_destroy => resource.may_provision_on_destroy = true,
            "provisioner" | "connection" => resource.other_references.extend(references(settings)),
            _ => {}
        }
    }
    resource
}

/// An `output` block.
pub fn output(body: &Body) -> Output {
    let mut depends_on = listed_references(body.get("depends_on"));
    depends_on.extend(nested_references(body));
    Output {
        expression: body.attribute("value").map(Attribute::expression).unwrap_or_default(),
        depends_on,
        is_sensitive: body.flag("sensitive"),
    }
}

/// A `variable` block.
pub fn variable(block: &Block) -> Variable {
    let body = &block.body;
    let constraint = |it: &Attribute| made_up(normalise(&unquoted(&it.value), &[]), &it.location);
    Variable {
        default: body.attribute("default").map(Attribute::expression),
        constraint: body.attribute("type").map(constraint),
        is_sensitive: body.flag("sensitive") || body.flag("ephemeral"),
        refuses_null: body.get("nullable").is_some() && !body.flag("nullable"),
        location: Some(block.location.clone()),
    }
}

/// A `moved`, `removed` or `import` block.
pub fn directive(block: &Block) -> Option<Directive> {
    let (kind, end) = match block.kind.as_str() {
        "moved" => (DirectiveKind::Moved, "to"),
        "removed" => (DirectiveKind::Removed, "from"),
        "import" => (DirectiveKind::Import, "to"),
        _ => return None,
    };
    let address = unquoted(block.body.get(end)?);
    let address = address.as_traversal()?;
    let mut target = Text::from(address.expr.as_variable()?.as_str());
    for operator in &address.operators {
        if let TraversalOperator::GetAttr(name) = operator.value() {
            target.extend([".", name.as_str()]);
        }
    }
    let arguments = arguments(&block.body, &[]).into_iter();
    let mut digests: Vec<_> = arguments.map(|it| (it.expression.digest(), it.path)).collect();
    digests.order();
    let (digest, location) = (Fingerprint::of(&digests), block.location.clone());
    Some(Directive { kind, target, digest, location })
}

/// The attributes of a body that has no nested blocks.
pub fn named_expressions(body: &Body) -> impl Iterator<Item = (Text, Expression)> {
    body.attributes.iter().map(|it| (it.name.clone(), it.expression()))
}

/// An expression that refers to nothing.
fn made_up(formula: Formula, location: &Location) -> Expression {
    let written = Some(Arc::new(Written::new(formula, location.clone())));
    Expression { written, ..Expression::default() }
}

/// A block's `count`, its `for_each`, or OpenTofu's `enabled`.
pub fn repetition(body: &Body) -> Option<Expression> {
    let enabled = || body.blocks_of("lifecycle").find_map(|block| block.body.attribute("enabled"));
    body.attribute("count")
        .or_else(|| body.attribute("for_each"))
        .or_else(enabled)
        .map(Attribute::expression)
}

/// A block's arguments, nested ones included, without the named settings.
pub fn arguments(body: &Body, settings: &[&str]) -> Vec<Argument> {
    let mut collector = Collector::default();
    collector.body(body, "", settings);
    collector.arguments.shrink_to_fit();
    collector.arguments
}

fn lifecycle(body: &Body) -> Lifecycle {
    let ignored = items(body.get("ignore_changes")).filter_map(|item| match item.as_str() {
        Some("*") => Some("all".into()),
        _ => dotted(item),
    });
    Lifecycle {
        create_before_destroy: body.flag("create_before_destroy"),
        prevent_destroy: body.flag("prevent_destroy"),
        ignore_changes: ignored.collect(),
        replace_triggered_by: listed_references(body.get("replace_triggered_by")),
    }
}

fn references(body: &Body) -> impl Iterator<Item = Reference> + use<> {
    arguments(body, &[]).into_iter().flat_map(|argument| argument.expression.references)
}

/// What the conditions in a `lifecycle` or `output` block refer to.
fn nested_references(body: &Body) -> impl Iterator<Item = Reference> {
    let conditions = body.blocks.iter().filter(|block| block.kind.ends_with("condition"));
    conditions.flat_map(|block| references(&block.body))
}

#[derive(Default)]
struct Collector {
    arguments: Vec<Argument>,
    /// The iterator of each enclosing dynamic block.
    iterators: Vec<Text>,
    /// What each of them runs over.
    collections: Vec<Arc<Formula>>,
}

impl Collector {
    fn add(&mut self, path: Text, expression: Expression) {
        self.arguments.push(Argument { path, expression });
    }

    /// A formula once for each block that the enclosing dynamic blocks make.
    fn repeat(&self, formula: Formula) -> Formula {
        self.collections.iter().rfold(formula, |inner, each| Formula::for_each(each.clone(), inner))
    }

    fn body(&mut self, body: &Body, parent: &str, settings: &[&str]) {
        let path = |name: &str| -> Text {
            [parent, if parent.is_empty() { "" } else { "." }, name].into_iter().collect()
        };
        for attribute in body.attributes.iter().filter(|it| !settings.contains(&it.name.as_str())) {
            let expression = attribute.expression_in(&self.iterators, |it| self.repeat(it));
            self.add(path(&attribute.name), expression);
        }
        for block in body.blocks.iter().filter(|it| !settings.contains(&it.kind.as_str())) {
            match (block.kind.as_str(), block.labels.first()) {
                ("dynamic", Some(name)) => self.dynamic(block, name, path(name)),
                // `_` holds arguments that are named like one of the settings.
                ("_", _) => self.body(&block.body, parent, &[]),
                _ if block.body.attributes.is_empty() && block.body.blocks.is_empty() => {
                    let formula = self.repeat(Formula::Object(Vec::new()));
                    self.add(path(&block.kind), made_up(formula, &block.location));
                }
                _ => self.body(&block.body, &path(&block.kind), &[]),
            }
        }
    }

    fn dynamic(&mut self, block: &Block, name: &Text, path: Text) {
        let Some(each) = block.body.attribute("for_each") else { return };
        let blocks =
            |each: Formula| self.repeat(Formula::for_each(each, Formula::Object(Vec::new())));
        self.add(path.clone(), each.expression_in(&self.iterators, blocks));
        self.collections.push(normalise(&each.value, &self.iterators).into());
        self.iterators.push(block.body.get("iterator").and_then(dotted).unwrap_or(name.clone()));
        for content in block.body.blocks_of("content") {
            self.body(&content.body, &path, &[]);
        }
        self.iterators.pop();
        self.collections.pop();
    }
}
