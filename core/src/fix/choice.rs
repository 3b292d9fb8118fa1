//! Decides which findings to fix.

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::proposal::{Outcome, Refusal, Selection};
use super::stages::{self, edits};
use crate::plan::Address;
use crate::report::{Edit, Finding, PlanReport, Severity};
use crate::sorting::Sorting;

/// The findings whose fixes can be made, and what is to say about the others.
pub fn choose<'a>(
    context: &Context<'_>,
    report: &'a PlanReport,
    selection: &Selection,
) -> (Vec<&'a Finding>, Vec<Outcome>) {
    let mut findings: Vec<_> = report.findings.iter().filter(|it| selection.includes(it)).collect();
    // A fix that does away with a replacement leaves nothing for the others on it to do.
    findings.order_by_key(|finding| {
        (!edits(finding).any(is_move), edits(finding).all(|edit| spared_by(edit).is_empty()))
    });
    let root_causes: FxHashMap<_, _> =
        report.changes.iter().map(|change| (&change.address, &change.root_causes)).collect();
    let (mut chosen, mut left, mut spared) = (Vec::new(), Vec::new(), FxHashSet::default());
    let mut moved_calls = FxHashSet::default();
    for finding in findings {
        let causes = root_causes.get(&finding.address).copied().into_iter().flatten();
        let moot = std::iter::once(&finding.address).chain(causes).find(|address| {
            let block = Address::parse(address).map(|address| address.block());
            let mut modules = address.match_indices('.').map(|(end, _)| &address[..end]);
            spared.contains(*address)
                || block.is_some_and(|block| spared.contains(&block))
                || modules.any(|module| moved_calls.contains(module))
        });
        let verdict = match moot.filter(|_| !edits(finding).any(is_move)) {
            Some(address) => {
                Err(format!("it may go away with the fix for {address}; plan again after that"))
            }
            None => check(context, finding, selection),
        };
        // Whether or not it could be written, a move is the right fix, and any other would do harm.
        let effective = edits(finding).filter(|edit| verdict.is_ok() || is_move(edit));
        spared.extend(effective.flat_map(spared_by));
        moved_calls.extend(edits(finding).flat_map(calls_moved_by));
        match verdict {
            Ok(()) => chosen.push(finding),
            Err(refusal) => left.push(Outcome::of(finding, refusal)),
        }
    }
    (chosen, left)
}

fn check(context: &Context<'_>, finding: &Finding, selection: &Selection) -> Result<(), Refusal> {
    let advice = finding.fix.as_ref().map_or("", |fix| &fix.summary);
    if edits(finding).next().is_none() {
        return Err(format!("by hand: {advice}"));
    }
    stages::try_alone(context, finding, selection)
        .map_err(|why| format!("{why}. By hand: {advice}"))
}

fn is_move(edit: &Edit) -> bool {
    matches!(edit, Edit::Moved { .. } | Edit::KeyBy { .. })
}

/// Both ends of a move of a whole module.
fn calls_moved_by(edit: &Edit) -> Vec<&str> {
    match edit {
        Edit::Moved { from, to } if Address::parse(from).is_none() => vec![from, to],
        _ => Vec::new(),
    }
}

/// The instances or blocks that an edit saves from being replaced.
fn spared_by(edit: &Edit) -> Vec<String> {
    match edit {
        Edit::Moved { from, to } => vec![from.clone(), to.clone()],
        Edit::SetInput { address, restores: true, .. } => vec![address.clone()],
        Edit::KeyBy { address, .. }
        | Edit::IgnoreChanges { address, .. }
        | Edit::RenameArgument { address, .. }
        | Edit::MigrateInlineDisks { address, .. } => {
            Address::parse(address).iter().map(Address::block).collect()
        }
        _ => Vec::new(),
    }
}

impl Selection {
    fn includes(&self, finding: &Finding) -> bool {
        let is_wanted = match self.rules.as_slice() {
            [] => finding.severity > Severity::Note && finding.waived.is_none(),
            rules => rules.contains(&finding.rule),
        };
        let is_within = |scope: &String| {
            let mut addresses = std::iter::once(&finding.address).chain(&finding.instances);
            addresses.any(|address| {
                address
                    .strip_prefix(scope)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
            })
        };
        is_wanted && self.address.as_ref().is_none_or(is_within)
    }
}
