//! The configuration behind a plan: which block refers to which, and where it is written.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Address, Fingerprint, Formula, Mode, Reference, Text, Value, Written};
use crate::terms::Location;

/// The configuration as far as the input shows it.
#[derive(Debug, Clone, Default)]
pub struct Config {
    /// The root module.
    pub root: Module,
    /// Provider configurations, by the key that [`ResourceBlock::provider`] holds.
    pub providers: BTreeMap<Text, Provider>,
    /// Read from source, so it has locals, dynamic blocks and `lifecycle`. Plan JSON lacks them.
    pub from_source: bool,
    /// What the lock file says of each provider, by its `namespace/name`.
    pub locked: BTreeMap<Text, Locked>,
}

/// A provider's entry in the lock file.
#[derive(Debug, Clone)]
pub struct Locked {
    /// The release that was installed.
    pub version: Text,
    /// Where that is written.
    pub location: Location,
}

/// One module's declarations.
#[derive(Debug, Clone, Default)]
pub struct Module {
    /// Resource and data blocks, by their address in the module, such as `data.aws_ami.base`.
    pub resources: BTreeMap<Text, Arc<ResourceBlock>>,
    /// Module calls by name.
    pub calls: BTreeMap<Text, ModuleCall>,
    /// Outputs by name.
    pub outputs: BTreeMap<Text, Output>,
    /// Locals by name.
    pub locals: BTreeMap<Text, Expression>,
    /// Variables by name.
    pub variables: BTreeMap<Text, Variable>,
    /// Its `moved`, `removed` and `import` blocks, sorted by target and digest.
    pub directives: Vec<Directive>,
    /// The entries of `required_providers`, by local name.
    pub required_providers: BTreeMap<Text, Expression>,
    /// Its folder from the root module's, if it was read from source.
    pub folder: Option<Text>,
}

/// A `variable` block.
#[derive(Debug, Clone, Default)]
pub struct Variable {
    /// Its default.
    pub default: Option<Expression>,
    /// Its `type`, which may hold defaults for an object's attributes.
    pub constraint: Option<Expression>,
    /// Whether it is marked `sensitive` or `ephemeral`.
    pub is_sensitive: bool,
    /// Whether the default takes the place of null.
    pub refuses_null: bool,
    /// Where it is written.
    pub location: Option<Location>,
}

/// A block that says what to do with the state.
#[derive(Debug, Clone)]
pub struct Directive {
    /// Which kind of block it is.
    pub kind: DirectiveKind,
    /// The address that it leads to, or for `removed` comes from, in its module and without keys.
    pub target: Text,
    /// The same for blocks with equal arguments.
    pub digest: Fingerprint,
    /// Where it is written.
    pub location: Location,
}

/// The kinds of [`Directive`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DirectiveKind {
    /// `moved`.
    Moved,
    /// `removed`.
    Removed,
    /// `import`.
    Import,
}

/// An expression, and what it refers to.
#[derive(Debug, Clone, Default)]
pub struct Expression {
    /// What it refers to, relative to its module.
    pub references: Vec<Reference>,
    /// Its value, if it is a literal. Nothing marks it sensitive, so findings never show it.
    pub constant: Option<Value>,
    /// Its formula and its place, if it was read from source.
    pub written: Option<Arc<Written>>,
}

/// An argument of a block, or of a block nested in it.
#[derive(Debug, Clone, Default)]
pub struct Argument {
    /// Names joined by dots, such as `ebs_block_device.volume_size`. A repeated block repeats its
    /// paths. An empty block, and the `for_each` of a dynamic one, have the block's own path.
    pub path: Text,
    /// What it is set to.
    pub expression: Expression,
}

/// A `resource` or `data` block.
#[derive(Debug, Clone, Default)]
pub struct ResourceBlock {
    /// The key of its provider configuration.
    pub provider: Text,
    /// Its arguments, nested ones included.
    pub arguments: Vec<Argument>,
    /// Its `count` or `for_each`.
    pub repetition: Option<Expression>,
    /// Its `depends_on`.
    pub depends_on: Vec<Reference>,
    /// What its conditions, connections and create-time provisioners refer to.
    pub other_references: Vec<Reference>,
    /// Whether it has a provisioner that may run on destroy. Plan JSON does not say when one runs.
    pub may_provision_on_destroy: bool,
    /// Its `lifecycle` settings; all unset unless [`Config::from_source`].
    pub lifecycle: Lifecycle,
    /// Where it is written.
    pub location: Option<Location>,
}

