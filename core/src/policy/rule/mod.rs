//! A team's own rules, such as "nothing tagged prod is replaced" or "at most 10 deletes".

mod attributes;
mod doubts;
mod levels;
mod provider;
mod question;
mod scales;
mod table;
mod tags;
mod types;
mod wanted;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use toml::Spanned;

use super::address_pattern::Spelt;
use super::origin::Origin;
use super::pattern::Patterns;
use super::scope::Stance;
use super::whereabouts::PlanPath;
use crate::condition::{Formula, Truth};
use crate::finding::{Finding, Hazard};
use crate::plan::ResourceId;
use crate::query::Context;
use crate::remedy::Remedy;
use crate::report::Doubts;
use crate::sorting::Sorting;
use crate::terms::{ChangeAction, Severity};
use doubts::Conditions;
pub(super) use levels::{AllLevels, Levels};
use question::{Change, Question};
pub(super) use scales::Scales;
use table::Table;
use types::PlanTypes;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TeamRule {
    pub id: Spanned<String>,
    pub message: String,
    #[serde(default)]
    pub severity: Severity,
    /// The severity when the plan hides a value that decides the matter.
    if_unseen: Option<Severity>,
    fix: Option<String>,
    /// How many matching changes one plan may have.
    max: Option<usize>,
    when: Table,
    unless: Option<Table>,
    #[serde(skip)]
    pub origin: Origin,
}

/// What every rule needs to know of one plan.
struct Scene<'s, 'a> {
    cx: &'s Context<'a>,
    path: &'s PlanPath,
    types: PlanTypes<'a>,
    changes: Vec<Change>,
    /// Every address that an object has or had, changed or not. Empty if no rule names one.
    addresses: Vec<Spelt>,
}

/// A change that a rule matches, or may match.
struct Hit {
    id: ResourceId,
    /// What the plan does not show, if the match hangs on that.
    unseen: Option<String>,
    /// Whether that is known only after the apply, so that no form of the plan shows it.
    is_unknown: bool,
}

/// The rules' findings. What this plan says of the names in them goes to `doubts`.
pub(super) fn run<'r>(
    rules: &[&'r TeamRule],
    levels: &AllLevels,
    cx: &Context<'_>,
    path: &PlanPath,
    doubts: &mut Doubts,
) -> Vec<Finding<'r>> {
    let of_levels = levels.iter().flat_map(|(id, all)| all.iter().map(move |it| (id, it)));
    let of_levels = of_levels.flat_map(|(id, levels)| {
        levels.tables().map(|when| Conditions { id, origin: &levels.origin, when, unless: None })
    });
    let conditions: Vec<_> = rules.iter().map(|rule| rule.conditions()).chain(of_levels).collect();
    if conditions.is_empty() {
        return Vec::new();
    }
    let (resources, spelt) = (&cx.plan.resources, |address| Spelt::new(cx.plan, address));
    let changes =
        (0..resources.len()).filter(|&id| resources[id].is_listed()).map(|id| Change::new(cx, id));
    let has_addresses =
        conditions.iter().flat_map(Conditions::tables).any(|it| it.address.is_some());
    let addresses = resources.iter().filter(|_| has_addresses);
    let addresses = addresses.flat_map(|it| [&it.address].into_iter().chain(&it.previous_address));
    let scene = Scene {
        cx,
        path,
        types: PlanTypes::new(cx),
        changes: changes.collect(),
        addresses: addresses.map(spelt).collect(),
    };
    conditions.iter().for_each(|rule| doubts::gather(rule, &scene, doubts));
    let in_scope =
        rules.iter().filter(|rule| rule.when.is_for(path, &rule.origin, Stance::Obliges));
    in_scope.flat_map(|rule| rule.findings(&scene)).collect()
}

impl TeamRule {
    pub fn id(&self) -> &str {
        self.id.get_ref()
    }

    pub fn validate(&self, taken_ids: &BTreeSet<&str>) -> Result<(), String> {
        let id = self.id();
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if id.is_empty() || !id.chars().all(is_allowed) {
            Err(format!("the rule id `{id}` must be letters, digits, hyphens and underscores"))
        } else if taken_ids.contains(id) {
            Err(format!("the rule id `{id}` is already taken"))
        } else {
            Ok(())
        }
    }

