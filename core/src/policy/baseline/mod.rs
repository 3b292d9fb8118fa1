//! The baseline: the findings that were there before the team switched the gate on.

mod file;

use rustc_hash::FxHashSet;

pub use file::Baseline;

use super::whereabouts::PlanPath;
use crate::finding::{Finding, Hazard};
use crate::query::Context;
use crate::report::BaselineNotes;
use crate::terms::{Caveat, CaveatCode, Severity, Waived};
use file::{ANY_CAUSE, BaselineEntries, each};

const REASON: &str = "in the baseline";

/// One plan's findings, held against its entries.
pub(super) struct Accepting<'a> {
    entries: Option<&'a BaselineEntries>,
    /// The rule, address and cause of each entry that matches a finding.
    used: FxHashSet<(&'a str, &'a str, &'a str)>,
    notes: BaselineNotes,
}

/// What a baseline knows a hazard by.
pub(super) struct Identity {
    address: String,
    /// Where its object was before this plan. A move so carries none into another's entry.
    former_address: String,
    cause: String,
}

impl Identity {
    pub fn new(cx: &Context<'_>, hazard: &Hazard) -> Self {
        let resource = hazard.about.resource().map(|id| cx.resource(id));
        let address = hazard.about.address(cx);
        let previous = resource.and_then(|resource| resource.previous_address.as_ref());
        let mut cause = hazard.cause(cx);
        if resource.is_some_and(|resource| resource.importing.is_some()) {
            cause += ", imported";
        }
        let former_address = previous.map_or_else(|| address.clone(), ToString::to_string);
        Self { address, former_address, cause }
    }
}

impl<'a> Accepting<'a> {
    pub fn new(baseline: &'a Baseline, path: &PlanPath) -> Self {
        let notes = BaselineNotes {
            paths: path.spellings().map(str::to_owned).collect(),
            is_in_repository: path.top.is_some(),
            ..BaselineNotes::default()
        };
        let entries = baseline.entries_of(&notes).map(|(_, entries)| entries);
        Self { entries, used: FxHashSet::default(), notes }
    }

    /// A finding is new if it has grown worse, has another cause or has spread to another instance.
    pub fn cover(&mut self, finding: &Finding<'_>, identities: &[Identity]) -> Option<Waived> {
        let matches = identities.iter().map(|identity| self.entry(finding.rule, identity));
        let matches = Vec::from_iter(matches).into_iter().collect::<Option<Vec<_>>>()?;
        if matches.iter().any(|(_, accepted)| *accepted < finding.worst.severity) {
            return None;
        }
        self.notes.accepted_blindly += usize::from(matches.iter().any(|it| it.0 == ANY_CAUSE));
        Some(Waived { reason: REASON.into(), ..Waived::default() })
    }

    /// Lists a finding for the next baseline. One under a waiver is left to that, so that its
    /// expiry still counts.
    pub fn list(&mut self, finding: &Finding<'_>, identities: &[Identity]) {
        if finding.ruling.waived.as_ref().is_none_or(|waived| waived.reason == REASON) {
            for Identity { former_address, cause, .. } in identities {
                let (rule, severity) = (finding.rule.to_owned(), finding.worst.severity);
                self.notes.entries.push((rule, former_address.clone(), cause.clone(), severity));
            }
        }
    }

    pub fn into_notes(self, caveats: &[Caveat]) -> BaselineNotes {
        let is_partial = caveats.iter().any(|it| it.blocks || it.code == CaveatCode::Partial);
        let all = self.entries.filter(|_| !is_partial).into_iter().flat_map(each);
        let unused = all.enumerate().filter(|(_, it)| !self.used.contains(&(it.0, it.1, it.2)));
        BaselineNotes { is_partial, stale: unused.map(|(at, _)| at).collect(), ..self.notes }
    }

    /// The cause and severity of a hazard's entry. One without a cause has the address that the
    /// report gave when it was written.
    fn entry(&mut self, rule: &str, identity: &Identity) -> Option<(&'a str, Severity)> {
        let (rule, addresses) = self.entries?.get_key_value(rule)?;
        let find = |address: &str, cause: &str| {
            let (address, causes) = addresses.get_key_value(address)?;
            Some((address, causes.get_key_value(cause)?))
        };
        let (address, (cause, severity)) = find(&identity.former_address, &identity.cause)
            .or_else(|| find(&identity.address, ANY_CAUSE))?;
        self.used.insert((rule, address, cause));
        Some((cause, *severity))
    }
}

/// Tells of entries that would hide a relapse, and of those that cannot tell one cause from another.
pub(super) fn notices<'a>(plans: impl Iterator<Item = &'a BaselineNotes> + Clone) -> Vec<String> {
    let stale: usize = plans.clone().map(|plan| plan.stale.len()).sum();
    let blind: usize = plans.map(|plan| plan.accepted_blindly).sum();
    let entries = if stale == 1 { "entry matches" } else { "entries match" };
    let findings = if blind == 1 { "finding" } else { "findings" };
    let notices = [
        (stale > 0)
            .then(|| format!("{stale} baseline {entries} nothing; write the baseline again")),
        (blind > 0).then(|| {
            format!(
                "the baseline accepts {blind} {findings} by address alone, whatever the cause; \
                 review that, and write the baseline again to record the causes"
            )
        }),
    ];
    notices.into_iter().flatten().collect()
}
