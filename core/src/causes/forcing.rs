//! The attributes that force a replacement.

use crate::catalog::Types;
use crate::diff::{Difference, may_differ};
use crate::graph::{Index, Links};
use crate::plan::{Path, Resource, ResourceId, Value, overlaps};
use crate::sorting::Sorting;

pub struct Finder<'f, 'a> {
    pub index: &'f Index<'a>,
    pub links: &'f Links<'a>,
    pub types: &'f Types<'a>,
}

impl<'a> Finder<'_, 'a> {
    /// What the input marks, narrowed to the elements and fields that differ.
    pub fn marked(&self, id: ResourceId) -> Vec<Difference<'a>> {
        let resource = self.resource(id);
        let mut paths: Vec<&Path> = resource.replace_paths.iter().collect();
        paths.order();
        paths.dedup_by(|inner, outer| inner.0.starts_with(&outer.0));
        let narrow = |path: &Path| {
            let parts = self.changed_parts(id, Difference::at(resource, path));
            if parts.is_empty() { vec![Difference::at(resource, path)] } else { parts }
        };
        paths.into_iter().flat_map(narrow).collect()
    }

    /// For input that marks nothing: what differs at the paths that the catalog says cannot change.
    pub fn by_catalog(&self, id: ResourceId) -> Vec<Difference<'a>> {
        let fixed = self.types.of(id).forces_replacement();
        let mut parts = self.changed(id);
        parts.retain(|part| fixed.iter().any(|path| part.is_at(|dotted| overlaps(path, dotted))));
        parts
    }

    /// Every part of the resource that the plan really changes.
    pub fn changed(&self, id: ResourceId) -> Vec<Difference<'a>> {
        let resource = self.resource(id);
        // Most attributes of a replacement are unknown, so those are weeded out before paths are made.
        let whole = resource.after.members().filter_map(|(name, after)| {
            let before = resource.before.get(name);
            let counts = match after {
                Value::Unknown => self.is_fed(id, before, name, false),
                _ => may_differ(before, after),
            };
            counts.then(|| Difference::of_attribute(name, before, after))
        });
        // A replacement is planned from scratch, so blocks that the provider filled in look removed.
        let is_dropped_default = |part: &Difference<'_>| {
            resource.is_created() && part.after.is_blank() && !self.is_set(id, part)
        };
        whole
            .filter(|whole| !is_dropped_default(whole))
            .flat_map(|whole| self.changed_parts(id, whole))
            .collect()
    }

    /// An unknown value counts only where the configuration feeds it. Elsewhere the provider is
    /// just computing it again.
    fn changed_parts(&self, id: ResourceId, whole: Difference<'a>) -> Vec<Difference<'a>> {
        let mut parts = whole.parts(self.types.of(id));
        parts.retain(|part| {
            let is_in_element = || part.whole_path().is(|path| path.contains("]."));
            *part.after != Value::Unknown
                || part.is_at(|dotted| self.is_fed(id, part.before, dotted, is_in_element()))
        });
        parts
    }

    fn is_set(&self, id: ResourceId, part: &Difference<'_>) -> bool {
        self.index
            .config_of(id)
            .is_some_and(|block| block.arguments.iter().any(|a| part.is_at(|at| a.is_within(at))))
    }

    fn is_fed(&self, id: ResourceId, before: &Value, dotted: &str, is_in_element: bool) -> bool {
        let arguments = self.index.config_of(id).into_iter().flat_map(|block| &block.arguments);
        let mut computed = arguments.filter(|argument| argument.expression.constant.is_none());
        let is_map_entry = |path: &str| {
            !is_in_element && dotted.strip_prefix(path).is_some_and(|rest| rest.starts_with('.'))
        };
        let holds_changing_id = || {
            let mut links = self.links.dependencies(id).filter(|link| link.feeds(dotted));
            links.any(|link| {
                let source = self.resource(link.dependency);
                source.is_created()
                    && (link.path == Some(dotted)
                        || source.before.get("id").same_as(before) == Some(true))
            })
        };
        computed.any(|argument| argument.is_within(dotted) || is_map_entry(&argument.path))
            || holds_changing_id()
    }

    fn resource(&self, id: ResourceId) -> &'a Resource {
        &self.index.plan.resources[id]
    }
}
