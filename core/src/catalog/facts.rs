//! All that the catalog says about one resource type.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::generic::KindPaths;
use super::sections::*;
use super::{AnyEntry, Entry, Holds};
use crate::condition::{Condition, Root};

/// One type's table in a catalog file.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TypeFacts {
    /// Other names of the same type.
    pub aliases: Vec<String>,
    /// A team's verdict on it. The built-in ones are lists, in each provider's `verdicts.toml`.
    pub holds: Option<Holds>,
    /// Short for `holds = "nothing"`.
    pub harmless: bool,
    /// A team's word on whether something stops while one is absent.
    pub serves: Option<bool>,
    /// For a generic type, the paths that say which kind of object it holds.
    pub kind: Option<KindPaths>,
    /// In place of the generated identity.
    pub identity: Option<Vec<String>>,
    /// In place of the generated protection flags.
    pub protection: Option<Vec<String>>,
    /// In place of the generated parents.
    pub parents: Option<BTreeMap<String, String>>,
    /// The dotted paths that cannot change in place.
    pub forces_replacement: Vec<String>,
    /// For each set block, the fields that identify an element.
    pub element_keys: BTreeMap<String, Vec<String>>,
    /// Dotted paths that point at another type, besides those that a `with` gives.
    pub links: BTreeMap<String, String>,
    /// Attributes by which others point at it, besides `id`, `arn`, `name` and `self_link`.
    pub known_by: Vec<String>,
    /// Its names are unique across regions and accounts.
    pub global_names: bool,
    /// The service does not refuse its delete while others point at it.
    pub while_in_use: Option<WhileInUse>,
    /// A label that it has in common with the types whose objects take the same names.
    pub name_pool: Option<String>,
    /// When a delete only drops the object from the state.
    pub kept_when: Option<Condition>,
    /// When the state shows that it serves nothing, as a stopped machine does.
    pub idle_when: Option<Condition>,
    /// The instances of one block stand in for one another. Named ones must agree at these paths.
    pub replicas: Option<Vec<String>>,
    /// Two can run side by side, unless they need one value at any of these paths.
    pub claims: Option<Vec<String>>,
    /// Its objects vanish in the ordinary course of things, which is no drift to speak of.
    pub transient: bool,
    /// Versions that may move in either direction, by any step.
    pub any_version: Vec<String>,
    /// The names that have a meaning in its grants and policy documents.
    pub vocabulary: Vocabulary,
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
    /// For `update-refused`, `outage` and `update-pending`.
    pub update: Vec<Entry<Update>>,
    /// For `safeguard-lowered`.
    pub safeguard: Vec<Entry<Safeguard>>,
    /// For `outage`.
    pub address: Vec<Entry<Address>>,
    /// For `outage`.
    pub group: Vec<Entry<Membership>>,
    /// For `access-widened`.
    pub firewall: Vec<Entry<Firewall>>,
    /// For `access-widened`.
    pub exposure: Vec<Entry<Exposure>>,
    /// For `access-widened` and `access-lost`.
    pub grants: Vec<Entry<Grants>>,
    /// For `access-widened` and `access-lost`.
    pub document: Vec<Entry<Document>>,
    /// For `access-lost`.
    pub revoke: Vec<Entry<Revoke>>,
    /// For `stale-rollout`.
    pub rollout: Vec<Entry<Rollout>>,
}

/// Runs `$body` on each section of `$facts`, with `$name` as its key in a catalog file.
macro_rules! each_section {
    ($facts:expr, |$name:pat_param, $section:ident| $body:expr) => {
        each_section!($facts, |$name, $section| $body, detach in_use unique inline exclusive
            firewall exposure grants document revoke
            launch_only perpetual data guard lock reserved race children update safeguard address group rollout)
    };
    ($facts:expr, |$name:pat_param, $section:ident| $body:expr, $($field:ident)*) => {{
        // No `..`, so that a new section cannot be left out.
        let TypeFacts {
            vocabulary: _, serves: _, kind: _, while_in_use: _, name_pool: _,
            idle_when: _, replicas: _, claims: _, transient: _, any_version: _,
            aliases: _, holds: _, harmless: _, identity: _, protection: _, parents: _, links: _,
            forces_replacement: _, element_keys: _, known_by: _, global_names: _, kept_when: _, $($field),*
        } = $facts;
        $({
            let ($name, $section) = (stringify!($field), $field);
            $body;
        })*
    }};
}

impl TypeFacts {
    /// The entries of every section, each with its section's key.
    pub fn entries(&self) -> Vec<(&'static str, &AnyEntry)> {
        let mut all = Vec::new();
        each_section!(self, |name, section| {
            all.extend(section.iter().map(|entry| (name, entry as &AnyEntry)))
        });
        all
    }

    /// Drops the entries for which `keep` is false. It may edit the others.
    pub(super) fn retain_entries(&mut self, mut keep: impl FnMut(&mut AnyEntry) -> bool) {
        each_section!(self, |_, section| section.retain_mut(|entry| keep(entry)));
    }

