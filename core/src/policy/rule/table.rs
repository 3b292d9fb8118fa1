//! A rule's `when` and `unless` tables, and the formula that each comes to.
//!
//! The two read a change differently. `when` holds for the object as it was or as it will be, and
//! `unless` must hold for it as it was, so that a change cannot arrange its own way out.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::value::StringDeserializer;

use super::question::{Question, Side};
use super::types::PlanTypes;
use super::wanted::Wanted;
use crate::condition::{Change, Check, Formula, Root, Test};
use crate::policy::address_pattern::{AddressPattern, Spelt};
use crate::policy::origin::Origin;
use crate::policy::pattern::Patterns;
use crate::policy::plan_pattern::PlanPattern;
use crate::policy::scope::Stance;
use crate::policy::whereabouts::PlanPath;
use crate::terms::ChangeAction;

/// Conditions that must all hold for one change.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::policy) struct Table {
    #[serde(rename = "type")]
    pub types: Option<Patterns>,
    pub address: Option<Patterns<AddressPattern>>,
    pub plan: Option<Patterns<PlanPattern>>,
    pub repository: Option<Patterns>,
    provider: Option<Patterns>,
    provider_config: BTreeMap<String, Patterns>,
    #[serde(deserialize_with = "actions")]
    pub action: Vec<ChangeAction>,
    pub tags: BTreeMap<String, Patterns>,
    pub(super) before: BTreeMap<String, Wanted>,
    pub(super) after: BTreeMap<String, Wanted>,
    changes: Option<Patterns>,
    grows: Option<Patterns>,
    shrinks: Option<Patterns>,
    pub forced_by: Option<Patterns>,
}

fn actions<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Vec<ChangeAction>, D::Error> {
    let names = <Patterns>::deserialize(input)?.texts.into_iter();
    names.map(|name| ChangeAction::deserialize(StringDeserializer::new(name))).collect()
}

type Asked<'a> = Formula<Question<'a>>;

impl Table {
    pub fn is_empty(&self) -> bool {
        self.plan.is_none() && self.repository.is_none() && !self.asks_about_changes()
    }

    /// Whether it has a condition besides `plan` and `repository`.
    pub fn asks_about_changes(&self) -> bool {
        let Self {
            types,
            address,
            plan: _,
            repository: _,
            provider,
            provider_config,
            action,
            tags,
            before,
            after,
            changes,
            grows,
            shrinks,
            forced_by,
        } = self;
        [types, provider, changes, grows, shrinks, forced_by]
            .iter()
            .any(|patterns| patterns.is_some())
            || [before, after].iter().any(|table| !table.is_empty())
            || !tags.is_empty()
            || !provider_config.is_empty()
            || address.is_some()
            || !action.is_empty()
    }

    /// The paths in `changes`, `grows` and `shrinks`.
    pub fn edited_paths(&self) -> impl Iterator<Item = &str> {
        self.edits().flat_map(|(_, paths)| paths).map(String::as_str)
    }

    fn edits(&self) -> impl Iterator<Item = (Change, &[String])> {
        let all = [
            (Change::Any, &self.changes),
            (Change::Larger, &self.grows),
            (Change::Smaller, &self.shrinks),
        ];
        all.into_iter()
            .filter_map(|(change, paths)| Some((change, paths.as_ref()?.texts.as_slice())))
    }

    pub fn is_for(&self, path: &PlanPath, origin: &Origin, stance: Stance) -> bool {
        stance.takes_repository(self.repository.as_ref(), path.repository.as_deref())
            && stance.takes_plan(self.plan.as_ref(), origin, path)
    }

    /// Whether it lists actions, and none but these.
    pub fn is_only_for(&self, actions: &[ChangeAction]) -> bool {
        !self.action.is_empty() && self.action.iter().all(|action| actions.contains(action))
    }

