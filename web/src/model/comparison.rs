//! How the plan on show differs from another that is open.

use planlens_core::compare::{
    ChangeDifference, Depth, FindingDifference, PlanComparison, Snapshot, Status, compare,
};
use planlens_core::report::{Finding, PlanReport};
use rustc_hash::FxHashMap;

pub struct Comparison {
    /// The other plan's `source`.
    pub reviewed: String,
    pub headline: String,
    pub result: PlanComparison,
    /// Positions among the result's changes, by [`key`].
    changes: FxHashMap<String, usize>,
    /// The same for the findings that the plan on show has, by rule and address.
    findings: FxHashMap<String, usize>,
}

impl Comparison {
    pub fn new(reviewed: &PlanReport, current: &PlanReport, depth: Depth) -> Self {
        let mut whole = compare(&Snapshot::of_plan(reviewed), &Snapshot::of_plan(current), depth);
        let result = whole.plans.pop().unwrap_or_default();
        let changes = result.changes.iter().enumerate().map(|(n, it)| (key(it), n)).collect();
        let findings = result.findings.iter().enumerate();
        let findings = findings
            .filter(|(_, it)| it.status != Status::Gone)
            .map(|(n, it)| (finding_key(&it.rule, &it.address), n))
            .collect();
        let (reviewed, headline) = (reviewed.source.clone(), whole.headline);
        Self { reviewed, headline, result, changes, findings }
    }

    /// `key` is a resource's, or `output.NAME`.
    pub fn change(&self, key: &str) -> Option<&ChangeDifference> {
        self.changes.get(key).map(|&n| &self.result.changes[n])
    }

    pub fn finding(&self, finding: &Finding) -> Option<&FindingDifference> {
        let mut addresses = std::iter::once(&finding.address).chain(&finding.instances);
        let position = addresses.find_map(|it| self.findings.get(&finding_key(&finding.rule, it)));
        position.map(|&n| &self.result.findings[n])
    }
}

/// As in [`Resource::key`](super::index::Resource::key).
pub fn key(change: &ChangeDifference) -> String {
    match &change.deposed {
        Some(key) => format!("{} deposed {key}", change.address),
        None => change.address.clone(),
    }
}

fn finding_key(rule: &str, address: &str) -> String {
    [rule, " ", address].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::filter::Filter;
    use crate::model::fixtures::compared;
    use crate::model::index::Index;
    use crate::model::selection::Target;

    fn marked(index: &Index, status: Status) -> Vec<usize> {
        let ids = 0..index.resources.len();
        ids.filter(|&id| index.resources[id].compared == Some(status)).collect()
    }

    #[test]
    fn a_second_push_marks_its_changes_and_its_new_findings() {
        let index = compared("reviewed", "second-push");
        let comparison = index.comparison.as_ref().unwrap();
        assert!(!marked(&index, Status::Different).is_empty());
        let findings = index.plan().findings.iter();
        let new: Vec<_> = findings.filter(|it| comparison.finding(it).is_some()).collect();
        assert!(!new.is_empty() && new.iter().all(|it| it.rule == "access-widened"), "{new:?}");
        assert_eq!(Target::opening(&index), Some(Target::Comparison));
    }

    #[test]
    fn a_change_that_is_gone_is_a_resource_without_an_action() {
        let index = compared("reviewed", "partly-applied");
        let gone = marked(&index, Status::Gone);
        assert!(!gone.is_empty() && gone.iter().all(|&id| index.change(id).is_none()));
    }

    #[test]
    fn the_filter_leaves_only_what_differs() {
        let index = compared("reviewed", "second-push");
        let matches = Filter { only_differences: true, ..Filter::default() }.apply(&index);
        let differs: Vec<bool> = index.resources.iter().map(|it| it.compared.is_some()).collect();
        assert_eq!(matches.resources, differs);
        assert!(differs.contains(&false) && differs.contains(&true));
    }
}
