//! Follows a reference through variables, locals and outputs to the instances it can mean.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::graph::index::{BlockId, Index, ROOT, ScopeId};
use crate::plan::{Action, Expression, Key, Reference, ResourceId};
use crate::sorting::Sorting;

/// A reference that may mean more instances than this is linked to one of each block that changes,
/// and to others up to this many, so that n instances referring to m do not cost n × m links. The
/// order does not rely on links, and an id that an attribute holds is matched without them.
pub const MOST_TARGETS: usize = 24;
/// A longer chain of variables, locals and outputs is not followed, to spare the stack.
const LONGEST_CHAIN: usize = 200;

/// An instance, and the attribute of it that is read.
pub type Target<'a> = (ResourceId, Option<&'a str>);

/// What a reference can mean.
#[derive(Default)]
pub struct Targets<'a> {
    /// Sorted.
    all: SmallVec<[Target<'a>; 1]>,
    /// Whether it passes through something that the input hides, such as a local in plan JSON.
    pub is_partly_hidden: bool,
    by_key: OnceCell<FxHashMap<&'a Key, Vec<Target<'a>>>>,
    sample: OnceCell<Vec<Target<'a>>>,
}

impl<'a> Targets<'a> {
    fn new(mut all: SmallVec<[Target<'a>; 1]>, is_partly_hidden: bool) -> Rc<Self> {
        all.sort_unstable();
        all.dedup();
        Rc::new(Self { all, is_partly_hidden, ..Self::default() })
    }

    fn union(mut parts: Vec<Rc<Self>>) -> Rc<Self> {
        parts.retain(|part| part.is_partly_hidden || !part.all.is_empty());
        if let [only] = parts.as_slice() {
            return only.clone();
        }
        let all = parts.iter().flat_map(|part| part.all.iter().copied()).collect();
        Self::new(all, parts.iter().any(|part| part.is_partly_hidden))
    }

    /// The targets that are this instance.
    pub fn on(&self, resource: ResourceId) -> &[Target<'a>] {
        let rest = &self.all[self.all.partition_point(|target| target.0 < resource)..];
        &rest[..rest.partition_point(|target| target.0 == resource)]
    }

    /// The targets whose own key, or whose module's, is this one.
    pub fn with_key(&self, key: &Key, index: &Index<'a>) -> &[Target<'a>] {
        let by_key = self.by_key.get_or_init(|| {
            let mut by_key: FxHashMap<&Key, Vec<_>> = FxHashMap::default();
            for &target in &self.all {
                if let Some(key) = nearest_key(index, target.0) {
                    by_key.entry(key).or_default().push(target);
                }
            }
            by_key
        });
        by_key.get(key).map_or(&[], |targets| &targets[..targets.len().min(MOST_TARGETS)])
    }

    /// All targets, or a bounded sample of them.
    pub fn sample(&self, index: &Index<'a>) -> &[Target<'a>] {
        if self.all.len() <= MOST_TARGETS {
            return &self.all;
        }
        self.sample.get_or_init(|| {
            let mut blocks = FxHashSet::default();
            let action = |target: &Target<'_>| index.plan.resources[target.0].action;
            let mut stands_for_block = |target: &Target<'a>| {
                action(target) != Action::NoOp
                    && blocks.insert((index.block_of(target.0), action(target)))
            };
            let (mut sample, mut others): (Vec<_>, Vec<_>) =
                self.all.iter().partition(|it| stands_for_block(it));
            let quietness =
                |it: &Target<'_>| (action(it) == Action::NoOp, action(it) == Action::Update);
            others.order_by_key(quietness);
            others.truncate(MOST_TARGETS.saturating_sub(sample.len()));
            sample.extend(others);
            sample.order_by_key(|target| (quietness(target), *target));
            sample
        })
    }
}

/// An instance's key, or that of the innermost keyed module around it.
pub fn nearest_key<'a>(index: &Index<'a>, resource: ResourceId) -> Option<&'a Key> {
    let address = &index.plan.resources[resource].address;
    address.key.as_ref().or_else(|| address.module.iter().rev().find_map(|step| step.key.as_ref()))
}

/// Resolves references, remembering each answer.
pub struct Resolver<'i, 'a> {
    index: &'i Index<'a>,
    /// By scope, since many small tables stay in the cache and one large one does not.
    references: Vec<FxHashMap<&'a Reference, Rc<Targets<'a>>>>,
    blocks: FxHashMap<(ScopeId, BlockId), Rc<Targets<'a>>>,
    contents: FxHashMap<(ScopeId, &'a str), Rc<Targets<'a>>>,
    hidden: Rc<Targets<'a>>,
    depth: usize,
    /// Whether a chain was longer than [`LONGEST_CHAIN`].
    pub is_cut: bool,
}

impl<'i, 'a> Resolver<'i, 'a> {
    pub fn new(index: &'i Index<'a>) -> Self {
        let (blocks, contents) = Default::default();
        Self {
            index,
            references: vec![FxHashMap::default(); index.scopes.len()],
            blocks,
            contents,
            hidden: Targets::new(SmallVec::new(), true),
            depth: 0,
            is_cut: false,
        }
    }

