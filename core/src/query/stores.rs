//! The data that an object holds.

use super::{Context, elements};
use crate::catalog::Entry;
use crate::catalog::sections::Data;
use crate::condition::{Subject, Truth};
use crate::plan::{ResourceId, Value};
use crate::wording::list;

/// What one catalog entry says an object holds.
pub struct Store<'a> {
    pub entry: &'a Entry<Data>,
    /// The object itself, or the elements of it that hold data.
    pub items: Vec<&'a Value>,
}

impl<'a> Context<'a> {
    /// What would go with the object if it were deleted, as far as the plan does not rule it out.
    pub fn stores(&self, id: ResourceId) -> impl Iterator<Item = Store<'a>> {
        let entries = self.entries_of(id, |facts| &facts.data);
        entries
            .filter(|entry| !entry.detail.on_update)
            .filter_map(move |entry| self.store(id, entry))
    }

    pub fn store(&self, id: ResourceId, entry: &'a Entry<Data>) -> Option<Store<'a>> {
        let before = &self.resource(id).before;
        let mut items =
            entry.detail.each.as_ref().map_or(vec![before], |block| elements::shown(before, block));
        items.retain(|item| entry.holds(&Subject { item, ..self.subject(id) }) != Truth::False);
        (!items.is_empty()).then_some(Store { entry, items })
    }
}

/// What it is, which and how much: `the volume (vol-1, 100 GiB)`.
impl std::fmt::Display for Store<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Data { what, label, size, unit, .. } = &self.entry.detail;
        let described = self.items.iter().map(|item| {
            let text = |path: &String| {
                item.select(path).first()?.shown_text().filter(|text| !matches!(*text, "" | "0"))
            };
            let amount = size
                .as_ref()
                .and_then(text)
                .map(|size| format!("{size} {}", unit.as_deref().unwrap_or_default()));
            let details: Vec<_> =
                label.iter().filter_map(text).chain(amount.as_deref().map(str::trim_end)).collect();
            if details.is_empty() {
                what.clone()
            } else {
                format!("{what} ({})", details.join(", "))
            }
        });
        f.write_str(&list(described))
    }
}
