//! Gathers what reaches each change into origins.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::candidate::{CandidateId, Deed};
use super::disclosure::Disclosure;
use super::needs::Need;
use super::spread::{Reach, Reaches};
use super::trail::{Route, Trails};
use super::{Effect, Hop, Origin, Origins, Unexplained, wording};
use crate::graph::Index;
use crate::mask::Copies;
use crate::plan::{Value, is_secret_name};
use crate::sorting::Sorting;
use crate::terms::{OriginCertainty, OriginKind, UnexplainedReason};

/// How many of the values that an origin reaches decide what its message may show.
const MOST_SAMPLES: usize = 64;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Heading<'t> {
    Origin(&'t str),
    Unexplained(UnexplainedReason),
}

#[derive(Default)]
struct Gathered<'a> {
    candidates: BTreeSet<CandidateId>,
    /// Each with the first way that leads there.
    effects: Vec<(Effect, Reach)>,
    samples: Vec<[&'a Value; 2]>,
}

pub fn gather<'a>(
    index: &Index<'a>,
    trails: &Trails,
    needs: &[(Effect, Need<'a>)],
    reaches: &Reaches,
    copies: &mut Copies<'_>,
) -> Origins {
    let mut all: BTreeMap<Heading<'_>, Gathered<'a>> = BTreeMap::new();
    for ((effect, need), reached) in needs.iter().zip(&reaches.of_needs) {
        for reach in reached {
            let candidate = &trails.candidates[reach.candidate];
            let heading = match candidate.deed {
                Deed::Unexplained(reason) => Heading::Unexplained(reason),
                _ => Heading::Origin(&trails.sites[candidate.site].name),
            };
            let gathered = all.entry(heading).or_default();
            gathered.candidates.insert(reach.candidate);
            if gathered.effects.last().is_none_or(|(last, _)| last != effect) {
                gathered.effects.push((*effect, *reach));
            }
            if reach.is_direct && gathered.samples.len() < MOST_SAMPLES {
                gathered.samples.push(need.values);
            }
        }
    }
    let mut origins = Origins::default();
    for (heading, gathered) in all {
        let names = gathered
            .effects
            .iter()
            .filter(|(_, reach)| reach.is_direct)
            .map(|(effect, _)| effect.name(index));
        let effects = || gathered.effects.iter().map(|(effect, _)| *effect).collect();
        match heading {
            Heading::Origin(id) => {
                let mut origin = origin(id, trails, &gathered, copies);
                origin.is_cut = gathered.candidates.iter().any(|it| reaches.cut.contains(it));
                if origin.kind == OriginKind::Drift {
                    (origin.message, origin.summary) =
                        wording::of_drift(&names.collect::<Vec<_>>());
                }
                origins.origins.push(Origin { effects: effects(), ..origin });
            }
            Heading::Unexplained(reason) => {
                let message = wording::of_unexplained(reason, &names.collect::<Vec<_>>());
                origins.unexplained.push(Unexplained { reason, message, effects: effects() });
            }
        }
    }
    origins.origins.order_by_cached_key(|origin| std::cmp::Reverse(weight(index, origin)));
    origins
}

/// How many objects it destroys, and how many it changes at all.
fn weight(index: &Index<'_>, origin: &Origin) -> (usize, usize) {
    let changes = origin.effects.iter().filter_map(|effect| match effect {
        Effect::Change(id) => Some(&index.plan.resources[*id]),
        Effect::Output(_) => None,
    });
    (changes.clone().filter(|resource| resource.is_destroyed()).count(), changes.count())
}

fn origin(id: &str, trails: &Trails, gathered: &Gathered<'_>, copies: &mut Copies<'_>) -> Origin {
    let deeds = gathered.candidates.iter().map(|it| &trails.candidates[*it]);
    let mut deeds: Vec<_> =
        deeds.map(|candidate| (candidate, &trails.sites[candidate.site])).collect();
    // What concerns the whole block comes before its attributes, and those in the file's order.
    deeds.order_by_key(|(it, site)| {
        (!it.is_certain, site.attribute.is_some(), it.location.as_ref().map(|at| at.line))
    });
    let (first, site) = deeds[0];
    let (mut chain, mut positions, mut passes_a_secret) =
        (Vec::new(), FxHashMap::<Route, usize>::default(), false);
    let mut ends = Vec::with_capacity(gathered.effects.len());
    for (_, reach) in &gathered.effects {
        let (mut route, mut steps) = (reach.route, Vec::new());
        while let Some((before, site)) =
            trails.last(route).filter(|_| !positions.contains_key(&route))
        {
            steps.push((route, &trails.sites[site]));
            route = before;
        }
        let mut from = positions.get(&route).copied();
        for (route, site) in steps.into_iter().rev() {
            passes_a_secret |= site.is_secret && site.kind != OriginKind::Provider;
            passes_a_secret |= site.attribute.as_deref().is_some_and(is_secret_name);
            positions.insert(route, chain.len());
            chain.push(Hop {
                name: site.name.clone(),
                attribute: site.attribute.clone(),
                location: site.location.clone(),
                from,
            });
            from = Some(chain.len() - 1);
        }
        ends.push(from);
    }
    // An added or removed block is itself the change, and has no way to go.
    if ends.contains(&None) && !chain.is_empty() {
        ends.iter_mut().for_each(|end| *end = end.or(Some(chain.len())));
        chain.push(Hop {
            name: id.to_owned(),
            attribute: None,
            location: site.location.clone(),
            from: None,
        });
    }
    let mut shown = Disclosure { copies, reached: &gathered.samples, passes_a_secret };
    let phrase = wording::of_deeds(&deeds, &mut shown);
    Origin {
        id: id.to_owned(),
        kind: site.kind,
        certainty: if first.is_certain {
            OriginCertainty::Certain
        } else {
            OriginCertainty::Inferred
        },
        message: format!("{id} {}", phrase.full),
        summary: format!("{id} {}", phrase.short),
        location: first.location.clone(),
        in_base: first.in_base,
        effects: Vec::new(),
        is_cut: false,
        chain,
        ends: ends.into_iter().flatten().collect(),
    }
}