    pub fn is_about_imports(&self) -> bool {
        self.when.action.contains(&ChangeAction::Import)
    }

    pub fn repositories(&self) -> Option<&Patterns> {
        self.when.repository.as_ref()
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        [&self.when].into_iter().chain(&self.unless)
    }

    fn conditions(&self) -> Conditions<'_> {
        Conditions {
            id: self.id(),
            origin: &self.origin,
            when: &self.when,
            unless: self.unless.as_ref(),
        }
    }

    fn findings(&self, scene: &Scene<'_, '_>) -> Vec<Finding<'_>> {
        let Scene { cx, types, .. } = scene;
        let trigger = self.when.as_trigger(types, self.when.addresses_in(&scene.addresses));
        let unless = self
            .unless
            .iter()
            .filter(|it| !it.is_empty() && it.is_for(scene.path, &self.origin, Stance::Exempts));
        let unexcused = unless.map(|unless| unless.as_exemption(types, &self.when).negated());
        let formula = Formula::All([trigger].into_iter().chain(unexcused).collect());
        let hits = scene.changes.iter().filter_map(|change| {
            let answer = |question: &Question<'_>| question.answer(cx, change);
            let unseen = match formula.evaluate(&answer) {
                Truth::False => return None,
                Truth::Unseen => formula.deciding(Truth::Unseen, &answer),
                Truth::True => Vec::new(),
            };
            let is_unknown = unseen.iter().all(|it| it.is_unknown(cx.resource(change.id)));
            Some(Hit {
                id: change.id,
                unseen: unseen.first().map(|it| it.hidden_part()),
                is_unknown,
            })
        });
        match self.max {
            Some(max) => self.over_limit(cx, hits.collect(), max).into_iter().collect(),
            None => {
                let mut groups = FxHashMap::<_, Vec<_>>::default();
                for hit in hits {
                    let resource = cx.resource(hit.id);
                    let key =
                        (hit.unseen.clone(), resource.address.block(), resource.change_action());
                    groups.entry(key).or_default().push(hit);
                }
                let mut groups = Vec::from_iter(groups);
                groups.order_by(|a, b| a.0.cmp(&b.0));
                groups.iter().filter_map(|(_, group)| self.for_block(cx, group)).collect()
            }
        }
    }

    fn for_block(&self, cx: &Context<'_>, hits: &[Hit]) -> Option<Finding<'_>> {
        let id = hits.first()?.id;
        self.finding(cx, hits, &cx.address(id), cx.why(id))
    }

    fn over_limit(&self, cx: &Context<'_>, mut hits: Vec<Hit>, max: usize) -> Option<Finding<'_>> {
        if hits.iter().filter(|hit| hit.unseen.is_none()).count() > max {
            hits.retain(|hit| hit.unseen.is_none());
        }
        let count = hits.len();
        if count <= max {
            return None;
        }
        let subject = format!("{count} change{}", if count == 1 { "" } else { "s" });
        self.finding(cx, &hits, &subject, format!("the policy allows at most {max} in one plan"))
    }

    fn finding(
        &self,
        cx: &Context<'_>,
        hits: &[Hit],
        subject: &str,
        why: String,
    ) -> Option<Finding<'_>> {
        let (first, others) = hits.split_first()?;
        let mut worst = Hazard {
            message: format!("{subject}: {}", self.message),
            why,
            remedy: self.fix.as_ref().map(Remedy::words),
            ..Hazard::new(first.id, self.severity)
        };
        if let Some(name) = hits.iter().find_map(|hit| hit.unseen.as_ref()) {
            let check = format!("the rule depends on {name}, which this plan does not show");
            // A team that has said what an unseen value counts as has its answer in every form.
            let is_settled = self.if_unseen.is_some() || hits.iter().all(|hit| hit.is_unknown);
            worst = if is_settled { worst.hedged(check) } else { worst.hidden(cx, check) };
            worst.severity = self.if_unseen.unwrap_or(worst.severity);
            worst.message = format!("{subject} may break this rule: {}", self.message);
        }
        let Hazard { severity, certainty, .. } = worst;
        let others = others.iter().map(|hit| Hazard { certainty, ..Hazard::new(hit.id, severity) });
        Finding::new(self.id(), [worst].into_iter().chain(others).collect())
    }
}
