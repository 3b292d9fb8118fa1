//! Objects that only change their address.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::plan::ResourceId;

/// The instances of one counted block, or of one block in a counted module.
#[derive(Debug, Clone)]
pub struct Shift<'a> {
    /// The counted block or module call, without keys.
    pub name: String,
    /// The instances, by index.
    pub members: Vec<ResourceId>,
    /// The position of the counted module call in the address; `None` if the block is counted.
    pub module: Option<usize>,
    /// The attribute that identifies an item.
    pub attribute: &'a str,
    /// Each (instance that has an item now, instance that gets it).
    pub moves: Vec<(ResourceId, ResourceId)>,
}

/// Every shifted list of a plan.
#[derive(Debug, Default)]
pub struct Shifts<'a> {
    pub lists: Vec<Shift<'a>>,
    /// The instances whose item moves to another index.
    pub givers: FxHashSet<ResourceId>,
    /// The instances that get an item from another index.
    pub takers: FxHashSet<ResourceId>,
}

/// A deleted object that comes back under another address.
#[derive(Debug, Clone)]
pub struct Rename {
    /// The new object, or the first of several that match.
    pub to: ResourceId,
    /// Whether it is the only match.
    pub is_clear: bool,
    /// Whether all the values agree, not just the name.
    pub is_identical: bool,
}

/// Renames by the deleted object.
pub type Renames = BTreeMap<ResourceId, Rename>;
