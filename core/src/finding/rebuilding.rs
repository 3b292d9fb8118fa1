//! What it costs to destroy an object and make it again for no reason.

use crate::condition::Truth;
use crate::plan::ResourceId;
use crate::query::Context;
use crate::terms::{Op, Severity};
use crate::wording::error_text;

impl Context<'_> {
    /// An error if the object holds data, or the delete or the create stands to fail.
    pub fn severity_of_rebuilding(&self, old: ResourceId, new: ResourceId) -> Severity {
        let is_guarded = self.entries_of(old, |facts| &facts.guard).any(|guard| {
            guard.ceiling() > Severity::Note && guard.holds(&self.subject(old)) == Truth::True
        });
        let is_at_risk = self.is_deleted(old) && (is_guarded || self.holds_data(old));
        if is_at_risk || self.fixed_key(new).is_some() {
            Severity::Error
        } else {
            Severity::Warning
        }
    }

    /// What comes of it when `new` takes over the key of `old`.
    pub fn cost_of_rebuilding(&self, old: ResourceId, new: ResourceId) -> Option<String> {
        let is_ordered = self.precedes((old, Op::Delete), (new, Op::Create));
        let entry = self.fixed_key(new).filter(|_| !is_ordered)?;
        if entry.detail.overwrites {
            return Some(
                "no error, but if the create comes first, the delete removes the new object".into(),
            );
        }
        Some(format!(
            "{}, unless the old one happens to go first",
            error_text(entry.errors.first()?)
        ))
    }
}
