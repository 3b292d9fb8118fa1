//! What the policy learnt from one plan that matters only to the whole run.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::terms::{CaveatCode, Severity};

/// What [`Policy::conclude`](crate::policy::Policy::conclude) and a new baseline need to know of
/// one plan. It is no part of the format, so a report that was read back from JSON has none.
#[derive(Debug, Clone, Default)]
pub struct PolicyNotes(pub(crate) Option<Box<Notes>>);

impl PolicyNotes {
    /// Takes in the notes from another look at the same plan, whose findings count too.
    pub(crate) fn add(&mut self, other: Self) {
        let (Some(own), Some(other)) = (&mut self.0, other.0) else { return };
        other.waivers.iter().for_each(|(&at, used)| used.add_to(&mut own.waivers, at));
        let (own, other) = (&mut own.baseline, other.baseline);
        own.entries.extend(other.entries);
        own.stale.retain(|at| other.stale.binary_search(at).is_ok());
        own.is_partial |= other.is_partial;
        own.accepted_blindly = own.accepted_blindly.max(other.accepted_blindly);
    }
}

/// Reports are equal when they say the same.
impl PartialEq for PolicyNotes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Notes {
    /// What the waivers did, by their positions. One that matched nothing is left out.
    pub waivers: FxHashMap<usize, WaiverUse>,
    /// For a caveat that is added later: the waiver in force for each code that is made to block.
    pub caveat_waivers: Vec<(CaveatCode, usize)>,
    pub doubts: Doubts,
    pub baseline: BaselineNotes,
}

/// The parts of the team's rules, by line and name, each with why it looks wrong. `None` says that
/// a plan has proved it right.
#[derive(Debug, Clone, Default)]
pub(crate) struct Doubts(pub BTreeMap<(usize, String), Option<String>>);

impl Doubts {
    /// Proof outweighs any doubt, and the first doubt the later ones.
    pub fn add(&mut self, part: (usize, String), doubt: Option<String>) {
        if doubt.is_none() || !self.0.contains_key(&part) {
            self.0.insert(part, doubt);
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) enum WaiverUse {
    /// It is for a plan of the run, or would have matched had it not expired.
    Idle,
    Served,
    /// It matched something, and a finding stands all the same. This says why.
    FellShort(String),
}

impl WaiverUse {
    /// Records it for the waiver at a position. The first shortfall is the one to tell of.
    pub fn add_to(&self, uses: &mut FxHashMap<usize, Self>, at: usize) {
        let earlier = uses.entry(at).or_insert(Self::Idle);
        if !matches!((&*earlier, self), (Self::FellShort(_), _) | (_, Self::Idle)) {
            earlier.clone_from(self);
        }
    }
}

/// A finding's rule, address, cause and severity.
pub(crate) type BaselineEntry = (String, String, String, Severity);

#[derive(Debug, Clone, Default)]
pub(crate) struct BaselineNotes {
    /// The paths that its entries may be filed under. New ones go under the first.
    pub paths: Vec<String>,
    /// The first path is from the top of a repository, so that entries with causes have no other.
    pub is_in_repository: bool,
    /// The plan leaves something out, so a finding that is not in it may still exist.
    pub is_partial: bool,
    /// The entries that would accept its findings.
    pub entries: Vec<BaselineEntry>,
    /// The positions of those that it has in the baseline in force and that match no finding.
    pub stale: Vec<usize>,
    /// How many of its findings were accepted by an entry that has no cause.
    pub accepted_blindly: usize,
}
