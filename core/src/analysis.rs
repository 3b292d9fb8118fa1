//! Everything derived from one plan, for the rules and the report to draw on.

use crate::catalog::{Catalog, Types};
use crate::causes::Causes;
use crate::graph::{Index, Links, Order};
use crate::plan::Plan;

/// A plan with its dependencies, causes and order.
pub struct Analysis<'a> {
    /// The plan, masked, with its resources sorted by address.
    pub plan: &'a Plan,
    /// What is known about any type.
    pub catalog: &'a Catalog,
    /// What is known about each resource's type.
    pub types: Types<'a>,
    /// Finds resources and their configuration.
    pub index: Index<'a>,
    /// Who depends on whom.
    pub links: Links<'a>,
    /// Why each change happens.
    pub causes: Causes<'a>,
    /// The apply's steps.
    pub order: Order<'a>,
}

impl<'a> Analysis<'a> {
    /// Analyses a plan whose resources are sorted and masked.
    pub fn new(plan: &'a Plan, catalog: &'a Catalog) -> Self {
        let index = Index::new(plan);
        let types = Types::new(plan, catalog);
        let links = Links::new(&index, &types);
        let causes = Causes::new(&index, &links, &types);
        let order = Order::new(&index, &links);
        Self { plan, catalog, types, index, links, causes, order }
    }
}
