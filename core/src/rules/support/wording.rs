//! Phrases that many findings need.

use super::Context;
use crate::plan::{Action, ResourceId};
use crate::report::CauseKind;

/// A sentence names this many things, and counts the rest.
const MOST_NAMED: usize = 3;

/// `a`, `a and b`, `a, b and c`, or `a, b, c and 4 more`.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let mut named: Vec<_> = items.by_ref().take(MOST_NAMED).collect();
    let last = match items.count() {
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

impl Context<'_> {
    pub fn address(&self, id: ResourceId) -> String {
        self.resource(id).address.to_string()
    }

    pub fn addresses(&self, ids: &[ResourceId]) -> String {
        let named = ids.iter().enumerate().map(|(at, &id)| match at < MOST_NAMED {
            true => self.address(id),
            false => String::new(),
        });
        list(named)
    }

    /// `replaced` or `deleted`.
    pub fn fate(&self, id: ResourceId) -> &'static str {
        if self.resource(id).action == Action::Replace { "replaced" } else { "deleted" }
    }

    /// Why the plan changes a resource, and where that starts if it is further back.
    pub fn why(&self, id: ResourceId) -> String {
        let causes = self.causes.of(id);
        let mut why = self.own_causes(id);
        let is_forced = causes
            .direct
            .iter()
            .all(|cause| matches!(cause.kind, CauseKind::Edit | CauseKind::Drift));
        if is_forced && !causes.forcing.is_empty() {
            why += ", which forces a replacement";
        }
        if let Some(root) = self.root_causes(id).find(|&root| root != id) {
            match self.own_causes(root).as_str() {
                _ if self.causes.of(root).direct.is_empty() => {}
                cause => why += &format!(". It starts at {}: {cause}", self.address(root)),
            }
        }
        why
    }

    fn own_causes(&self, id: ResourceId) -> String {
        match self.causes.of(id).direct.as_slice() {
            [] => "the plan changes it".into(),
            [only] => only.message.clone(),
            [first, second] => format!("{}; {}", first.message, second.message),
            [first, rest @ ..] => format!("{}, among {} causes", first.message, rest.len() + 1),
        }
    }
}
