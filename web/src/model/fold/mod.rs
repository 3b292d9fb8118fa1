//! Folds a plan's resources into few enough units to read.
//!
//! A *stack* merges siblings, such as the instances of one `for_each`, block by block, so a
//! thousand copies of a cascade keep the shape of one. A *closed module* becomes a single unit.

mod places;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use planlens_core::report::{ChangeAction, Severity};

use super::index::{Index, Resource, ResourceId};
use super::modules::join;
use super::words;
use places::{Place, Places};

/// More siblings than this are stacked.
const MAX_SIBLINGS: usize = 6;
/// A plan is folded further until it has no more units than this.
const MAX_UNITS: usize = 80;
/// How many siblings one unfolding takes off a stack.
const UNSTACK_COUNT: usize = 6;

/// Something that is folded, by its address or pattern.
#[derive(Debug, Clone, PartialEq)]
pub enum Fold {
    Module(String),
    Stack(String),
}

/// What the user has opened and closed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Folds {
    closed: HashMap<String, bool>,
    unstacked: HashMap<String, usize>,
}

impl Folds {
    pub fn open(&mut self, fold: Fold) {
        match fold {
            Fold::Module(path) => drop(self.closed.insert(path, false)),
            Fold::Stack(pattern) => *self.unstacked.entry(pattern).or_default() += UNSTACK_COUNT,
        }
    }

    pub fn close(&mut self, module: String) {
        self.closed.insert(module, true);
    }

    fn unstacked(&self, pattern: &str) -> usize {
        self.unstacked.get(pattern).copied().unwrap_or(0)
    }
}

/// One row of the list or node of the graph: a resource, a stack or a closed module.
#[derive(Debug, Clone, PartialEq)]
pub struct Unit {
    /// The address or pattern of the module that it is shown in.
    pub module: String,
    /// Its address or pattern within that.
    pub name: String,
    /// Its members' action; for a module, the most destructive one.
    pub action: Option<ChangeAction>,
    pub severity: Option<Severity>,
    pub members: Vec<ResourceId>,
    /// What to open to see more. `None` for a single resource.
    pub fold: Option<Fold>,
}

impl Unit {
    pub fn address(&self) -> String {
        join(&self.module, &self.name)
    }

    pub fn is_module(&self) -> bool {
        matches!(self.fold, Some(Fold::Module(_)))
    }

    /// What a selection calls it. A stack has one unit for each action.
    pub fn key(&self) -> String {
        let kind = if self.is_module() { "module" } else { words::action_class(self.action) };
        format!("{kind}:{}", self.address())
    }
}

pub struct Folding {
    pub units: Vec<Unit>,
    /// Each resource's unit, if it is shown.
    pub unit_of: Vec<Option<usize>>,
}

impl Folding {
    /// The units grouped by module, the root module first, each with whether it starts a group.
    pub fn by_module(&self) -> Vec<(usize, bool)> {
        let mut firsts = HashMap::from([("", 0)]);
        let numbered = self.units.iter().zip(1..);
        let groups: Vec<usize> =
            numbered.map(|(unit, n)| *firsts.entry(&unit.module).or_insert(n)).collect();
        let mut order: Vec<usize> = (0..groups.len()).collect();
        order.sort_by_key(|&unit| groups[unit]);
        order.into_iter().map(|unit| (unit, groups[unit] == unit + 1)).collect()
    }
}

/// How hard to fold.
#[derive(Clone, Copy)]
struct Level {
    stack_lookalikes: bool,
    close_from_depth: usize,
    stack_types: bool,
}

const fn level(stack_lookalikes: bool, close_from_depth: usize, stack_types: bool) -> Level {
    Level { stack_lookalikes, close_from_depth, stack_types }
}

const GENTLE_LEVELS: [Level; 5] = [
    level(false, usize::MAX, false),
    level(true, usize::MAX, false),
    level(true, usize::MAX, true),
    level(true, 2, true),
    level(true, 1, false),
];
const HARDEST_LEVEL: Level = level(true, 1, true);

/// Folds the `shown` resources. The `pinned` one is taken out of any stack that would hide it.
pub fn fold(index: &Index, shown: &[bool], folds: &Folds, pinned: Option<ResourceId>) -> Folding {
    // The level ignores what the user opened, or opening one thing would close others.
    let fits = |&level: &Level| {
        let folder = Folder { index, shown, folds: &Folds::default(), pinned: None, level };
        folder.units(MAX_UNITS).units.len() <= MAX_UNITS
    };
    let level = GENTLE_LEVELS.into_iter().find(fits).unwrap_or(HARDEST_LEVEL);
    let pinned = pinned.filter(|&id| shown[id]);
    Folder { index, shown, folds, pinned, level }.units(usize::MAX)
}

