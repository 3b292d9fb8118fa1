//! A team's own rules, such as "nothing tagged prod is replaced" or "at most 10 deletes".

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::condition::{Answer, Conditions};
use crate::plan::{Plan, Resource};
use crate::report::{Certainty, Change, Finding, Fix, Severity};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CustomRule {
    id: String,
    message: String,
    #[serde(default)]
    severity: Severity,
    /// The severity when the plan hides a value that decides the matter.
    if_unseen: Option<Severity>,
    fix: Option<String>,
    /// How many matching changes one plan may have.
    max: Option<usize>,
    when: Conditions,
    unless: Option<Conditions>,
}

/// A change that a rule matches, or may match.
struct Hit<'a> {
    change: &'a Change,
    resource: &'a Resource,
    unseen: Option<String>,
}

pub(super) fn run(
    rules: &[CustomRule],
    plan: &Plan,
    changes: &[Change],
    path: &str,
) -> Vec<Finding> {
    if rules.is_empty() {
        return Vec::new();
    }
    let changed = plan.resources.iter().filter(|resource| resource.is_change());
    let resources: FxHashMap<_, _> =
        changed.map(|r| ((r.address.to_string(), r.deposed.as_deref()), r)).collect();
    let pairs: Vec<_> = changes
        .iter()
        .filter_map(|c| Some((c, *resources.get(&(c.address.clone(), c.deposed.as_deref()))?)))
        .collect();
    let in_scope = rules.iter().filter(|rule| rule.when.is_for_plan(path));
    in_scope.flat_map(|rule| rule.findings(&pairs, path)).collect()
}

impl CustomRule {
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn validate(&self, taken_ids: &[&str]) -> Result<(), String> {
        let id = self.id();
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if id.is_empty() || !id.chars().all(is_allowed) {
            Err(format!("the rule id `{id}` must be letters, digits, hyphens and underscores"))
        } else if taken_ids.contains(&id) || super::waiver::BLOCKING_CAVEATS.contains(&id) {
            Err(format!("the rule id `{id}` is already taken"))
        } else {
            Ok(())
        }
    }

    fn findings(&self, changes: &[(&Change, &Resource)], path: &str) -> Vec<Finding> {
        let unless = self.unless.as_ref().filter(|unless| unless.is_for_plan(path));
        let hits = changes.iter().filter_map(|&(change, resource)| {
            let excepted = unless.map_or(Answer::No, |unless| unless.test(change, resource));
            match self.when.test(change, resource).min(!excepted) {
                Answer::No => None,
                Answer::Unseen(name) => Some(Hit { change, resource, unseen: Some(name) }),
                Answer::Yes => Some(Hit { change, resource, unseen: None }),
            }
        });
        match self.max {
            Some(max) => self.over_limit(hits.collect(), max).into_iter().collect(),
            None => {
                let mut groups = BTreeMap::<_, Vec<_>>::new();
                for hit in hits {
                    let key = (hit.unseen.clone(), hit.resource.address.block(), hit.change.action);
                    groups.entry(key).or_default().push(hit);
                }
                groups.values().filter_map(|group| self.for_block(group)).collect()
            }
        }
    }

    fn for_block(&self, hits: &[Hit]) -> Option<Finding> {
        let change = hits.first()?.change;
        let mut why = format!("its action is {}", change.action.as_str());
        if let Some(cause) = change.causes.first() {
            why = format!("{why}; {}", cause.message);
        }
        self.finding(hits, &change.address, why)
    }

    fn over_limit(&self, mut hits: Vec<Hit>, max: usize) -> Option<Finding> {
        if hits.iter().filter(|hit| hit.unseen.is_none()).count() > max {
            hits.retain(|hit| hit.unseen.is_none());
        }
        let count = hits.len();
        if count <= max {
            return None;
        }
        let subject = format!("{count} change{}", if count == 1 { "" } else { "s" });
        self.finding(&hits, &subject, format!("the policy allows at most {max} in one plan"))
    }

    fn finding(&self, hits: &[Hit], subject: &str, why: String) -> Option<Finding> {
        let (first, others) = hits.split_first()?;
        let others: Vec<_> = others.iter().map(|hit| hit.change.address.clone()).collect();
        let finding = Finding {
            rule: self.id.clone(),
            severity: self.severity,
            certainty: Certainty::Certain,
            address: first.change.address.clone(),
            related: others.clone(),
            instances: others,
            message: format!("{subject}: {}", self.message),
            why,
            fix: self.fix.clone().map(|summary| Fix { summary, stages: Vec::new() }),
            location: first.change.location.clone(),
            ..Finding::default()
        };
        Some(match hits.iter().find_map(|hit| hit.unseen.as_ref()) {
            None => finding,
            Some(name) => Finding {
                severity: self.if_unseen.unwrap_or(self.severity.min(Severity::Warning)),
                certainty: Certainty::Possible,
                message: format!("{subject} may break this rule: {}", self.message),
                check: Some(format!("the rule depends on {name}, which this plan does not show")),
                ..finding
            },
        })
    }
}
