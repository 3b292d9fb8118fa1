//! The separate resources that manage what an inline block claims too.

use rustc_hash::FxHashSet;

use super::{Context, Holder, elements, keys};
use crate::catalog::Entry;
use crate::catalog::sections::Inline;
use crate::condition::{Subject, Truth};
use crate::plan::{Action, Fingerprint, ResourceId, Value};
use crate::sorting::Sorting;

impl<'a> Context<'a> {
    /// The separate resources that belong to `id` once the plan is applied.
    pub fn separate_owners(&self, id: ResourceId, entry: &'a Entry<Inline>) -> Vec<Holder<'a>> {
        let mut owners = self.holders(id, &entry.with);
        let is_replaced = self.resource(id).action == Action::Replace;
        owners.retain(|owner| is_replaced && self.resource(owner.id).action == Action::Replace);
        owners.extend(self.planned_holders(id, &entry.with));
        owners.order_by_key(|owner| (owner.id, std::cmp::Reverse(owner.holds)));
        owners.dedup_by_key(|owner| owner.id);
        if owners.is_empty() && self.resource(id).action == Action::Update {
            owners = self.suspects(id, &entry.with);
        }
        owners.retain(|owner| {
            let other = self.resource(owner.id).planned();
            entry.holds(&Subject { other, ..self.subject(id) }) != Truth::False
        });
        owners
    }

    /// Those of `owners` whose element the plan takes out of the inline attribute of `id`.
    pub fn undone_owners(
        &self,
        id: ResourceId,
        entry: &Entry<Inline>,
        owners: &[Holder<'a>],
    ) -> Vec<Holder<'a>> {
        let (resource, Inline { attribute, pair, .. }) = (self.resource(id), &entry.detail);
        let is_rewritten = match resource.action {
            Action::Replace => self.is_forced_by(id, attribute),
            action => action == Action::Update,
        };
        if !is_rewritten || resource.after.select(attribute).contains(&&Value::Unknown) {
            return Vec::new();
        }
        let (old, new) = (
            elements::shown(&resource.before, attribute),
            elements::shown(&resource.after, attribute),
        );
        let fields = |element: &Value| -> Vec<_> {
            pair.keys()
                .map(|field| mark(if field == "." { element } else { element.get(field) }))
                .collect()
        };
        let kept: FxHashSet<_> = new.iter().map(|element| fields(element)).collect();
        let mut removed: FxHashSet<_> = old.iter().map(|element| fields(element)).collect();
        // Elements with the same paired fields, such as rules for one port, can go one by one.
        let shrinks = new.len() < old.len();
        let staying: FxHashSet<_> =
            new.iter().filter_map(|element| keys::digest(element, [""])).collect();
        let leaving = old.iter().filter(|element| {
            shrinks && keys::digest(element, [""]).is_some_and(|digest| !staying.contains(&digest))
        });
        removed.retain(|fields| !kept.contains(fields));
        if !self.is_fixed_at_launch(id, attribute) {
            removed.extend(leaving.map(|element| fields(element)));
        }
        let undone = owners.iter().filter_map(|owner| {
            let values = &self.resource(owner.id).before;
            let is_hidden =
                pair.is_empty() || pair.values().any(|name| *values.get(name) == Value::Hidden);
            // An owner whose own values are not shown is taken to be behind any element that goes.
            let is_undone = match is_hidden {
                true => !removed.is_empty(),
                false => removed
                    .contains(&Vec::from_iter(pair.values().map(|name| mark(values.get(name))))),
            };
            is_undone.then_some(*owner)
        });
        undone.collect()
    }

    /// Whether the plan takes a separate resource's element out of an inline attribute of `id`.
    pub fn has_undone_owner(&self, id: ResourceId, attribute: &str) -> bool {
        let entries = self.entries_of(id, |facts| &facts.inline);
        entries.filter(|entry| entry.detail.attribute == attribute).any(|entry| {
            let undone = self.undone_owners(id, entry, &self.separate_owners(id, entry));
            undone.iter().any(|owner| owner.holds == Truth::True)
        })
    }

    /// Whether a change to the attribute replaces the resource.
    pub fn is_fixed_at_launch(&self, id: ResourceId, attribute: &str) -> bool {
        self.entries_of(id, |facts| &facts.launch_only).any(|entry| entry.detail.block == attribute)
    }
}

/// What a paired field is compared by. One form's null is the other's 0 or empty string.
fn mark(value: &Value) -> Option<Fingerprint> {
    value.fingerprint().filter(|_| !value.is_blank() && value.as_number() != Some(0.0))
}
