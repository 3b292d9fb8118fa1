//! Looks resources up by address, by block and by module instance.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::plan::{
    Address, Key, Module, ModuleCall, Plan, Resource, ResourceBlock, ResourceId, Text, block_name,
};
use crate::sorting::Sorting;

/// A position in [`Index::blocks`].
pub type BlockId = usize;
/// A position in [`Index::scopes`].
pub type ScopeId = usize;

/// The root module's scope.
pub const ROOT: ScopeId = 0;

/// Lookup tables over a plan whose resources are sorted by address.
pub struct Index<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) blocks: Vec<Block<'a>>,
    pub(crate) scopes: Vec<Scope<'a>>,
    /// Each resource's address as text.
    pub(crate) addresses: Rc<[String]>,
    block_ids: FxHashMap<String, BlockId>,
    first_instances: FxHashMap<(ScopeId, &'a str), ScopeId>,
    placed: Vec<(BlockId, ScopeId)>,
    stored: Vec<Stored>,
    stored_of: Vec<Option<usize>>,
}

/// All instances of one `resource` or `data` block, in every instance of its module.
pub struct Block<'a> {
    pub config: Option<&'a ResourceBlock>,
    /// Its instances, one run for each module instance.
    pub runs: Vec<(ScopeId, Range<ResourceId>)>,
}

/// One module instance.
#[derive(Default)]
pub struct Scope<'a> {
    pub parent: Option<ScopeId>,
    /// The first scope whose address differs from this one's only in its keys.
    pub first_instance: ScopeId,
    pub key: Option<&'a Key>,
    pub call: Option<&'a ModuleCall>,
    pub module: Option<&'a Module>,
    /// Instances of each call, in order of key.
    pub children: BTreeMap<&'a str, Vec<ScopeId>>,
    pub blocks: BTreeMap<Text, Range<ResourceId>>,
}

/// A list of stored dependencies, which many instances usually share.
#[derive(Default)]
pub struct Stored {
    /// Sorted.
    pub all: Vec<BlockId>,
    /// Those that no other one in the list depends on.
    pub direct: Vec<BlockId>,
}

impl<'a> Index<'a> {
    /// Indexes a plan.
    pub fn new(plan: &'a Plan) -> Self {
        let root =
            Scope { module: plan.config.as_ref().map(|config| &config.root), ..Scope::default() };
        let mut index = Self {
            plan,
            blocks: Vec::new(),
            scopes: vec![root],
            addresses: spell_addresses(plan),
            block_ids: FxHashMap::default(),
            first_instances: FxHashMap::default(),
            placed: Vec::with_capacity(plan.resources.len()),
            stored: Vec::new(),
            stored_of: Vec::new(),
        };
        let same_run = |a: &Address, b: &Address| {
            (&a.name, &a.type_name, a.mode, &a.module) == (&b.name, &b.type_name, b.mode, &b.module)
        };
        for run in plan.resources.chunk_by(|a, b| same_run(&a.address, &b.address)) {
            index.add_run(&run[0].address, run.len());
        }
        index.add_empty_modules();
        index.add_stored_dependencies();
        index
    }

    fn add_run(&mut self, address: &'a Address, length: usize) {
        let range = self.placed.len()..self.placed.len() + length;
        let scope = address
            .module
            .iter()
            .fold(ROOT, |parent, step| self.child(parent, &step.name, step.key.as_ref()));
        let name = block_name(address.mode, &address.type_name, &address.name);
        let config = self.scopes[scope]
            .module
            .and_then(|module| module.resources.get(&name))
            .map(Arc::as_ref);
        let block = *self.block_ids.entry(address.block()).or_insert_with(|| {
            self.blocks.push(Block { config, runs: Vec::with_capacity(1) });
            self.blocks.len() - 1
        });
        self.blocks[block].runs.push((scope, range.clone()));
        self.placed.resize(range.end, (block, scope));
        self.scopes[scope].blocks.insert(name, range);
    }

    fn child(&mut self, parent: ScopeId, name: &'a str, key: Option<&'a Key>) -> ScopeId {
        let latest = self.scopes[parent].children.get(name).and_then(|instances| instances.last());
        if let Some(&scope) = latest.filter(|&&scope| self.scopes[scope].key == key) {
            return scope;
        }
        let call = self.scopes[parent].module.and_then(|module| module.calls.get(name));
        let scope = self.scopes.len();
        let first = self.first_instances.entry((self.scopes[parent].first_instance, name));
        self.scopes.push(Scope {
            parent: Some(parent),
            first_instance: *first.or_insert(scope),
            key,
            call,
            module: call.map(|c| &*c.module),
            ..Scope::default()
        });
        self.scopes[parent].children.entry(name).or_default().push(scope);
        scope
    }

    /// A module without resources shows up in no address, yet values pass through it.
    fn add_empty_modules(&mut self) {
        let mut scope = ROOT;
        while let Some(module) = self.scopes.get(scope).map(|scope| scope.module) {
            for name in module.iter().flat_map(|module| module.calls.keys()) {
                if !self.scopes[scope].children.contains_key(name.as_str()) {
                    self.child(scope, name, None);
                }
            }
            scope += 1;
        }
    }

