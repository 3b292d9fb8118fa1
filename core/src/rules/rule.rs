//! What a rule is.

use crate::catalog::{Catalog, TypeFacts};
use crate::finding::Hazard;
use crate::query::Context;
use crate::terms::Severity;

/// One rule, with the text that both `planlens explain` and `docs/rules` show.
#[derive(Debug)]
pub struct Rule {
    /// Its id, such as `in-use-delete`.
    pub id: &'static str,
    /// The severity that its findings usually have.
    pub severity: Severity,
    /// What it finds, in one line.
    pub summary: &'static str,
    /// When it fires.
    pub what: &'static str,
    /// Why that matters.
    pub why: &'static str,
    /// HCL that sets it off.
    pub example: &'static str,
    /// What to do instead.
    pub fix: &'static str,
    /// Whether it applies to a type with these facts; `None` if it needs no catalog entry.
    pub(super) covers: Option<fn(&TypeFacts) -> bool>,
    /// Finds its hazard in a plan.
    pub(super) check: fn(&Context<'_>) -> Vec<Hazard>,
}

impl Rule {
    /// The types and patterns that it covers, or `None` if it works for every type.
    pub fn types<'a>(&self, catalog: &'a Catalog) -> Option<Vec<&'a str>> {
        let covers = self.covers?;
        let covered = catalog
            .all()
            .chain(Catalog::verdicts().filter_map(|(name, holds)| Some((name, holds.facts()?))))
            .filter(|(_, facts)| covers(facts));
        let mut types: Vec<_> = covered.map(|(name, _)| name).collect();
        types.sort_unstable();
        types.dedup();
        Some(types)
    }
}
