//! All that the catalog says about one resource type.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::condition::Root;
use super::sections::{
    Data, Detach, Exclusive, Guard, InUse, Inline, LaunchOnly, Lock, Perpetual, Plain, Race,
    Reserved, Rollout, Section, Unique, Update,
};
use super::{Condition, Entry};

/// One type's table in a catalog file.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TypeFacts {
    /// Other names of the same type.
    pub aliases: Vec<String>,
    /// Destroying one loses no data and is not refused.
    pub harmless: bool,
    /// The dotted paths that cannot change in place.
    pub forces_replacement: Vec<String>,
    /// For each set block, the fields that identify an element.
    pub element_keys: BTreeMap<String, Vec<String>>,
    /// Dotted paths that point at another type, besides those that a `with` gives.
    pub links: BTreeMap<String, String>,
    /// Attributes by which others point at it, besides `id`, `arn`, `name` and `self_link`.
    pub known_by: Vec<String>,
    /// When a delete only drops the object from the state.
    pub kept_when: Option<Condition>,
    /// For `live-detach`.
    pub detach: Vec<Entry<Detach>>,
    /// For `in-use-delete`.
    pub in_use: Vec<Entry<InUse>>,
    /// For `name-clash`; `missing-move` and `index-shift` identify objects by it too.
    pub unique: Vec<Entry<Unique>>,
    /// For `dual-ownership`.
    pub inline: Vec<Entry<Inline>>,
    /// For `dual-ownership`.
    pub exclusive: Vec<Entry<Exclusive>>,
    /// For `inline-block-replace`.
    pub launch_only: Vec<Entry<LaunchOnly>>,
    /// For `perpetual-replace`.
    pub perpetual: Vec<Entry<Perpetual>>,
    /// For `data-loss`.
    pub data: Vec<Entry<Data>>,
    /// For `delete-blocked`.
    pub guard: Vec<Entry<Guard>>,
    /// For `delete-blocked`.
    pub lock: Vec<Entry<Lock>>,
    /// For `name-reserved`.
    pub reserved: Vec<Entry<Reserved>>,
    /// For `delete-race`.
    pub race: Vec<Entry<Race>>,
    /// For `lost-child`: the types in `with` are stored inside this one.
    pub children: Vec<Entry<Plain>>,
    /// For `update-refused`.
    pub update: Vec<Entry<Update>>,
    /// For `stale-rollout`.
    pub rollout: Vec<Entry<Rollout>>,
}

/// An entry of any section, as far as it names attributes.
struct Mentions<'a> {
    when: Option<&'a Condition>,
    with: &'a BTreeMap<String, Vec<String>>,
    set: &'a BTreeMap<String, String>,
    detail: &'a dyn Section,
}

fn mentions<D: Section>(entries: &[Entry<D>]) -> Vec<Mentions<'_>> {
    let each = entries.iter().map(|Entry { when, with, set, detail, .. }| Mentions {
        when: when.as_ref(),
        with,
        set,
        detail,
    });
    each.collect()
}

impl TypeFacts {
    fn mentions(&self) -> impl Iterator<Item = Mentions<'_>> {
        let sections = [
            mentions(&self.detach),
            mentions(&self.in_use),
            mentions(&self.unique),
            mentions(&self.inline),
            mentions(&self.exclusive),
            mentions(&self.launch_only),
            mentions(&self.perpetual),
            mentions(&self.data),
            mentions(&self.guard),
            mentions(&self.lock),
            mentions(&self.reserved),
            mentions(&self.race),
            mentions(&self.children),
            mentions(&self.update),
            mentions(&self.rollout),
        ];
        sections.into_iter().flatten()
    }

    /// Each (type, dotted path) that points at this type.
    pub(super) fn holders(&self) -> Vec<(&str, &str)> {
        let holders = self.mentions().flat_map(|entry| entry.with);
        holders
            .flat_map(|(holder, paths)| {
                paths.iter().map(move |path| (holder.as_str(), path.as_str()))
            })
            .collect()
    }

    /// Each (type, dotted path) that these facts name; `own` stands for their own type.
    pub(super) fn paths<'a>(&'a self, own: &'a str) -> Vec<(&'a str, String)> {
        let direct = self.links.keys().chain(&self.known_by);
        let mut paths: Vec<_> = direct.map(|path| (own, path.clone())).collect();
        let mut add_fields = |block: &str, fields: Vec<&String>| {
            paths.extend(fields.into_iter().map(|field| (own, format!("{block}.{field}"))));
        };
        for (block, fields) in &self.element_keys {
            add_fields(block, fields.iter().collect());
        }
        for Entry { detail, .. } in &self.inline {
            add_fields(&detail.attribute, detail.pair.keys().filter(|key| *key != ".").collect());
        }
        for Entry { detail, .. } in &self.data {
            if let Some(block) = &detail.each {
                add_fields(block, detail.size.iter().chain(&detail.label).collect());
            }
        }
        for Entry { detail, .. } in &self.exclusive {
            for rival in &detail.rivals {
                paths.extend(detail.key.iter().map(|key| (rival.as_str(), key.clone())));
            }
        }
        let kept = self.kept_when.iter().flat_map(Condition::paths);
        paths.extend(kept.map(|(_, path)| (own, path.to_owned())));
        paths.extend(self.holders().into_iter().map(|(holder, path)| (holder, path.to_owned())));
        paths.extend(self.mentions().flat_map(|entry| self.entry_paths(own, &entry)));
        paths
    }

    fn entry_paths<'a>(&'a self, own: &'a str, entry: &Mentions<'a>) -> Vec<(&'a str, String)> {
        let led_to = entry.detail.leads().iter().filter_map(|lead| self.links.get(lead));
        let others: Vec<_> = entry.with.keys().chain(led_to).map(String::as_str).collect();
        let on_others = |path: &str| Vec::from_iter(others.iter().map(|&to| (to, path.to_owned())));
        let direct = entry.detail.paths().into_iter().chain(entry.set.keys());
        let mut paths: Vec<_> = direct.map(|path| (own, path.clone())).collect();
        paths.extend(entry.detail.other_paths().into_iter().flat_map(|path| on_others(path)));
        let conditions = entry.when.into_iter().chain(entry.detail.conditions());
        for (root, path) in conditions.flat_map(Condition::paths) {
            match (root, entry.detail.item()) {
                (Root::Features, _) => {}
                (Root::Other, _) => paths.extend(on_others(path)),
                (Root::Item, Some(block)) => paths.push((own, format!("{block}.{path}"))),
                _ => paths.push((own, path.to_owned())),
            }
        }
        paths
    }
}