    fn add_stored_dependencies(&mut self) {
        let mut known: FxHashMap<&[Text], usize> = FxHashMap::default();
        for resource in &self.plan.resources {
            let list = resource.stored_dependencies.as_deref().map(|names| {
                *known.entry(names).or_insert_with(|| {
                    let mut all: Vec<BlockId> = names
                        .iter()
                        .filter_map(|n| self.block_ids.get(n.as_str()).copied())
                        .collect();
                    all.sort_unstable();
                    all.dedup();
                    self.stored.push(Stored { all, direct: Vec::new() });
                    self.stored.len() - 1
                })
            });
            self.stored_of.push(list);
        }
        let of_block = |block: &Block<'_>| block.instances().find_map(|id| self.stored_of[id]);
        let lists: Vec<Option<usize>> = self.blocks.iter().map(of_block).collect();
        // Marked with the list in hand, so that they need no clearing.
        let (mut covered_in, mut merged_in) =
            (vec![None; lists.len()], vec![None; self.stored.len()]);
        for list in 0..self.stored.len() {
            let upstream =
                |block: BlockId| lists[block].map_or(&[][..], |list| &self.stored[list].all);
            // The lists are transitive, so the longest one covers the most and is taken first.
            let mut direct = self.stored[list].all.clone();
            direct.order_by_key(|block| std::cmp::Reverse(upstream(*block).len()));
            direct.retain(|block| {
                let is_direct = covered_in[*block] != Some(list);
                if is_direct
                    && lists[*block].is_some_and(|its| merged_in[its].replace(list) != Some(list))
                {
                    upstream(*block).iter().for_each(|further| covered_in[*further] = Some(list));
                }
                is_direct
            });
            self.stored[list].direct = direct;
        }
    }

    /// The current object at an address, or else its first deposed one.
    pub fn find(&self, address: &Address) -> Option<ResourceId> {
        let at = self.plan.resources.partition_point(|resource| resource.address < *address);
        (self.plan.resources.get(at)?.address == *address).then_some(at)
    }

    /// The configuration block that declares a resource, if the input has it.
    pub fn config_of(&self, resource: ResourceId) -> Option<&'a ResourceBlock> {
        self.blocks[self.block_of(resource)].config
    }

    /// A number that the instances of one block share, in every instance of its module.
    pub fn block_of(&self, resource: ResourceId) -> BlockId {
        self.placed[resource].0
    }

    /// A number that the resources of one module instance share.
    pub fn scope_of(&self, resource: ResourceId) -> ScopeId {
        self.placed[resource].1
    }

    pub(crate) fn block_named(&self, address: &str) -> Option<BlockId> {
        self.block_ids.get(address).copied()
    }

    /// A block's instances: all, or those in one module instance, or those with one key.
    pub(crate) fn instances(
        &self,
        block: BlockId,
        scope: Option<ScopeId>,
        key: Option<&Key>,
    ) -> impl Iterator<Item = ResourceId> {
        let runs = self.blocks[block].runs.as_slice();
        // Scopes are numbered in the order of their addresses, as the runs are.
        let runs = match scope.map(|scope| runs.binary_search_by_key(&scope, |run| run.0)) {
            None => runs,
            Some(found) => found.map_or(&[][..], |at| &runs[at..=at]),
        };
        runs.iter().flat_map(move |(_, run)| self.with_key(run.clone(), key))
    }

    /// The part of a run that has this key; all of it for `None`.
    pub(crate) fn with_key(&self, run: Range<ResourceId>, key: Option<&Key>) -> Range<ResourceId> {
        if key.is_none() {
            return run;
        }
        let instances = &self.plan.resources[run.clone()];
        let start = instances.partition_point(|resource| resource.address.key.as_ref() < key);
        let end = instances.partition_point(|resource| resource.address.key.as_ref() <= key);
        run.start + start..run.start + end
    }

    /// The object that stands for a resource's address: itself, unless it is deposed.
    pub(crate) fn current(&self, resource: ResourceId) -> ResourceId {
        let Resource { address, deposed, .. } = &self.plan.resources[resource];
        deposed.as_ref().and_then(|_| self.find(address)).unwrap_or(resource)
    }

    /// A deposed object is ordered by the dependencies of the current one.
    pub(crate) fn stored(&self, resource: ResourceId) -> Option<&Stored> {
        self.stored_of[self.current(resource)].map(|list| &self.stored[list])
    }

    /// Whether a block is declared in the same module as a resource, in whichever instance.
    pub(crate) fn shares_module(&self, resource: ResourceId, block: BlockId) -> bool {
        let module = |scope: ScopeId| self.scopes[scope].first_instance;
        self.blocks[block]
            .runs
            .first()
            .is_some_and(|run| module(run.0) == module(self.scope_of(resource)))
    }

    /// The scope and those around it, innermost first.
    pub(crate) fn ancestry(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |scope| self.scopes[*scope].parent)
    }
}

/// One buffer serves all, so that no text grows in steps.
fn spell_addresses(plan: &Plan) -> Rc<[String]> {
    let mut buffer = String::new();
    let spell = |resource: &Resource| {
        buffer.clear();
        let _ = write!(buffer, "{}", resource.address);
        buffer.clone()
    };
    plan.resources.iter().map(spell).collect()
}

impl Block<'_> {
    pub fn instances(&self) -> impl Iterator<Item = ResourceId> + Clone {
        self.runs.iter().flat_map(|(_, run)| run.clone())
    }
}
