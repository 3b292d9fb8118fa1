//! Folds a plan's resources into few enough units to read.
//!
//! A *stack* merges siblings, such as the instances of one `for_each`, block by block, so a
//! thousand copies of a cascade keep the shape of one. A *closed module* becomes a single unit.

mod level;
mod opened;
mod places;
#[cfg(test)]
mod tests;

use planlens_core::report::{ChangeAction, Severity};
use rustc_hash::FxHashMap;

use super::index::{Index, Resource, ResourceId};
use super::modules::join;
use super::words;
pub use level::Level;
pub use opened::{Fold, Folds};
use places::{Place, Places};

/// The list is folded further until it has no more units than this.
const MAX_UNITS: usize = 80;

/// One row of the list or node of the graph: a resource, a stack, a closed module or a bundle.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Unit {
    /// The address or pattern of the module that it is shown in.
    pub module: String,
    /// Its address or pattern within that. A bundle has words instead, such as `8 updates`.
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

    pub fn is_bundle(&self) -> bool {
        matches!(self.fold, Some(Fold::Bundle(_)))
    }

    /// What a selection calls it. A stack has one unit for each action.
    pub fn key(&self) -> String {
        if let Some(Fold::Bundle(key)) = &self.fold {
            return key.clone();
        }
        let kind = if self.is_module() { "module" } else { words::action_class(self.action) };
        format!("{kind}:{}", self.address())
    }
}

#[derive(Clone, Default)]
pub struct Folding {
    pub units: Vec<Unit>,
    /// Each resource's unit, if it is shown.
    pub unit_of: Vec<Option<usize>>,
}

impl Folding {
    /// The units grouped by module, the root module first, each with whether it starts a group.
    pub fn by_module(&self) -> Vec<(usize, bool)> {
        let mut firsts = FxHashMap::from_iter([("", 0)]);
        let numbered = self.units.iter().zip(1..);
        let groups: Vec<usize> =
            numbered.map(|(unit, n)| *firsts.entry(&unit.module).or_insert(n)).collect();
        let mut order: Vec<usize> = (0..groups.len()).collect();
        order.sort_by_key(|&unit| groups[unit]);
        order.into_iter().map(|unit| (unit, groups[unit] == unit + 1)).collect()
    }
}

/// Folds the `shown` resources for the list. The `pinned` one is taken out of any stack that would
/// hide it.
pub fn fold(index: &Index, shown: &[bool], folds: &Folds, pinned: Option<ResourceId>) -> Folding {
    // The level ignores what the user opened, or opening one thing would close others.
    let untouched = Folds::default();
    let within_limit = |level| {
        let folder = Folder { index, shown, folds: &untouched, pinned: &[], level };
        Some((level, folder.within(MAX_UNITS)?))
    };
    let level = match Level::FOR_LISTS.into_iter().find_map(within_limit) {
        Some((_, folding)) if pinned.is_none() && *folds == untouched => return folding,
        Some((level, _)) => level,
        None => Level::HARDEST,
    };
    Folder { index, shown, folds, pinned: pinned.as_slice(), level }.all()
}

/// Folds the `shown` resources at one level.
pub struct Folder<'a> {
    pub index: &'a Index,
    pub shown: &'a [bool],
    pub folds: &'a Folds,
    /// These stay out of stacks, and their modules stay open unless the user closes them.
    pub pinned: &'a [ResourceId],
    pub level: Level,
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

    pub fn all(&self) -> Folding {
        self.within(usize::MAX).unwrap_or_default()
    }

    /// `None` if that takes more than `limit` units.
    pub fn within(&self, limit: usize) -> Option<Folding> {
        let places = Places::new(self, limit)?;
        let mut siblings: FxHashMap<_, Siblings> = FxHashMap::default();
        for (_, resource) in self.resources() {
            siblings.entry((resource.module, self.family(resource))).or_default().count += 1;
        }
        let mut ids = FxHashMap::default();
        let mut folding = Folding { units: Vec::new(), unit_of: vec![None; self.shown.len()] };
        for (id, resource) in self.resources() {
            let (place_id, place) = places.of(resource.module);
            let family = self.family(resource);
            let unstacked = || self.folds.taken_from(|| join(&place.path, &family.name()));
            let siblings = siblings.entry((resource.module, family)).or_default();
            let likeness = if place.closed {
                Likeness::Module
            } else if siblings.next_is_stacked(self.level, unstacked) && !self.pinned.contains(&id)
            {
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
                return None;
            }
        }
        folding.units.iter_mut().for_each(|unit| self.name_lone_member(unit));
        Some(folding)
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
    Unit { module, name, fold, ..Unit::default() }
}

/// Things that could be stacked together.
#[derive(Default)]
struct Siblings {
    count: usize,
    seen: usize,
}

impl Siblings {
    fn next_is_stacked(&mut self, level: Level, unstacked: impl FnOnce() -> usize) -> bool {
        self.seen += 1;
        self.count > level.max_siblings && self.seen > unstacked()
    }
}
