//! Objects that have one name or hold one value, indexed by where they live.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::plan::{Fingerprint, ResourceId};

/// With no more than this many, an index costs more than it saves.
const FEW: usize = 8;
/// The parts of a place: region, account, project or resource group, and provider configuration.
const PARTS: usize = 4;
const ACCOUNT: usize = 1;
const PROVIDER: usize = 3;
/// The ways in which a place can show some parts and not others.
const SHAPES: usize = 1 << PARTS;

/// A place, with `None` for each part that the plan does not show.
pub type PlaceKey = [Option<Fingerprint>; PARTS];

/// Objects by the shape of their place, and the parts that it has in common with a sought one.
type View = FxHashMap<(usize, PlaceKey), SmallVec<[ResourceId; 2]>>;

/// Objects with one name, in the order in which they were added.
#[derive(Debug, Default)]
pub struct Namesakes {
    ids: SmallVec<[ResourceId; 2]>,
    /// One for each shape of place that is sought.
    views: OnceCell<Box<[OnceCell<View>; SHAPES]>>,
}

impl Namesakes {
    /// All are added before the first search.
    pub fn push(&mut self, id: ResourceId) {
        if self.ids.last() != Some(&id) {
            self.ids.push(id);
        }
    }

    pub fn all(&self) -> &[ResourceId] {
        &self.ids
    }

    /// Lists that hold all who may live where `sought` does, and few others.
    pub(super) fn around(
        &self,
        sought: ResourceId,
        place_of: impl Fn(ResourceId) -> PlaceKey,
    ) -> SmallVec<[&[ResourceId]; 1]> {
        if self.ids.len() <= FEW {
            return [self.all()].into();
        }
        let sought = place_of(sought);
        let own_shape = shape(&sought);
        let view = self.views.get_or_init(Box::default)[own_shape].get_or_init(|| {
            let mut view = View::default();
            for (id, place) in self.ids.iter().map(|&id| (id, place_of(id))) {
                let key = (shape(&place), compared(place, own_shape & shape(&place)));
                view.entry(key).or_default().push(id);
            }
            view
        });
        let lists = (0..SHAPES).filter_map(|it| view.get(&(it, compared(sought, own_shape & it))));
        lists.map(SmallVec::as_slice).collect()
    }
}

/// A bit for each part that is shown.
fn shape(place: &PlaceKey) -> usize {
    (0..PARTS).map(|part| usize::from(place[part].is_some()) << part).sum()
}

/// Only what both places show counts, and known accounts make the providers moot.
fn compared(place: PlaceKey, in_both: usize) -> PlaceKey {
    let has = |part: usize| in_both & (1 << part) != 0;
    std::array::from_fn(|part| {
        place[part].filter(|_| has(part) && !(part == PROVIDER && has(ACCOUNT)))
    })
}
