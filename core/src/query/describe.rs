//! A resource and its causes, in words.

use super::Context;
use crate::plan::{Action, ResourceId};
use crate::terms::CauseKind;
use crate::wording::list;

impl<'a> Context<'a> {
    pub fn address(&self, id: ResourceId) -> String {
        self.index.addresses[id].clone()
    }

    pub fn addresses(&self, ids: &[ResourceId]) -> String {
        list(ids.iter().map(|&id| &self.index.addresses[id]))
    }

    /// What becomes of an object that the plan destroys.
    pub fn replaced_or_deleted(&self, id: ResourceId) -> &'static str {
        if self.resource(id).action == Action::Replace { "replaced" } else { "deleted" }
    }

    /// Why the plan changes a resource, and where that starts if it is further back.
    pub fn why(&self, id: ResourceId) -> String {
        let causes = self.causes.of(id);
        let why = self.own_causes(id);
        let root = self.root_causes(id).find(|&root| root != id);
        match root.filter(|&root| !self.causes.of(root).direct.is_empty()) {
            Some(root) if causes.direct.iter().all(|cause| cause.from == Some(root)) => {
                format!("{why}: {}", self.own_causes(root))
            }
            Some(root) => {
                format!("{why}. It starts at {}: {}", self.address(root), self.own_causes(root))
            }
            None if self.is_edited(id) && !causes.forcing.is_empty() => {
                format!("{why}, which forces a replacement")
            }
            None => why,
        }
    }

    /// Each (resource, top-level attribute) whose change starts the replacement of `id`.
    pub fn edits_behind(&self, id: ResourceId) -> Vec<(ResourceId, &'a str)> {
        let roots = self.root_causes(id).filter(|&root| !self.is_replaced_on_request(root));
        roots
            .flat_map(|root| {
                self.forcing_attributes(root).into_iter().map(move |name| (root, name))
            })
            .collect()
    }

    /// Such edits in words, in a finding about `id`.
    pub fn describe_edits(&self, id: ResourceId, edits: &[(ResourceId, &str)]) -> Option<String> {
        let by_resource = edits.chunk_by(|a, b| a.0 == b.0).map(|edits| {
            let (root, names) = (edits[0].0, list(edits.iter().map(|(_, name)| name)));
            if root == id { names } else { format!("{names} on {}", self.address(root)) }
        });
        (!edits.is_empty()).then(|| format!("the change to {}", list(by_resource)))
    }

    fn is_edited(&self, id: ResourceId) -> bool {
        self.causes.of(id).direct.iter().all(|cause| cause.kind == CauseKind::Edit)
    }

    fn own_causes(&self, id: ResourceId) -> String {
        match self.causes.of(id).direct.as_slice() {
            [] => "the plan changes it".into(),
            [only] => only.message.clone(),
            [stated, ..] if self.is_replaced_on_request(id) => stated.message.clone(),
            [first, second] => format!("{}; {}", first.message, second.message),
            [first, rest @ ..] => format!("{}, among {} causes", first.message, rest.len() + 1),
        }
    }
}