/// A block's `lifecycle` settings.
#[derive(Debug, Clone, Default)]
pub struct Lifecycle {
    /// Declared on this block, as opposed to inherited from a dependent.
    pub create_before_destroy: bool,
    /// `prevent_destroy`.
    pub prevent_destroy: bool,
    /// Dotted paths from `ignore_changes`; `all` for every attribute.
    pub ignore_changes: Vec<Text>,
    /// `replace_triggered_by`.
    pub replace_triggered_by: Vec<Reference>,
}

/// A `module` block with the module that it loads.
#[derive(Debug, Clone, Default)]
pub struct ModuleCall {
    /// Whether the module is downloaded, so that its files are not the user's to edit.
    pub downloaded: bool,
    /// Its `source`, `version` and `providers`.
    pub settings: BTreeMap<Text, Expression>,
    /// The version that a registry gave for it.
    pub installed_version: Option<Text>,
    /// The values given to the module's variables.
    pub arguments: BTreeMap<Text, Expression>,
    /// Its `count` or `for_each`.
    pub repetition: Option<Expression>,
    /// Its `depends_on`.
    pub depends_on: Vec<Reference>,
    /// The module, which the copies of a configuration share.
    pub module: Arc<Module>,
    /// Where the call is written.
    pub location: Option<Location>,
}

/// An `output` block.
#[derive(Debug, Clone, Default)]
pub struct Output {
    /// Its value.
    pub expression: Expression,
    /// Its `depends_on`, and what its preconditions refer to.
    pub depends_on: Vec<Reference>,
    /// Whether it is marked `sensitive`.
    pub is_sensitive: bool,
}

/// A `provider` block.
#[derive(Debug, Clone, Default)]
pub struct Provider {
    /// The names of the module calls that lead to the module declaring it.
    pub module: Vec<Text>,
    /// Its arguments, nested ones included.
    pub arguments: Vec<Argument>,
}

impl Config {
    /// The module calls that lead to an address, outermost first, as far as they exist.
    pub fn calls_to<'a>(&'a self, address: &Address) -> Vec<&'a ModuleCall> {
        let mut module = &self.root;
        let calls = address.module.iter().map_while(|step| {
            let call = module.calls.get(&step.name)?;
            module = &call.module;
            Some(call)
        });
        calls.collect()
    }

    /// The block that declares an instance, unless it has been removed.
    pub fn block(&self, address: &Address) -> Option<&ResourceBlock> {
        let module = address
            .module
            .iter()
            .try_fold(&self.root, |module, step| Some(&*module.calls.get(&step.name)?.module))?;
        module
            .resources
            .get(&block_name(address.mode, &address.type_name, &address.name))
            .map(Arc::as_ref)
    }
}

/// A block's address inside its module: the key of [`Module::resources`].
pub fn block_name(mode: Mode, type_name: &str, name: &str) -> Text {
    let mut text = Text::with_capacity(mode.prefix().len() + type_name.len() + 1 + name.len());
    text.extend([mode.prefix(), type_name, ".", name]);
    text
}

impl Expression {
    /// What it computes, if it was read from source.
    pub fn formula(&self) -> Option<&Formula> {
        self.written.as_ref().map(|written| &written.formula)
    }

    /// The same for expressions that differ only in how they are written.
    pub fn digest(&self) -> Option<Fingerprint> {
        self.written.as_ref().map(|written| written.digest)
    }

    /// Where it is written.
    pub fn location(&self) -> Option<&Location> {
        self.written.as_ref().map(|written| &written.location)
    }
}

impl Argument {
    /// Whether it sets `path` or something inside it.
    pub fn is_within(&self, path: &str) -> bool {
        self.path.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}
