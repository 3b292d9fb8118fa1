//! The resource types in a plan, and which of them a rule means.

use rustc_hash::{FxHashMap, FxHashSet};

use super::question::Side;
use crate::glob::Glob;
use crate::policy::pattern::Patterns;
use crate::query::Context;

/// Each type that an object has or had, with all its names.
pub(super) struct PlanTypes<'a>(FxHashMap<&'a str, Vec<&'a str>>);

impl<'a> PlanTypes<'a> {
    pub fn new(cx: &Context<'a>) -> Self {
        let (catalog, mut types) = (cx.catalog, FxHashMap::default());
        for resource in &cx.plan.resources {
            for side in [Side::Was, Side::Will] {
                types
                    .entry(&*side.address(resource).type_name)
                    .or_insert_with_key(|name| catalog.names(name));
            }
        }
        Self(types)
    }

    /// Those that match by any of their names, in any case.
    pub fn matching(&self, patterns: &Patterns) -> FxHashSet<&'a str> {
        patterns.each.iter().flat_map(|glob| self.matching_one(glob)).collect()
    }

    pub fn matching_one(&self, glob: &Glob) -> impl Iterator<Item = &'a str> {
        let types = self.0.iter();
        types
            .filter(|(_, names)| names.iter().any(|it| glob.matches_in_any_case(it)))
            .map(|it| *it.0)
    }
}
