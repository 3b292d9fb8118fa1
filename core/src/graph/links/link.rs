//! One link, with its evidence.

use crate::plan::{Reference, ResourceId, first_name, overlaps};
use crate::terms::LinkReason;

/// One resource's dependency on another.
#[derive(Debug, Clone, Copy)]
pub struct Link<'a> {
    /// The resource that depends.
    pub dependent: ResourceId,
    /// The resource depended on.
    pub dependency: ResourceId,
    /// How it is known.
    pub reason: LinkReason,
    /// The dotted path of the dependent's attribute that holds the link.
    pub path: Option<&'a str>,
    /// The dependency's attribute that is read.
    pub target_attribute: Option<&'a str>,
    /// The reference as written, when it passes through a variable, local or module.
    pub via: Option<&'a Reference>,
    /// Whether the attribute's old value holds the dependency's id.
    pub holds_id: bool,
}

impl<'a> Link<'a> {
    /// The dependent's top-level attribute that holds the link.
    pub fn attribute(&self) -> Option<&'a str> {
        self.path.map(first_name)
    }

    /// Whether the link feeds the value at this dotted path, or something in or around it.
    pub fn feeds(&self, dotted: &str) -> bool {
        self.path.is_some_and(|path| overlaps(path, dotted))
    }
}
