//! The layers' catalog entries as one catalog. Nearly any entry can take a finding away, so those
//! that no earlier layer has opened count only for what they add.

use super::{Layer, Layers};
use crate::catalog::{Catalog, TypeFacts};
use crate::glob::matches_name;
use crate::policy::Policy;
use crate::report::PlanReport;
use crate::{Error, ErrorCode};

/// The catalog without what may only add, from one layer on. What it finds stands.
#[derive(Debug, Clone)]
pub(crate) struct Floor {
    pub catalog: Catalog,
    /// That layer's name.
    pub layer: String,
    /// The name of the layer that has not opened its types.
    pub held_by: String,
}

impl Floor {
    /// Puts what was `found` with this catalog into the report that the whole one gave.
    pub fn uphold(&self, found: PlanReport, report: &mut PlanReport) {
        let Self { layer, held_by, .. } = self;
        if let Some(kept) = report.keep_verdict_of(found) {
            report.notices.push(format!(
                "the `catalog` of {layer} speaks against {kept}, which stands: {held_by} does not \
                 list its types in `open.catalog`"
            ));
        }
        report.headline = crate::assemble::headline(report);
    }
}

impl Policy {
    /// To be called after each new layer, whose entries it checks.
    pub(super) fn join_catalogs(&mut self) -> Result<(), Error> {
        let layers = &self.layers;
        (self.catalog, self.floors) = (layers.catalog(layers.0.len()), Vec::new());
        for (position, layer) in layers.0.iter().enumerate() {
            let mut held_by = None;
            for (key, facts) in &layer.catalog {
                let Some(closing) = layers.closing_type(position, key, facts) else { continue };
                if let Some(field) = facts.excusing_key() {
                    let message = format!(
                        "`catalog.{key}.{field}` could take findings away, and {} does not list \
                         every type that it is about in `open.catalog`",
                        closing.name
                    );
                    return Err(Error::new(ErrorCode::BadPolicy, message));
                }
                held_by = Some(closing.name.clone());
            }
            self.floors.extend(held_by.map(|held_by| Floor {
                catalog: layers.catalog(position),
                layer: layer.name.clone(),
                held_by,
            }));
        }
        Ok(())
    }
}

impl Layers {
    /// The entries of the first so many layers, and the opened ones of the rest. Later ones lead.
    fn catalog(&self, whole_layers: usize) -> Catalog {
        let mut entries = Vec::new();
        for (position, layer) in self.0.iter().enumerate().rev() {
            for (key, facts) in &layer.catalog {
                if position < whole_layers || self.closing_type(position, key, facts).is_none() {
                    entries.push((key.clone(), facts.clone()));
                }
            }
        }
        Catalog::with_entries(entries)
    }

    /// The layer before `position` that has a say in a table's types, and has not opened them.
    fn closing_type(&self, position: usize, key: &str, facts: &TypeFacts) -> Option<&Layer> {
        let names = || facts.aliases.iter().map(String::as_str).chain([key]);
        let mut earlier = self.binding().iter().take(position).enumerate();
        let closing = earlier.find(|(at, layer)| {
            let describes = |name: &str| {
                layer.catalog.keys().any(|own| matches_name(own, name) || matches_name(name, own))
            };
            names().any(|name| (*at == 0 || describes(name)) && !layer.open.opens_type(name))
        });
        closing.map(|(_, layer)| layer)
    }
}
