//! Two looks at one plan, of which the second may add to the first but not take from it.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{CaveatCode, Finding, PlanReport, Severity};
use crate::sorting::Sorting;

impl PlanReport {
    /// Only what [`Self::keep_verdict_of`] needs.
    pub(crate) fn into_verdict(self) -> Self {
        let Self { findings, caveats, verdict, policy_notes, .. } = self;
        Self { findings, caveats, verdict, policy_notes, ..Self::default() }
    }

    /// Takes over all of a first look that blocks or warns, and names the findings that were missing.
    pub(crate) fn keep_verdict_of(&mut self, first: Self) -> Option<String> {
        self.policy_notes.add(first.policy_notes);
        for caveat in first.caveats.into_iter().filter(|caveat| caveat.blocks) {
            // A plan has one caveat on hidden values, whatever it names.
            let is_single = caveat.code == CaveatCode::HiddenValues;
            self.caveats
                .retain(|it| it.code != caveat.code || !is_single && it.message != caveat.message);
            self.caveats.push(caveat);
        }
        self.verdict = self.verdict.max(first.verdict);
        restore(self, first.findings)
    }
}

/// Puts back the findings of the first look that the second has cleared or lowered.
fn restore(report: &mut PlanReport, mut alone: Vec<Finding>) -> Option<String> {
    let mut by_address: FxHashMap<&String, Vec<&Finding>> = FxHashMap::default();
    for finding in &report.findings {
        subjects(finding).for_each(|address| by_address.entry(address).or_default().push(finding));
    }
    alone.retain(|old| {
        let is_covered = |address| {
            by_address.get(address).is_some_and(|all| all.iter().any(|new| covers(new, old)))
        };
        old.severity > Severity::Note && !subjects(old).all(is_covered)
    });
    let first = alone.first()?;
    let others = match alone.len() - 1 {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let named = format!("{} on {}{others}", first.rule, first.address);
    let restored: FxHashSet<_> =
        alone.iter().flat_map(|old| subjects(old).map(|address| (&old.rule, address))).collect();
    report.findings.retain(|new| !subjects(new).all(|it| restored.contains(&(&new.rule, it))));
    report.findings.extend(alone);
    report.findings.order_by_key(|finding| (finding.waived.is_some(), Reverse(finding.severity)));
    Some(named)
}

fn subjects(finding: &Finding) -> impl Iterator<Item = &String> {
    std::iter::once(&finding.address).chain(&finding.instances)
}

/// Whether a finding says at least as much as another about the same resource.
fn covers(new: &Finding, old: &Finding) -> bool {
    let is_as_strong = match new.rule == old.rule {
        true => (new.severity, new.certainty) >= (old.severity, old.certainty),
        false => new.severity > old.severity,
    };
    is_as_strong && (new.blocks || !old.blocks)
}
