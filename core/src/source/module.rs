//! Builds the tree of modules that source files declare.

use std::collections::{BTreeMap, BTreeSet};

use hcl_edit::expr::{Expression, ObjectKey};

use super::block;
use super::expression::{constant, dotted, listed_references};
use super::files::{Sources, is_local};
use super::syntax::{Block, Body};
use crate::limits::{MAX_DEPTH, MAX_SOURCE_TOKENS};
use crate::plan::{Config, Mode, Module, ModuleCall, Provider, Secrets, Text, Value, block_name};
use crate::sorting::Sorting;
use crate::terms::{Caveat, CaveatCode, Location};

/// How much source is read, a module counting once for each call. Modules that each call the next
/// one twice add up to exponentially much.
const MAX_CALLED_TOKENS: usize = 2 * MAX_SOURCE_TOKENS;
/// What the smallest module counts as.
const TOKENS_PER_CALL: usize = 150;

const CALL_SETTINGS: [&str; 3] = ["source", "version", "providers"];
const CALL_ORDERING: [&str; 3] = ["count", "for_each", "depends_on"];

/// What source files declare.
pub(crate) struct Declared {
    pub config: Config,
    /// The values of its sensitive variables.
    pub secrets: Secrets,
    /// Names source that was not understood.
    pub caveat: Option<Caveat>,
    /// The first place at which a file fails to parse.
    pub unreadable: Option<Location>,
}

/// Reads the configuration. `inputs` are the values of the root module's variables, where known.
pub(crate) fn declare(sources: &Sources, inputs: &BTreeMap<Text, Value>) -> Declared {
    let mut builder = Builder {
        sources,
        secrets: Secrets::default(),
        providers: BTreeMap::new(),
        unreadable: Vec::new(),
        missing: Vec::new(),
        called_tokens: 0,
    };
    let root = builder.module(&mut Scope { inputs: inputs.clone(), ..Scope::default() });
    let caveat = builder.caveat();
    let Builder { providers, secrets, unreadable, .. } = builder;
    let locked = sources.locked.iter().cloned().collect();
    let config = Config { root, providers, from_source: caveat.is_none(), locked };
    Declared { config, secrets, caveat, unreadable: unreadable.first().copied().cloned() }
}

/// Where in the tree a module is called.
#[derive(Default)]
struct Scope<'a> {
    parent: Option<&'a Scope<'a>>,
    calls: Vec<Text>,
    folder: String,
    downloaded: bool,
    /// The known values of its variables.
    inputs: BTreeMap<Text, Value>,
    /// The key of each provider configuration that it declares or is given, by its name here.
    providers: BTreeMap<Text, Text>,
}

impl Scope<'_> {
    fn and_outer(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |scope| scope.parent)
    }

    fn provider_key(&self, name: &str) -> Text {
        self.and_outer().find_map(|scope| scope.providers.get(name)).cloned().unwrap_or(name.into())
    }

    fn module_address(&self) -> String {
        self.calls.iter().map(|call| format!("module.{call}")).collect::<Vec<_>>().join(".")
    }
}

struct Builder<'a> {
    sources: &'a Sources,
    secrets: Secrets,
    providers: BTreeMap<Text, Provider>,
    unreadable: Vec<&'a Location>,
    missing: Vec<String>,
    called_tokens: usize,
}

