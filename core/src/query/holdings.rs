//! The indexes of who holds which value.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::namesakes::Namesakes;
use crate::plan::{Fingerprint, Resource, ResourceId, Value};

/// The types that can point at an object, each with its paths.
pub type With = BTreeMap<String, Vec<String>>;

/// An id or name that an object goes by, with its normalised fingerprint.
pub type Identifier<'a> = (&'a Value, Fingerprint);

/// Before the apply, or after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Time {
    Now,
    Planned,
}

/// A type or pattern, a path, and when its value is read.
pub type HoldingsKey<'a> = (&'a str, &'a str, Time);

/// One type and path of a [`With`], with what the objects of that type hold there.
pub struct Pointer<'a> {
    pub types: &'a str,
    pub path: &'a str,
    pub holdings: Rc<Holdings>,
}

/// The pointers of each [`With`], which is known by its address.
pub type Pointers<'a> = FxHashMap<(*const With, Time), Rc<[Pointer<'a>]>>;

/// The objects of one type, by what they hold at one path.
#[derive(Debug, Default)]
pub struct Holdings {
    pub by_value: FxHashMap<Fingerprint, Namesakes>,
    /// The unchanged ones whose value is hidden, by module instance and all together.
    pub hidden: FxHashMap<Option<usize>, Vec<ResourceId>>,
}

impl Time {
    pub fn values(self, resource: &Resource) -> &Value {
        if self == Self::Now { &resource.before } else { resource.planned() }
    }
}
