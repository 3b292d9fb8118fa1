//! A rule's `when` and `unless` tables, and the formula that each comes to.
//!
//! The two read a change differently. `when` holds for the object as it was or as it will be, and
//! `unless` must hold for it as it was, so that a change cannot arrange its own way out.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::value::StringDeserializer;

use super::question::{Question, Side};
use super::types::PlanTypes;
use crate::condition::{Check, Formula, Root, Test};
use crate::policy::address_pattern::{AddressPattern, Spelt};
use crate::policy::pattern::Patterns;
use crate::policy::plan_pattern::PlanPattern;
use crate::policy::whereabouts::PlanPath;
use crate::terms::ChangeAction;

/// Conditions that must all hold for one change.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Table {
    #[serde(rename = "type")]
    pub types: Option<Patterns>,
    pub address: Option<Patterns<AddressPattern>>,
    pub plan: Option<Patterns<PlanPattern>>,
    #[serde(deserialize_with = "actions")]
    pub action: Vec<ChangeAction>,
    pub tags: BTreeMap<String, Patterns>,
    pub before: BTreeMap<String, Patterns>,
    pub after: BTreeMap<String, Patterns>,
    pub forced_by: Option<Patterns>,
}

fn actions<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Vec<ChangeAction>, D::Error> {
    let names = <Patterns>::deserialize(input)?.texts.into_iter();
    names.map(|name| ChangeAction::deserialize(StringDeserializer::new(name))).collect()
}

type Asked<'a> = Formula<Question<'a>>;

impl Table {
    pub fn is_empty(&self) -> bool {
        let Self { types, address, plan, action, tags, before, after, forced_by } = self;
        [types, forced_by].iter().all(|patterns| patterns.is_none())
            && [tags, before, after].iter().all(|table| table.is_empty())
            && address.is_none()
            && plan.is_none()
            && action.is_empty()
    }

    pub fn is_for_plan(&self, path: &PlanPath) -> bool {
        self.plan.as_ref().is_none_or(|patterns| patterns.any(|pattern| pattern.matches(path)))
    }

    /// Whether it lists actions, and none but these.
    pub fn is_only_for(&self, actions: &[ChangeAction]) -> bool {
        !self.action.is_empty() && self.action.iter().all(|action| actions.contains(action))
    }

    /// The table as a `when`. `addresses` are its address patterns as this plan reads them.
    pub fn as_trigger<'a>(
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
    pub fn as_exemption<'a>(&'a self, types: &PlanTypes<'a>, when: &Self) -> Asked<'a> {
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

    fn values<'a>(&self) -> impl Iterator<Item = Asked<'a>> {
        let before = self.before.iter().map(|(path, patterns)| value(Root::Old, path, patterns));
        before.chain(self.after.iter().map(|(path, patterns)| value(Root::New, path, patterns)))
    }
}

fn on_each_side<'a>(ask: &dyn Fn(Side) -> Question<'a>) -> Vec<Asked<'a>> {
    [Side::Was, Side::Will].map(|side| Formula::Ask(ask(side))).into()
}

fn value<'a>(root: Root, path: &str, patterns: &Patterns) -> Asked<'a> {
    let check = |(glob, text): (&_, &str)| match text {
        "*" => Check::IsSet,
        _ => Check::Matches(Clone::clone(glob)),
    };
    let tests = patterns.with_texts().map(|pattern| Test::new(root, path, check(pattern)));
    Formula::Any(tests.map(|test| Formula::Ask(Question::Value(test))).collect())
}
