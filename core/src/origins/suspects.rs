//! Chooses the fewest suspects that explain what nothing else does.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashSet;

use super::Tracer;
use super::candidate::{CandidateId, Deed};
use super::evaluate::{Name, name_of};
use super::needs::Need;
use super::trail::{Mark, Marks, Source};
use super::words::{Evidence, Rewording, Words};
use crate::plan::{Action, ResourceId, first_name};
use crate::sorting::Sorting;

/// A suspect for one need.
struct Offer {
    need: usize,
    mark: Mark,
    candidate: CandidateId,
    evidence: Evidence,
}

/// Suspects that also feed something which stays as it is.
#[derive(Default)]
struct Alibis {
    /// Their value is in an attribute that does not change.
    values: FxHashSet<CandidateId>,
    /// They give a block the instances that it has already.
    counts: FxHashSet<CandidateId>,
}

impl<'a> Tracer<'a> {
    /// For each need, the marks that explain it.
    pub(super) fn explanations(&mut self, needs: &[&Need<'a>]) -> Vec<Vec<Mark>> {
        let mut chosen: Vec<_> = needs.iter().map(|need| need.marks.seen().to_vec()).collect();
        let is_open = |at: &usize| chosen[*at].is_empty() && needs[*at].last_resort.is_some();
        let open: Vec<_> = (0..needs.len()).filter(is_open).collect();
        let is_guess = |at: &usize| {
            needs[*at].marks.suspects().any(|(it, _)| self.trails.candidates[it].words.is_some())
        };
        let alibis = if open.iter().any(is_guess) { self.alibis() } else { Alibis::default() };
        let mut offers: BTreeMap<&str, Vec<Offer>> = BTreeMap::new();
        for offer in open.iter().flat_map(|&at| self.offers(at, needs[at], &alibis)) {
            let site = &self.trails.sites[self.trails.candidates[offer.candidate].site];
            offers.entry(&site.name).or_default().push(offer);
        }
        self.cover(&offers.into_values().collect::<Vec<_>>(), &mut chosen);
        for at in open {
            if chosen[at].is_empty() {
                chosen[at].extend(needs[at].last_resort.iter().flat_map(Marks::all));
            }
        }
        chosen
    }

    fn offers(&self, at: usize, need: &Need<'_>, alibis: &Alibis) -> Vec<Offer> {
        let [before, after] = need.values;
        let is_existence = need.attribute.is_none() && before.is_blank() != after.is_blank();
        let is_weighed = !is_existence && need.marks.suspects().next().is_some();
        let rewording = is_weighed.then(|| Rewording::between(before, after));
        let offers = need.marks.suspects().map(|(id, route)| {
            let candidate = &self.trails.candidates[id];
            let evidence = match (&rewording, &candidate.words) {
                _ if alibis.values.contains(&id) => Evidence::Cleared,
                _ if is_existence && alibis.counts.contains(&id) => Evidence::Cleared,
                _ if matches!(candidate.deed, Deed::Added | Deed::Removed) => Evidence::Implicated,
                (Some(rewording), Some(words)) => rewording.weigh(words),
                _ => Evidence::Silent,
            };
            Offer {
                need: at,
                mark: Mark { source: Source::Suspect(id), route },
                candidate: id,
                evidence,
            }
        });
        let mut offers: Vec<_> =
            offers.filter(|offer| offer.evidence != Evidence::Cleared).collect();
        // What is known to have happened goes before a guess that nothing speaks for.
        let is_certain = |offer: &Offer| self.trails.candidates[offer.candidate].is_certain;
        if offers.iter().any(is_certain) {
            offers.retain(|offer| is_certain(offer) || offer.evidence == Evidence::Implicated);
        }
        offers.order_by_key(|offer| offer.evidence);
        offers
    }

    /// Greedily takes the suspect that explains the most. `offers` has each suspect's, by need.
    fn cover(&self, offers: &[Vec<Offer>], chosen: &mut [Vec<Mark>]) {
        let worth = |at: usize, chosen: &[Vec<Mark>]| {
            let open = offers[at].chunk_by(|a, b| a.need == b.need).map(|same| &same[0]);
            let open = open.filter(|offer| chosen[offer.need].is_empty());
            let implicated = open.clone().filter(|offer| offer.evidence == Evidence::Implicated);
            let site = &self.trails.sites[self.trails.candidates[offers[at][0].candidate].site];
            (open.count(), implicated.count(), Reverse((site.kind, at)))
        };
        let mut queue: BinaryHeap<_> = (0..offers.len()).map(|at| worth(at, chosen)).collect();
        while let Some(stale @ (.., Reverse((_, at)))) = queue.pop() {
            match worth(at, chosen) {
                (0, ..) => {}
                fresh if fresh < stale => queue.push(fresh),
                _ => {
                    for offer in &offers[at] {
                        if chosen[offer.need].is_empty() {
                            chosen[offer.need].push(offer.mark);
                        }
                    }
                }
            }
        }
    }

    /// Looks at one existing instance of each block.
    fn alibis(&mut self) -> Alibis {
        let mut alibis = Alibis::default();
        for block in &self.index.blocks {
            let exists = |id: &ResourceId| {
                let resource = self.resource(*id);
                resource.is_managed()
                    && matches!(resource.action, Action::NoOp | Action::Update | Action::Replace)
            };
            if let Some(id) = block.instances().find(exists) {
                self.add_alibis(id, &mut alibis);
            }
        }
        alibis
    }

    fn add_alibis(&mut self, id: ResourceId, alibis: &mut Alibis) {
        let (resource, scope) = (self.resource(id), self.scope_of(id));
        let name = name_of(resource);
        let Some(block) = self.blocks(self.scope(scope).place, &name).head else { return };
        let is_ignored = |path: &str| {
            block.lifecycle.ignore_changes.iter().any(|it| it == "all" || first_name(it) == path)
        };
        for argument in block.arguments.iter().filter(|it| !it.expression.references.is_empty()) {
            let [old, new] =
                [&resource.before, resource.planned()].map(|it| it.get(&argument.path));
            if old.is_blank() || old.same_as(new) != Some(true) || is_ignored(&argument.path) {
                continue;
            }
            let term = self.settle(|this| this.argument_of(id, &argument.path));
            let (marks, present) = (self.trails.all_marks(&term), Words::of(old));
            let is_in_it = |id: &CandidateId| {
                let words = self.trails.candidates[*id].words.as_ref();
                words.is_some_and(|words| words.is_single && words.are_among(&present))
            };
            alibis.values.extend(marks.suspects().map(|(id, _)| id).filter(is_in_it));
        }
        let repetition = Name::BlockRepetition(name);
        let is_listed = self.plan.lists_every_instance() && block.repetition.is_some();
        if is_listed && self.fate_of(scope, &repetition).is_settled() {
            let term = self.settle(|this| this.named(scope, repetition.clone()));
            // A condition may hold for one block and not for another.
            if term.size().is_some() || term.text().is_some_and(|count| count != "1") {
                alibis.counts.extend(self.trails.all_marks(&term).suspects().map(|(id, _)| id));
            }
        }
    }
}
