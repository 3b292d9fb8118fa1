//! Phrases that many findings need.

use std::fmt::Display;

use super::Context;
use crate::plan::{Action, ResourceId};
use crate::report::CauseKind;

/// A sentence names this many things, and counts the rest.
const MOST_NAMED: usize = 3;

/// `a`, `a and b`, `a, b and c`, or `a, b, c and 4 more`.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let named = items.by_ref().take(MOST_NAMED).map(|item| item.to_string()).collect();
    join_named(named, items.count())
}

fn join_named(mut named: Vec<String>, others: usize) -> String {
    let last = match others {
        0 if named.len() < 2 => return named.concat(),
        0 => named.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    format!("{} and {last}", named.join(", "))
}

/// A regular verb that agrees with this many subjects.
pub fn verb(stem: &str, subjects: usize) -> String {
    format!("{stem}{}", if subjects == 1 { "s" } else { "" })
}

/// An error's wording from the catalog, as a reader sees it.
pub fn error_text(wording: &str) -> String {
    wording.replace(" ... ", " … ")
}

/// One word of a shell command.
pub fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// A clause to follow another, or nothing.
pub fn and_then(separator: &str, clause: Option<&str>) -> String {
    clause.map(|clause| format!("{separator}{clause}")).unwrap_or_default()
}

impl Context<'_> {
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