    /// The instances whose values a reference in this module instance can read.
    pub fn reference(&mut self, scope: ScopeId, reference: &'a Reference) -> Rc<Targets<'a>> {
        if let Some(known) = self.references[scope].get(reference) {
            return known.clone();
        }
        if self.depth >= LONGEST_CHAIN {
            self.is_cut = true;
            return self.hidden.clone();
        }
        // A reference that leads back to itself finds this entry and stops.
        if !matches!(reference, Reference::Resource { .. }) {
            self.references[scope].insert(reference, self.hidden.clone());
        }
        self.depth += 1;
        let targets = self.follow(scope, reference);
        self.depth -= 1;
        self.references[scope].insert(reference, targets.clone());
        targets
    }

    fn follow(&mut self, scope: ScopeId, reference: &'a Reference) -> Rc<Targets<'a>> {
        let index = self.index;
        let here = &index.scopes[scope];
        match reference {
            Reference::Resource { block, key, attribute } => {
                let run = here.blocks.get(block).cloned().unwrap_or_default();
                self.instances(index.with_key(run, key.as_ref()), attribute.as_deref())
            }
            Reference::Variable(name) => {
                let (Some(parent), Some(call)) = (here.parent, here.call) else {
                    return Rc::default();
                };
                let Some(argument) = call.arguments.get(name) else { return Rc::default() };
                let mut parts = vec![self.expression(parent, argument)];
                if argument.references.contains(&Reference::Repetition)
                    && matches!(here.key, Some(Key::Name(_)))
                {
                    parts.extend(
                        call.repetition.as_ref().map(|for_each| self.expression(parent, for_each)),
                    );
                }
                Targets::union(parts)
            }
            Reference::Local(name) => {
                match here.module.and_then(|module| module.locals.get(name)) {
                    Some(local) => self.expression(scope, local),
                    None => self.hidden.clone(),
                }
            }
            Reference::Module { call, key, output } => {
                let mut parts = Vec::new();
                for &child in self.calls(scope, call, key.as_ref()) {
                    let Some(module) = index.scopes[child].module else {
                        return self.hidden.clone();
                    };
                    let outputs = module
                        .outputs
                        .iter()
                        .filter(|(name, _)| output.as_ref().is_none_or(|o| o == *name));
                    parts.extend(
                        outputs.map(|(_, output)| self.expression(child, &output.expression)),
                    );
                }
                Targets::union(parts)
            }
            Reference::Repetition => Rc::default(),
        }
    }

    fn expression(&mut self, scope: ScopeId, expression: &'a Expression) -> Rc<Targets<'a>> {
        if let [only] = expression.references.as_slice() {
            return self.reference(scope, only);
        }
        Targets::union(
            expression
                .references
                .iter()
                .map(|reference| self.reference(scope, reference))
                .collect(),
        )
    }

    fn calls(&self, scope: ScopeId, call: &str, key: Option<&Key>) -> &'i [ScopeId] {
        let scopes = &self.index.scopes;
        let instances = scopes[scope].children.get(call).map_or(&[][..], Vec::as_slice);
        match instances.binary_search_by(|child| scopes[*child].key.cmp(&key)) {
            Ok(at) if key.is_some() => &instances[at..=at],
            _ => instances,
        }
    }

    /// The configuration cannot refer to an object that is going away.
    fn instances(
        &self,
        ids: impl Iterator<Item = ResourceId>,
        attribute: Option<&'a str>,
    ) -> Rc<Targets<'a>> {
        let plan = self.index.plan;
        let stays = |id: &ResourceId| {
            plan.resources[*id].action != Action::Delete || plan.destroy_mode == Some(true)
        };
        Targets::new(ids.filter(stays).map(|id| (id, attribute)).collect(), false)
    }

    /// What a `depends_on` entry waits for: for a module, everything inside it.
    pub fn dependency(&mut self, scope: ScopeId, reference: &'a Reference) -> Rc<Targets<'a>> {
        let Reference::Module { call, .. } = reference else {
            return self.reference(scope, reference);
        };
        if let Some(known) = self.contents.get(&(scope, call.as_str())) {
            return known.clone();
        }
        let (mut todo, mut inside) = (self.calls(scope, call, None).to_vec(), Vec::new());
        while let Some(module) = todo.pop().map(|scope| &self.index.scopes[scope]) {
            inside.extend(module.blocks.values().cloned().flatten());
            todo.extend(module.children.values().flatten());
        }
        let targets = self.instances(inside.into_iter(), None);
        self.contents.insert((scope, call), targets.clone());
        targets
    }

    /// The instances of a block as seen from a resource: those in the module instances it shares.
    pub fn block(&mut self, from: ResourceId, block: BlockId) -> Rc<Targets<'a>> {
        let index = self.index;
        let runs = &index.blocks[block].runs;
        let first = runs.first().map_or(from, |(_, run)| run.start);
        let (ours, theirs) = (
            &index.plan.resources[from].address.module,
            &index.plan.resources[first].address.module,
        );
        let shared = ours.iter().zip(theirs).take_while(|(a, b)| a.name == b.name).count();
        let scope = index.ancestry(index.scope_of(from)).nth(ours.len() - shared).unwrap_or(ROOT);
        let targets = self.blocks.entry((scope, block)).or_insert_with(|| {
            let prefix = |run: &std::ops::Range<ResourceId>| {
                &index.plan.resources[run.start].address.module[..shared]
            };
            let start = runs.partition_point(|(_, run)| prefix(run) < &ours[..shared]);
            let near = runs[start..].iter().take_while(|(_, run)| prefix(run) == &ours[..shared]);
            Targets::new(
                near.flat_map(|(_, run)| run.clone()).map(|id| (id, None)).collect(),
                false,
            )
        });
        targets.clone()
    }
}
