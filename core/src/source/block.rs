//! Reads the arguments and settings of one block.

use super::expression::{dotted, items, listed_references, reduce};
use super::syntax::{Block, Body};
use crate::plan::{Argument, Expression, Lifecycle, Output, Reference, ResourceBlock, Text};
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
        expression: body.get("value").map(|value| reduce(value, &[])).unwrap_or_default(),
        depends_on,
    }
}

/// A block's `count`, its `for_each`, or OpenTofu's `enabled`.
pub fn repetition(body: &Body) -> Option<Expression> {
    let enabled = || body.blocks_of("lifecycle").find_map(|block| block.body.get("enabled"));
    let value = body.get("count").or_else(|| body.get("for_each")).or_else(enabled)?;
    Some(reduce(value, &[]))
}

/// A block's arguments, nested ones included, without the named settings.
pub fn arguments(body: &Body, settings: &[&str]) -> Vec<Argument> {
    let mut collector = Collector::default();
    collector.body(body, "", settings);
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
}

impl Collector {
    fn add(&mut self, path: Text, expression: Expression, location: &Location) {
        self.arguments.push(Argument { path, expression, location: Some(location.clone().into()) });
    }

    fn body(&mut self, body: &Body, parent: &str, settings: &[&str]) {
        let path = |name: &str| -> Text {
            [parent, if parent.is_empty() { "" } else { "." }, name].into_iter().collect()
        };
        for attribute in body.attributes.iter().filter(|it| !settings.contains(&it.name.as_str())) {
            let expression = reduce(&attribute.value, &self.iterators);
            self.add(path(&attribute.name), expression, &attribute.location);
        }
        for block in body.blocks.iter().filter(|it| !settings.contains(&it.kind.as_str())) {
            match (block.kind.as_str(), block.labels.first()) {
                ("dynamic", Some(name)) => self.dynamic(block, name, path(name)),
                // `_` holds arguments that are named like one of the settings.
                ("_", _) => self.body(&block.body, parent, &[]),
                _ if block.body.attributes.is_empty() && block.body.blocks.is_empty() => {
                    self.add(path(&block.kind), Expression::default(), &block.location);
                }
                _ => self.body(&block.body, &path(&block.kind), &[]),
            }
        }
    }

    fn dynamic(&mut self, block: &Block, name: &Text, path: Text) {
        let each = block.body.get("for_each").map(|each| reduce(each, &self.iterators));
        self.add(path.clone(), each.unwrap_or_default(), &block.location);
        self.iterators.push(block.body.get("iterator").and_then(dotted).unwrap_or(name.clone()));
        for content in block.body.blocks_of("content") {
            self.body(&content.body, &path, &[]);
        }
        self.iterators.pop();
    }
}