impl Builder<'_> {
    fn module(&mut self, scope: &mut Scope<'_>) -> Module {
        let parsed = self.sources.parsed(&scope.folder);
        let blocks = parsed.map_or(&[][..], |parsed| &parsed.blocks);
        self.unreadable.extend(parsed.iter().flat_map(|parsed| &parsed.unreadable));
        self.called_tokens += self.sources.tokens_in(&scope.folder).max(TOKENS_PER_CALL);
        for provider in blocks.iter().filter(|block| block.kind == "provider") {
            self.provider(provider, scope);
        }
        let mut module = Module { folder: Some(scope.folder.as_str().into()), ..Module::default() };
        let checks = blocks.iter().filter(|block| block.kind == "check");
        for block in blocks.iter().chain(checks.flat_map(|check| check.body.blocks_of("data"))) {
            let body = &block.body;
            match (block.kind.as_str(), block.labels.as_slice()) {
                (kind @ ("resource" | "data" | "ephemeral"), [type_name, name]) => {
                    let implied = type_name.split('_').next().unwrap_or_default();
                    let provider = body.get("provider").and_then(dotted).unwrap_or(implied.into());
                    let resource = block::resource(block, scope.provider_key(&provider));
                    module
                        .resources
                        .insert(block_name(mode(kind), type_name, name), resource.into());
                }
                ("module", [name]) => {
                    drop(module.calls.insert(name.clone(), self.call(block, name, scope)))
                }
                ("output", [name]) => {
                    drop(module.outputs.insert(name.clone(), block::output(body)))
                }
                ("locals", []) => module.locals.extend(block::named_expressions(body)),
                ("terraform", []) => module.required_providers.extend(
                    body.blocks_of("required_providers")
                        .flat_map(|it| block::named_expressions(&it.body)),
                ),
                ("variable", [name]) => {
                    let default = body.get("default").and_then(constant);
                    for value in default.iter().chain(scope.inputs.get(name)) {
                        self.secrets.learn_variable(name, body.flag("sensitive"), value);
                    }
                    module.variables.insert(name.clone(), block::variable(block));
                }
                _ => module.directives.extend(block::directive(block)),
            }
        }
        module.directives.order_by(|a, b| (&a.target, a.digest).cmp(&(&b.target, b.digest)));
        module
    }

    fn provider(&mut self, block: &Block, scope: &mut Scope<'_>) {
        let Some(name) = block.labels.first() else { return };
        let arguments = block::arguments(&block.body, &["alias", "version"]);
        // In a called module, an empty block only stands for the caller's configuration.
        if arguments.is_empty() && scope.parent.is_some() {
            return;
        }
        let local_name = match block.body.text("alias") {
            Some(alias) => format!("{name}.{alias}").into(),
            None => name.clone(),
        };
        let key: Text = match scope.parent {
            Some(_) => format!("{}:{local_name}", scope.module_address()).into(),
            None => local_name.clone(),
        };
        scope.providers.insert(local_name, key.clone());
        let provider = Provider { module: scope.calls.clone(), arguments };
        self.providers.insert(key, provider);
    }

    fn call(&mut self, block: &Block, name: &Text, caller: &Scope<'_>) -> ModuleCall {
        let body = &block.body;
        let source = body.text("source");
        let given = block::named_expressions(body)
            .filter(|(name, _)| !CALL_ORDERING.contains(&name.as_str()));
        let (settings, arguments) =
            given.partition(|(name, _)| CALL_SETTINGS.contains(&name.as_str()));
        let mut scope = Scope {
            parent: Some(caller),
            calls: [caller.calls.as_slice(), std::slice::from_ref(name)].concat(),
            downloaded: caller.downloaded || !source.is_some_and(is_local),
            inputs: known_inputs(body, caller),
            providers: passed_providers(body, caller),
            ..Scope::default()
        };
        let key = scope.calls.join(".");
        let folder = self.sources.folder_of(&key, &caller.folder, source);
        let is_bounded =
            scope.calls.len() <= MAX_DEPTH / 2 && self.called_tokens <= MAX_CALLED_TOKENS;
        let folder =
            folder.filter(|folder| caller.and_outer().all(|outer| outer.folder != *folder));
        let module = match folder.filter(|it| is_bounded && self.sources.files(it).next().is_some())
        {
            Some(folder) => {
                scope.folder = folder;
                self.module(&mut scope)
            }
            None => {
                self.missing.push(scope.module_address());
                Module::default()
            }
        };
        ModuleCall {
            downloaded: scope.downloaded,
            settings,
            installed_version: self.sources.installed_version(&key),
            arguments,
            repetition: block::repetition(body),
            depends_on: listed_references(body.get("depends_on")),
            module: module.into(),
            location: Some(block.location.clone()),
        }
    }

    fn caveat(&self) -> Option<Caveat> {
        let files = self.unreadable.iter().map(|at| format!("{} (line {})", at.file, at.line));
        let places: BTreeSet<_> = files.chain(self.missing.iter().cloned()).collect();
        let first = places.first()?;
        let others = match places.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        let message = format!(
            "The source of {first}{others} could not be read, so links and order that come from it may be missing."
        );
        Some(Caveat::new(CaveatCode::Source, message))
    }
}

fn mode(kind: &str) -> Mode {
    match kind {
        "data" => Mode::Data,
        "ephemeral" => Mode::Ephemeral,
        _ => Mode::Managed,
    }
}

/// The arguments of a call that are literals, or variables of the caller with a known value.
fn known_inputs(call: &Body, caller: &Scope<'_>) -> BTreeMap<Text, Value> {
    let passed_on = |value| caller.inputs.get(dotted(value)?.strip_prefix("var.")?).cloned();
    let known = call.attributes.iter().filter_map(|argument| {
        let value = constant(&argument.value).or_else(|| passed_on(&argument.value))?;
        Some((argument.name.clone(), value))
    });
    known.collect()
}

fn passed_providers(call: &Body, caller: &Scope<'_>) -> BTreeMap<Text, Text> {
    let pairs = call.get("providers").and_then(Expression::as_object).into_iter().flatten();
    let passed = pairs.filter_map(|(inner, outer)| {
        let inner = match inner {
            ObjectKey::Ident(name) => name.as_str().into(),
            ObjectKey::Expression(name) => dotted(name)?,
        };
        Some((inner, caller.provider_key(&dotted(outer.expr())?)))
    });
    passed.collect()
}