    /// The table as a `when`. `addresses` are its address patterns as this plan reads them.
    pub(super) fn as_trigger<'a>(
        &'a self,
        types: &PlanTypes<'a>,
        addresses: Vec<&'a AddressPattern>,
    ) -> Asked<'a> {
        let either = |ask: &dyn Fn(Side) -> Question<'a>| Formula::Any(on_each_side(ask));
        let does = self.action.iter().map(|&action| Formula::Ask(Question::Includes(action)));
        let mut all =
            Vec::from_iter((!self.action.is_empty()).then(|| Formula::Any(does.collect())));
        all.extend(
            self.types.iter().map(|it| either(&|side| Question::Type(side, types.matching(it)))),
        );
        all.extend(
            self.address.iter().map(|_| either(&|side| Question::Address(side, addresses.clone()))),
        );
        all.extend(self.tags.iter().map(|(key, it)| either(&|side| Question::Tag(side, key, it))));
        all.extend(self.values());
        all.extend(self.forced_by.iter().map(|it| Formula::Ask(Question::ForcedBySome(it))));
        Formula::All(all)
    }

    /// The table as the `unless` of a rule with this `when`.
    pub(super) fn as_exemption<'a>(&'a self, types: &PlanTypes<'a>, when: &Self) -> Asked<'a> {
        let both = |ask: &dyn Fn(Side) -> Question<'a>| Formula::All(on_each_side(ask));
        let does = self.action.iter().map(|&action| Formula::Ask(Question::Is(action)));
        let mut all =
            Vec::from_iter((!self.action.is_empty()).then(|| Formula::Any(does.collect())));
        all.extend(
            self.types.iter().map(|it| both(&|side| Question::Type(side, types.matching(it)))),
        );
        if let Some(patterns) = &self.address {
            all.push(both(&|side| Question::Address(side, patterns.each.iter().collect())));
            if ![self, when].iter().any(|table| table.action.contains(&ChangeAction::Import)) {
                all.push(Formula::Ask(Question::IsAlteredImport).negated());
            }
        }
        all.extend(
            self.tags.iter().map(|(key, it)| Formula::Ask(Question::Tag(Side::Was, key, it))),
        );
        all.extend(self.values());
        // A rule on nothing but destruction guards the old object, which its successor cannot excuse.
        if when.is_only_for(&[ChangeAction::Replace, ChangeAction::Delete, ChangeAction::Forget]) {
            let unguarded = self.after.iter().filter(|(path, _)| !self.before.contains_key(*path));
            all.extend(unguarded.map(|(path, patterns)| value(Root::Old, path, patterns)));
        }
        let edited = Vec::from_iter(self.edited_paths());
        all.extend((!edited.is_empty()).then_some(Formula::Ask(Question::ChangesOnly(edited))));
        all.extend(self.forced_by.iter().map(|it| Formula::Ask(Question::ForcedOnlyBy(it))));
        Formula::All(all)
    }

    /// Its address patterns, as a `when` reads them. Where the plan has no key with the very stars
    /// that a pattern has in quotes, they may have been meant as wildcards, and are taken so.
    pub fn addresses_in(&self, known: &[Spelt]) -> Vec<&AddressPattern> {
        let patterns = self.address.iter().flat_map(|patterns| &patterns.each);
        let read = patterns.map(|pattern| match &pattern.widened {
            Some(widened) if !known.iter().any(|address| pattern.matches(address)) => widened,
            _ => pattern,
        });
        read.collect()
    }

    /// The conditions that `when` and `unless` read alike.
    fn values(&self) -> impl Iterator<Item = Asked<'_>> {
        let settings =
            self.provider_config.iter().map(|(path, it)| Question::ProviderSets(path, it));
        let provider =
            self.provider.iter().map(Question::Provider).chain(settings).map(Formula::Ask);
        let before = self.before.iter().map(|(path, patterns)| value(Root::Old, path, patterns));
        let after = self.after.iter().map(|(path, patterns)| value(Root::New, path, patterns));
        let edits = self.edits().map(|(change, paths)| edit(&change, paths));
        provider.chain(before).chain(after).chain(edits)
    }
}

fn on_each_side<'a>(ask: &dyn Fn(Side) -> Question<'a>) -> Vec<Asked<'a>> {
    [Side::Was, Side::Will].map(|side| Formula::Ask(ask(side))).into()
}

fn value<'a>(root: Root, path: &str, wanted: &Wanted) -> Asked<'a> {
    wanted.asking(&|check| Question::Value(Test::new(root, path, check)))
}

/// Only an object that exists before and after can change.
fn edit<'a>(change: &Change, paths: &[String]) -> Asked<'a> {
    let does = [ChangeAction::Update, ChangeAction::Replace].map(Question::Includes);
    let tests = paths.iter().map(|path| Test::new(Root::Old, path, Check::Changes(change.clone())));
    let tests = tests.map(|test| Formula::Ask(Question::Value(test)));
    Formula::All(vec![Formula::Any(does.map(Formula::Ask).into()), Formula::Any(tests.collect())])
}
