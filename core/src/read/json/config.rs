//! The `configuration` section.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::part::Source;
use crate::Error;
use crate::plan::{
    Argument, Config, Expression, Module, ModuleCall, Output, Provider, Reference, ResourceBlock,
    Secrets, Text, Value, Variable,
};

#[derive(Deserialize)]
pub struct RawConfig<'a> {
    provider_config: Option<BTreeMap<Text, RawProvider>>,
    #[serde(borrow)]
    root_module: Option<RawModule<'a>>,
}

#[derive(Deserialize)]
struct RawProvider {
    module_address: Option<Text>,
    #[serde(default)]
    expressions: Value,
}

#[derive(Deserialize, Default)]
struct RawModule<'a> {
    #[serde(borrow)]
    resources: Option<Vec<&'a RawValue>>,
    module_calls: Option<BTreeMap<Text, Box<RawCall<'a>>>>,
    outputs: Option<BTreeMap<Text, RawOutput>>,
    variables: Option<BTreeMap<Text, RawVariable>>,
}

/// A block with its address in its module.
type NamedBlock = (Text, Arc<ResourceBlock>);

/// Turns modules into the model.
struct Converter<'a, 's> {
    source: Source<'a>,
    secrets: &'s mut Secrets,
    /// Blocks by their text, which the plan repeats for each call of their module.
    blocks: FxHashMap<&'a str, NamedBlock>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct RawBlock {
    address: Text,
    provider_config_key: Option<Text>,
    expressions: Value,
    count_expression: Value,
    for_each_expression: Value,
    depends_on: Value,
    provisioners: Value,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct RawCall<'a> {
    source: Option<Text>,
    expressions: Value,
    count_expression: Value,
    for_each_expression: Value,
    depends_on: Value,
    #[serde(borrow)]
    module: Option<RawModule<'a>>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct RawOutput {
    expression: Value,
    depends_on: Value,
    sensitive: Option<bool>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct RawVariable {
    default: Value,
    sensitive: Option<bool>,
}

impl<'a> RawConfig<'a> {
    /// The configuration. The values that sensitive variables are given join the secrets.
    pub fn into_config(
        self,
        source: Source<'a>,
        inputs: &Value,
        secrets: &mut Secrets,
    ) -> Result<Config, Error> {
        let providers = self.provider_config.unwrap_or_default().into_iter().map(|(key, raw)| {
            let module = raw.module_address.unwrap_or_default();
            let provider = Provider {
                module: module.split('.').skip(1).step_by(2).map(Text::from).collect(),
                arguments: arguments(&raw.expressions),
            };
            (key, provider)
        });
        let mut converter = Converter { source, secrets, blocks: FxHashMap::default() };
        let root = converter.module(self.root_module.unwrap_or_default(), inputs, "value")?;
        Ok(Config { root, providers: providers.collect(), ..Config::default() })
    }
}

impl<'a> Converter<'a, '_> {
    /// `inputs` holds an object for each variable that is set, with its value under `field`.
    fn module(&mut self, raw: RawModule<'a>, inputs: &Value, field: &str) -> Result<Module, Error> {
        let mut module = Module::default();
        for (name, variable) in raw.variables.unwrap_or_default() {
            let is_sensitive = variable.sensitive == Some(true);
            for value in [&variable.default, inputs.get(&name).get(field)] {
                self.secrets.learn_variable(&name, is_sensitive, value);
            }
            let default = (variable.default != Value::Null)
                .then(|| Expression { constant: Some(variable.default), ..Expression::default() });
            module
                .variables
                .insert(name, Variable { default, is_sensitive, ..Variable::default() });
        }
        for (name, call) in raw.module_calls.unwrap_or_default() {
            module.calls.insert(name, self.call(*call)?);
        }
        for (name, output) in raw.outputs.unwrap_or_default() {
            let (expression, depends_on) =
                (expression(&output.expression), depends_on(&output.depends_on));
            let is_sensitive = output.sensitive == Some(true);
            module.outputs.insert(name, Output { expression, depends_on, is_sensitive });
        }
        for block in raw.resources.unwrap_or_default() {
            let (name, block) = self.block(block.get())?;
            module.resources.insert(name, block);
        }
        Ok(module)
    }

    fn call(&mut self, raw: RawCall<'a>) -> Result<ModuleCall, Error> {
        let mut arguments = BTreeMap::new();
        for (name, raw) in raw.expressions.members() {
            arguments.insert(name.into(), expression(raw));
        }
        Ok(ModuleCall {
            downloaded: raw
                .source
                .is_some_and(|source| !source.starts_with("./") && !source.starts_with("../")),
            arguments,
            repetition: repetition(&raw.count_expression, &raw.for_each_expression),
            depends_on: depends_on(&raw.depends_on),
            module: self
                .module(raw.module.unwrap_or_default(), &raw.expressions, "constant_value")?
                .into(),
            ..ModuleCall::default()
        })
    }

