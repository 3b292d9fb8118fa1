//! The tree of module instances that a plan's addresses spell out.

use std::hash::{DefaultHasher, Hash, Hasher};

use planlens_core::report::{Address, ModuleStep};
use rustc_hash::{FxHashMap, FxHashSet};

pub type ModuleId = usize;
pub const ROOT: ModuleId = 0;
/// A pattern for this many module calls spells out their names.
const MAX_NAMED_LOOKALIKES: usize = 3;

#[derive(Debug, Default)]
pub struct Module {
    /// It comes before its children. The root is its own parent.
    pub parent: ModuleId,
    pub depth: usize,
    pub address: String,
    /// The call's name: `app` in `module.app["a"]`.
    pub call: String,
    /// The last part of the address: `module.app["a"]`.
    pub step: String,
    /// The pattern, `module.app[*]`, for it and its call's other instances, if it has a key.
    pub instances: Option<String>,
    /// The pattern, such as `module.team_*`, for it and the sibling calls that hold the same blocks.
    pub lookalikes: Option<String>,
    /// A hash of each block and module call in it.
    contents: FxHashSet<u64>,
}

pub struct ModuleTree {
    modules: Vec<Module>,
    children: FxHashMap<(ModuleId, ModuleStep), ModuleId>,
    /// The module of the last address.
    latest: ModuleId,
}

impl ModuleTree {
    pub fn new() -> Self {
        Self { modules: vec![Module::default()], children: FxHashMap::default(), latest: ROOT }
    }

    /// The module that an address is in, and the rest of the address. Addresses come sorted, so
    /// only the steps that the last one did not have are parsed.
    pub fn locate<'a>(&mut self, address: &'a str) -> Option<(ModuleId, &'a str)> {
        let mut id = self.latest;
        while self.within(id, address).is_none() {
            id = self.modules[id].parent;
        }
        let rest = self.within(id, address)?;
        if rest.starts_with("module.") {
            id = self.descend(id, Address::parse(rest)?.module);
        }
        self.latest = id;
        Some((id, self.within(id, address)?))
    }

    /// Records that a module holds a block.
    pub fn add(&mut self, id: ModuleId, block: &str) {
        self.modules[id].contents.insert(hash(block));
    }

    fn within<'a>(&self, id: ModuleId, address: &'a str) -> Option<&'a str> {
        match id {
            ROOT => Some(address),
            _ => address.strip_prefix(&self.modules[id].address)?.strip_prefix('.'),
        }
    }

    fn descend(&mut self, mut id: ModuleId, path: Vec<ModuleStep>) -> ModuleId {
        for step in path {
            id = *self.children.entry((id, step)).or_insert_with_key(|(parent, step)| {
                let (outer, text) = (&self.modules[*parent], step.to_string());
                let module = Module {
                    parent: *parent,
                    depth: outer.depth + 1,
                    address: join(&outer.address, &text),
                    call: step.name.to_string(),
                    step: text,
                    instances: step.key.as_ref().map(|_| ["module.", &step.name, "[*]"].concat()),
                    ..Module::default()
                };
                self.modules.push(module);
                self.modules.len() - 1
            });
        }
        id
    }

    pub fn finish(self) -> Vec<Module> {
        let mut modules = self.modules;
        let mut families: FxHashMap<(ModuleId, u64), Vec<ModuleId>> = FxHashMap::default();
        for id in (1..modules.len()).rev() {
            let shape =
                std::mem::take(&mut modules[id].contents).into_iter().fold(0, u64::wrapping_add);
            let (parent, entry) = (modules[id].parent, hash((&modules[id].call, shape)));
            modules[parent].contents.insert(entry);
            if modules[id].instances.is_none() {
                families.entry((parent, shape)).or_default().push(id);
            }
        }
        for family in families.values().filter(|family| family.len() > 1) {
            let names: Vec<&str> = family.iter().rev().map(|&id| &*modules[id].call).collect();
            let pattern = if names.len() <= MAX_NAMED_LOOKALIKES {
                format!("module.{{{}}}", names.join(","))
            } else {
                format!("module.{}*", names.into_iter().reduce(common_prefix).unwrap_or_default())
            };
            family.iter().for_each(|&id| modules[id].lookalikes = Some(pattern.clone()));
        }
        modules
    }
}

/// An address inside a module, which may be the root.
pub fn join(module: &str, local: &str) -> String {
    if module.is_empty() { local.to_owned() } else { [module, local].join(".") }
}

pub fn common_prefix<'a>(a: &'a str, b: &'a str) -> &'a str {
    let shared = a.chars().zip(b.chars()).take_while(|(x, y)| x == y);
    &a[..shared.map(|(c, _)| c.len_utf8()).sum()]
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