    /// The first key here whose purpose is to excuse the type from some rule.
    pub(crate) fn excusing_key(&self) -> Option<&'static str> {
        let keys = [
            ("aliases", !self.aliases.is_empty()),
            ("holds", self.holds.is_some_and(|holds| holds != Holds::Data)),
            ("harmless", self.harmless),
            ("serves", self.serves == Some(false)),
            ("kept_when", self.kept_when.is_some()),
            ("idle_when", self.idle_when.is_some()),
            ("while_in_use", self.while_in_use.is_some()),
            ("transient", self.transient),
            ("any_version", !self.any_version.is_empty()),
        ];
        keys.into_iter().find_map(|(key, is_set)| is_set.then_some(key))
    }

    /// Whether an entry says what a delete loses.
    pub(super) fn describes_contents(&self) -> bool {
        self.data.iter().any(|entry| !entry.detail.on_update)
    }

    /// The verdict that a team's table gives, in any of its three ways.
    pub(super) fn verdict(&self) -> Option<Holds> {
        let implied = self.describes_contents().then_some(Holds::Data);
        self.holds.or(implied).or(self.harmless.then_some(Holds::Nothing))
    }

    /// Every other type or pattern that these facts name.
    pub fn other_types(&self) -> impl Iterator<Item = &str> {
        let involved = self.entries().into_iter().flat_map(|(_, entry)| entry.with.keys());
        let rivals = self.exclusive.iter().flat_map(|entry| &entry.detail.rivals);
        let targets = self.links.values().chain(self.parents.iter().flat_map(BTreeMap::values));
        let grouped = self.group.iter().flat_map(|it| [&it.detail.of, &it.detail.members]);
        let targets = targets.chain(grouped.flat_map(BTreeMap::values));
        let users = self.revoke.iter().flat_map(|entry| entry.detail.all_users());
        involved.chain(users).chain(rivals).chain(targets).map(String::as_str)
    }

    pub(super) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let entries = self.entries().into_iter().map(|(_, entry)| entry);
        let of_entries = entries.flat_map(|it| it.when.iter().chain(it.detail.conditions()));
        of_entries.chain(&self.kept_when).chain(&self.idle_when)
    }

    /// Every path that a condition reads.
    #[cfg(test)]
    pub fn condition_paths(&self) -> impl Iterator<Item = (Root, &str)> {
        self.conditions().flat_map(Condition::paths)
    }

    /// Each (type, dotted path) that points at this type.
    pub(super) fn holders(&self) -> Vec<(&str, &str)> {
        let holders = self.entries().into_iter().flat_map(|(_, entry)| &entry.with);
        holders
            .flat_map(|(holder, paths)| {
                paths.iter().map(move |path| (holder.as_str(), path.as_str()))
            })
            .collect()
    }

    /// Each (type, dotted path) that these facts name; `own` stands for their own type.
    pub fn paths<'a>(&'a self, own: &'a str) -> Vec<(&'a str, String)> {
        let direct = (self.links.keys().chain(self.parents.iter().flat_map(BTreeMap::keys)))
            .chain(self.identity.iter().chain(&self.protection).flatten())
            .chain(self.kind.iter().flat_map(KindPaths::paths))
            .chain(self.replicas.iter().chain(&self.claims).flatten().chain(&self.any_version))
            .chain(self.known_by.iter().chain(&self.forces_replacement));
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
        let kept = self.kept_when.iter().chain(&self.idle_when).flat_map(Condition::paths);
        paths.extend(
            kept.filter(|(root, _)| *root != Root::Features)
                .map(|(_, path)| (own, path.to_owned())),
        );
        paths.extend(self.holders().into_iter().map(|(holder, path)| (holder, path.to_owned())));
        paths
            .extend(self.entries().into_iter().flat_map(|(_, entry)| self.entry_paths(own, entry)));
        paths
    }

    fn entry_paths<'a>(&'a self, own: &'a str, entry: &'a AnyEntry) -> Vec<(&'a str, String)> {
        let led_to = entry.detail.leads().iter().filter_map(|lead| self.links.get(lead));
        let others: Vec<_> = entry.with.keys().chain(led_to).map(String::as_str).collect();
        let on_others = |path: &str| Vec::from_iter(others.iter().map(|&to| (to, path.to_owned())));
        let direct = entry.detail.paths().into_iter().chain(entry.set.keys());
        let mut paths: Vec<_> = direct.map(|path| (own, path.clone())).collect();
        let block = entry.detail.item().map(|block| format!("{block}.")).unwrap_or_default();
        paths.extend(entry.detail.item_paths().iter().map(|path| (own, format!("{block}{path}"))));
        paths.extend(entry.detail.other_paths().into_iter().flat_map(|path| on_others(path)));
        let conditions = entry.when.iter().chain(entry.detail.conditions());
        for (root, path) in conditions.flat_map(Condition::paths) {
            match (root, entry.detail.item()) {
                (Root::Features, _) => {}
                (Root::Other, _) | (Root::Former, None) => paths.extend(on_others(path)),
                (Root::Item | Root::Former, Some(block)) => {
                    paths.push((own, format!("{block}.{path}")))
                }
                _ => paths.push((own, path.to_owned())),
            }
        }
        paths
    }
}