    fn block(&mut self, text: &'a str) -> Result<NamedBlock, Error> {
        if let Some(known) = self.blocks.get(text) {
            return Ok(known.clone());
        }
        let block = NamedBlock::from(self.source.parse::<RawBlock>(text)?);
        self.blocks.insert(text, block.clone());
        Ok(block)
    }
}

impl From<RawBlock> for NamedBlock {
    fn from(raw: RawBlock) -> Self {
        let provisioners = raw.provisioners.items();
        let provisioned =
            provisioners.iter().flat_map(|provisioner| arguments(provisioner.get("expressions")));
        let block = ResourceBlock {
            provider: raw.provider_config_key.unwrap_or_default(),
            arguments: arguments(&raw.expressions),
            repetition: repetition(&raw.count_expression, &raw.for_each_expression),
            depends_on: depends_on(&raw.depends_on),
            other_references: provisioned
                .flat_map(|argument| argument.expression.references)
                .collect(),
            may_provision_on_destroy: !provisioners.is_empty(),
            ..ResourceBlock::default()
        };
        (raw.address, Arc::new(block))
    }
}

fn repetition(count: &Value, for_each: &Value) -> Option<Expression> {
    [count, for_each].into_iter().find(|raw| **raw != Value::Null).map(expression)
}

fn depends_on(raw: &Value) -> Vec<Reference> {
    let entries: BTreeSet<&str> = raw.items().iter().filter_map(Value::shown_text).collect();
    entries.into_iter().filter_map(Reference::parse).collect()
}

fn arguments(body: &Value) -> Vec<Argument> {
    let mut found = Vec::with_capacity(body.members().count());
    for (name, raw) in body.members() {
        flatten(name.into(), raw, &mut found);
    }
    found
}

fn flatten(path: Text, raw: &Value, found: &mut Vec<Argument>) {
    if let Value::List(blocks) = raw {
        blocks.iter().for_each(|block| flatten(path.clone(), block, found));
    } else if is_expression(raw) {
        found.push(Argument { path, expression: expression(raw) });
    } else {
        for (name, inner) in raw.members() {
            flatten([&path, ".", name].into_iter().collect(), inner, found);
        }
    }
}

/// A nested block may itself have an argument called `references`, but not as a list of strings.
fn is_expression(raw: &Value) -> bool {
    raw.members().all(|(name, value)| {
        name == "constant_value"
            || (name == "references" && value.items().first().and_then(Value::shown_text).is_some())
    })
}

fn expression(raw: &Value) -> Expression {
    let mut references = Vec::new();
    let mut previous = "";
    for text in raw.get("references").items().iter().filter_map(Value::shown_text) {
        if !is_generated_prefix(text, previous) {
            references.extend(Reference::parse(text));
        }
        previous = text;
    }
    let constant =
        raw.members().find(|(name, _)| *name == "constant_value").map(|(_, value)| value.clone());
    Expression { references, constant, written: None }
}

/// Terraform follows each reference with its shorter prefixes, which are no references of their
/// own. It stops at a module instance, so `module.m` after `module.m[0]` is a real one.
fn is_generated_prefix(text: &str, previous: &str) -> bool {
    let is_bare_call = text.strip_prefix("module.").is_some_and(|call| !call.contains(['.', '[']));
    previous
        .strip_prefix(text)
        .is_some_and(|rest| rest.starts_with('.') || (rest.starts_with('[') && !is_bare_call))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn references(listed: &[&str]) -> Vec<Reference> {
        let raw = serde_json::json!({ "references": listed }).to_string();
        expression(&serde_json::from_str(&raw).unwrap()).references
    }

    #[test]
    fn generated_prefixes_are_not_references() {
        let parsed = |texts: &[&str]| {
            texts.iter().map(|text| Reference::parse(text).unwrap()).collect::<Vec<_>>()
        };
        assert_eq!(references(&["t.b[0].id", "t.b[0]", "t.b"]), parsed(&["t.b[0].id"]));
        assert_eq!(
            references(&["t.b[0].id", "t.b[0]", "t.b", "t.b"]),
            parsed(&["t.b[0].id", "t.b"])
        );
        assert_eq!(
            references(&["module.g.o", "module.g", "t.bc", "t.b"]),
            parsed(&["module.g.o", "t.bc", "t.b"])
        );
        assert_eq!(
            references(&["module.m[0].o", "module.m[0]", "module.m"]),
            parsed(&["module.m[0].o", "module.m"])
        );
    }
}
