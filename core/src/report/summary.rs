//! The sentences that say what a plan does, and what leads to that.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Address, CaveatCode, Change, ChangeAction, Counts, Origin, OriginCertainty, OriginKind,
    PlanReport,
};
use crate::wording::{count, verb};

impl PlanReport {
    /// With no full stop: `1 edit updates 3 resources`, or `The plan updates 3 resources`.
    pub(crate) fn summary(&self) -> String {
        let effects = |subjects| effects(self.counts, self.changed_outputs.len(), subjects);
        let is_told = |_: &String| {
            let counts = Counts { read: 0, ..self.counts };
            counts != Counts::default()
                || (self.changes.is_empty() && !self.origins.iter().all(Origin::only_restates))
        };
        let Some(of_the_plan) = effects(1).filter(is_told) else {
            return without_changes(self);
        };
        let unexplained = self.unexplained.iter().flat_map(|group| &group.changes);
        let unexplained = FxHashSet::from_iter(unexplained).len();
        let edits = || self.origins.iter().filter(|origin| origin.kind != OriginKind::Drift);
        let noun = if edits().any(Origin::is_inferred) { "inferred edit" } else { "edit" };
        let (edits, has_drift) = (edits().count(), edits().count() < self.origins.len());
        let (subject, subjects) = match (edits, has_drift) {
            _ if unexplained == self.changes.len() && unexplained > 0 && edits == 0 => {
                return format!("The plan {of_the_plan}, which no edit explains");
            }
            _ if unexplained > 0 => {
                return format!(
                    "The plan {of_the_plan}; no edit explains {}",
                    count(unexplained, "change")
                );
            }
            _ if self.origins.iter().all(Origin::only_restates) => (by_root_causes(self), 1),
            (0, true) => ("Undoing drift".into(), 1),
            (_, false) => (count(edits, noun), edits),
            (_, true) => (format!("{} and drift", count(edits, noun)), 2),
        };
        format!("{subject} {}", effects(subjects).unwrap_or_default())
    }

    /// What each origin does, such as `replaces 2 resources`, in their order.
    pub(crate) fn effects_by_origin(&self) -> impl Iterator<Item = (&Origin, Option<String>)> {
        let mut by_address = FxHashMap::<&str, Vec<&Change>>::default();
        for change in self.changes.iter().filter(|_| !self.origins.is_empty()) {
            by_address.entry(&change.address).or_default().push(change);
        }
        self.origins.iter().map(move |origin| {
            let reached = origin.changes.iter().filter_map(|it| by_address.get(it.as_str()));
            let reached: Vec<&Change> = reached.flatten().copied().collect();
            let effects = effects(Counts::of(reached.into_iter()), origin.outputs.len(), 1);
            let more = if origin.more_changes { ", and more" } else { "" };
            (origin, effects.map(|effects| effects + more))
        })
    }
}

impl Origin {
    pub(crate) fn is_inferred(&self) -> bool {
        self.certainty == OriginCertainty::Inferred
    }

    /// Whether it is a block that leads to no change but its own.
    pub(crate) fn stays_in_its_block(&self) -> bool {
        let is_own =
            |address: &String| Address::parse(address).is_some_and(|it| it.block() == self.id);
        matches!(self.kind, OriginKind::Resource | OriginKind::Output)
            && self.changes.iter().all(is_own)
    }

    /// Whether it is only a guess that what changes was edited, which the change itself tells.
    pub fn only_restates(&self) -> bool {
        self.is_inferred() && self.location.is_none() && self.stays_in_its_block()
    }

    /// `, which updates 3 resources`.
    pub(crate) fn leading_to(&self, effects: &str) -> String {
        let link = if self.kind == OriginKind::Drift { "and undoing that" } else { "which" };
        format!(", {link} {effects}")
    }

    /// What follows its message: ` (main.tf:3)`, ` (inferred)`, both or nothing.
    pub(crate) fn aside(&self) -> String {
        let was = if self.in_base { "was at " } else { "" };
        let place = self.location.iter().map(|at| format!("{was}{}:{}", at.file, at.line));
        let parts: Vec<_> = place.chain(self.is_inferred().then(|| "inferred".into())).collect();
        if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
    }
}

/// `replaces 2 resources and updates 1`. Outputs count only where no resource changes.
fn effects(counts: Counts, outputs: usize, subjects: usize) -> Option<String> {
    let parts = [
        ("replace", counts.replace),
        ("delete", counts.delete),
        ("update", counts.update),
        ("create", counts.create),
        ("forget", counts.forget),
        ("move", counts.moved),
        ("import", counts.imported),
    ];
    let given = parts.into_iter().filter(|(_, number)| *number > 0);
    let mut parts = given.map(|(stem, number)| (verb(stem, subjects), number));
    let Some((first, number)) = parts.next() else {
        return (outputs > 0)
            .then(|| format!("{} {}", verb("change", subjects), count(outputs, "output")));
    };
    let mut clauses = vec![format!("{first} {}", count(number, "resource"))];
    clauses.extend(parts.map(|(verb, number)| format!("{verb} {number}")));
    let last = clauses.pop().unwrap_or_default();
    Some(if clauses.is_empty() { last } else { format!("{} and {last}", clauses.join(", ")) })
}

/// The subject of the summary, where there are no origins.
fn by_root_causes(report: &PlanReport) -> String {
    let roots: BTreeSet<&String> =
        report.changes.iter().flat_map(|change| &change.root_causes).collect();
    let is_cascade = report.counts.replace > 0
        && roots.len() < report.counts.replace + report.counts.update
        && !report.changes.iter().any(|change| change.more_causes);
    match roots.len() {
        1 if is_cascade => "1 root cause".into(),
        roots if is_cascade => format!("From {roots} root causes, the plan"),
        _ => "The plan".into(),
    }
}

fn without_changes(report: &PlanReport) -> String {
    let has = |code| report.caveats.iter().any(|caveat| caveat.code == code);
    let is_plain = report.changes.is_empty()
        && !has(CaveatCode::Partial)
        && !has(CaveatCode::StaleInputs)
        && report.caveats.iter().all(|caveat| !caveat.code.blocks_by_default());
    let drifted = report.drifted().count();
    let drift = format!("{} changed outside Terraform", count(drifted, "resource"));
    let sentence = match (is_plain, report.changed_outputs.is_empty()) {
        (true, true) if has(CaveatCode::Actions) => "Only provider actions run",
        (true, false) if has(CaveatCode::Actions) => "Outputs change, and provider actions run",
        (true, true) if drifted > 0 => return drift + ", and the plan leaves that as it is",
        (true, true) => "No changes",
        (true, false) => "Only outputs change",
        (false, _) if report.changes.iter().all(|change| change.action == ChangeAction::Read) => {
            "No resource changes are in sight"
        }
        (false, _) => "The plan has changes that planlens does not understand",
    };
    if drifted > 0 { format!("{sentence}; {drift}") } else { sentence.into() }
}