struct Folder<'a> {
    index: &'a Index,
    shown: &'a [bool],
    folds: &'a Folds,
    pinned: Option<ResourceId>,
    level: Level,
}

/// What the resources of one unit have in common, besides their place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Likeness<'a> {
    Module,
    Name(&'a str, Option<ChangeAction>),
    Block(&'a str, Option<ChangeAction>),
    Type(&'a str, Option<ChangeAction>),
}

impl Likeness<'_> {
    fn name(self) -> String {
        match self {
            Self::Module => String::new(),
            Self::Name(name, _) => name.to_owned(),
            Self::Block(block, _) => format!("{block}[*]"),
            Self::Type(kind, _) => format!("{kind}.*"),
        }
    }
}

impl<'a> Folder<'a> {
    fn resources(&self) -> impl Iterator<Item = (ResourceId, &'a Resource)> {
        self.index.resources.iter().enumerate().filter(|&(id, _)| self.shown[id])
    }

    /// Stops once there are more than `limit` units.
    fn units(&self, limit: usize) -> Folding {
        let places = Places::new(self);
        let mut siblings: HashMap<_, Siblings> = HashMap::new();
        for (_, resource) in self.resources() {
            siblings.entry((resource.module, self.family(resource))).or_default().count += 1;
        }
        let mut ids = HashMap::new();
        let mut folding = Folding { units: Vec::new(), unit_of: vec![None; self.shown.len()] };
        for (id, resource) in self.resources() {
            let (place_id, place) = places.of(resource.module);
            let family = self.family(resource);
            let unstacked = || self.folds.unstacked(&join(&place.path, &family.name()));
            let siblings = siblings.entry((resource.module, family)).or_default();
            let likeness = if place.closed {
                Likeness::Module
            } else if siblings.next_is_stacked(unstacked) && self.pinned != Some(id) {
                family
            } else {
                Likeness::Name(&resource.local, resource.action)
            };
            let unit_id = *ids.entry((place_id, likeness)).or_insert_with(|| {
                folding.units.push(empty_unit(place, likeness));
                folding.units.len() - 1
            });
            let unit = &mut folding.units[unit_id];
            unit.members.push(id);
            unit.action = unit.action.into_iter().chain(resource.action).min();
            unit.severity = unit.severity.max(resource.severity);
            folding.unit_of[id] = Some(unit_id);
            if folding.units.len() > limit {
                break;
            }
        }
        folding.units.iter_mut().for_each(|unit| self.name_lone_member(unit));
        folding
    }

    fn family(&self, resource: &'a Resource) -> Likeness<'a> {
        if self.level.stack_types {
            Likeness::Type(&resource.kind, resource.action)
        } else {
            Likeness::Block(&resource.block, resource.action)
        }
    }

    /// A stack of one is clearer as the resource itself.
    fn name_lone_member(&self, unit: &mut Unit) {
        if let (&[id], Some(Fold::Stack(_))) = (unit.members.as_slice(), &unit.fold) {
            let resource = &self.index.resources[id];
            unit.module.clone_from(&self.index.modules[resource.module].address);
            unit.name.clone_from(&resource.local);
            unit.fold = None;
        }
    }
}

fn empty_unit(place: &Place, likeness: Likeness) -> Unit {
    let (module, name) = (place.path.clone(), likeness.name());
    let (module, name, fold) = match likeness {
        Likeness::Module => (place.outer.clone(), place.step.clone(), Some(Fold::Module(module))),
        Likeness::Name(..) => (module, name, place.stack.clone().map(Fold::Stack)),
        Likeness::Block(..) | Likeness::Type(..) => {
            let stack = place.stack.clone().unwrap_or_else(|| join(&module, &name));
            (module, name, Some(Fold::Stack(stack)))
        }
    };
    Unit { module, name, action: None, severity: None, members: Vec::new(), fold }
}

/// Things that could be stacked together.
#[derive(Default)]
struct Siblings {
    count: usize,
    seen: usize,
}

impl Siblings {
    fn next_is_stacked(&mut self, unstacked: impl FnOnce() -> usize) -> bool {
        self.seen += 1;
        self.count > MAX_SIBLINGS && self.seen > unstacked()
    }
}
