//! Where each module instance is shown once its stacks and closed ancestors are folded.

use rustc_hash::FxHashMap;

use super::{Folder, Siblings};
use crate::model::modules::{Module, ModuleId, ROOT, join};

/// A module as it is shown. Several instances share one when they are stacked.
#[derive(Default)]
pub struct Place {
    /// Its address, with a pattern for each stacked step.
    pub path: String,
    /// The path of the place around it.
    pub outer: String,
    /// The last step of the path.
    pub step: String,
    /// The path of the outermost stack that it is in.
    pub stack: Option<String>,
    pub closed: bool,
    /// The path that it has while all that can be stacked is.
    stacked_path: String,
}

pub struct Places {
    places: Vec<Place>,
    place_of: Vec<usize>,
}

impl Places {
    /// `None` once more than `limit` places hold a resource, since each of those takes a unit.
    pub(super) fn new(folder: &Folder, limit: usize) -> Option<Self> {
        let modules = &folder.index.modules;
        let mut holds = vec![false; modules.len()];
        folder.resources().for_each(|(_, resource)| holds[resource.module] = true);
        let used = with_ancestors(modules, (0..modules.len()).filter(|&id| holds[id]));
        let pinned = folder.pinned.iter().filter(|&&id| folder.shown[id]);
        let pinned = with_ancestors(modules, pinned.map(|&id| folder.index.resources[id].module));
        let patterns: Vec<(ModuleId, Option<&str>)> = (1..modules.len())
            .filter(|&id| used[id])
            .map(|id| (id, pattern(&modules[id], folder.level.stack_lookalikes)))
            .collect();
        let mut siblings: FxHashMap<_, Siblings> = FxHashMap::default();
        for &(id, pattern) in &patterns {
            siblings.entry((modules[id].parent, pattern)).or_default().count += 1;
        }

        let (mut places, mut place_of) = (vec![Place::default()], vec![0; modules.len()]);
        let (mut ids, mut holding) = (FxHashMap::default(), 0);
        for &(id, pattern) in &patterns {
            let module = &modules[id];
            let outer_id = place_of[module.parent];
            if places[outer_id].closed {
                place_of[id] = outer_id;
                continue;
            }
            let siblings = siblings.entry((module.parent, pattern)).or_default();
            let stacked_as = pattern.filter(|pattern| {
                let unstacked =
                    || folder.folds.taken_from(|| join(&places[outer_id].path, pattern));
                siblings.next_is_stacked(folder.level, unstacked) && !pinned[id]
            });
            let step = stacked_as.unwrap_or(&module.step);
            place_of[id] = *ids.entry((outer_id, step)).or_insert_with(|| {
                let outer = &places[outer_id];
                let path = join(&outer.path, step);
                let by_default = module.depth >= folder.level.close_from_depth && !pinned[id];
                let stacked_path = join(&outer.stacked_path, pattern.unwrap_or(step));
                // What comes out of an open stack stays open.
                let was_opened = folder.folds.is_closed(&stacked_path) == Some(false);
                let place = Place {
                    closed: folder.folds.is_closed(&path).unwrap_or(by_default && !was_opened),
                    stacked_path,
                    stack: outer.stack.clone().or_else(|| stacked_as.map(|_| path.clone())),
                    outer: outer.path.clone(),
                    step: step.to_owned(),
                    path,
                };
                holding += usize::from(holds[id] || place.closed);
                places.push(place);
                places.len() - 1
            });
            if holding > limit {
                return None;
            }
        }
        Some(Self { places, place_of })
    }

    pub fn of(&self, module: ModuleId) -> (usize, &Place) {
        (self.place_of[module], &self.places[self.place_of[module]])
    }
}

/// What the module and its siblings would be called as a stack.
fn pattern(module: &Module, lookalikes: bool) -> Option<&str> {
    module.instances.as_deref().or(module.lookalikes.as_deref().filter(|_| lookalikes))
}

fn with_ancestors(modules: &[Module], starts: impl Iterator<Item = ModuleId>) -> Vec<bool> {
    let mut marked = vec![false; modules.len()];
    marked[ROOT] = true;
    for mut id in starts {
        while !std::mem::replace(&mut marked[id], true) {
            id = modules[id].parent;
        }
    }
    marked
}
