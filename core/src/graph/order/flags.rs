//! Decides which deletes are `create_before_destroy` where the input does not say.

use crate::graph::{Index, Links};

/// One object's `create_before_destroy`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Flag {
    pub is_set: bool,
    pub is_guess: bool,
}

/// The flag is declared for a whole block and spreads to all that the block depends on, so an
/// object has it if a sibling or a dependent does.
pub fn create_before_destroy(index: &Index<'_>, links: &Links<'_>) -> Vec<Flag> {
    let resources = &index.plan.resources;
    let mut inherited = vec![false; index.blocks.len()];
    let is_declared =
        |id| index.config_of(id).is_some_and(|block| block.lifecycle.create_before_destroy);
    for id in (0..resources.len())
        .filter(|id| resources[*id].create_before_destroy == Some(true) || is_declared(*id))
    {
        inherited[index.block_of(id)] = true;
        match index.stored(id) {
            Some(stored) => stored.all.iter().for_each(|block| inherited[*block] = true),
            None => links
                .dependencies(id)
                .for_each(|link| inherited[index.block_of(link.dependency)] = true),
        }
    }
    let flag =
        |(id, resource): (usize, &crate::plan::Resource)| match resource.create_before_destroy {
            Some(is_set) => Flag { is_set, is_guess: false },
            None => Flag { is_set: inherited[index.block_of(id)], is_guess: true },
        };
    resources.iter().enumerate().map(flag).collect()
}
