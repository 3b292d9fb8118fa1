//! The ports that one set of firewall rules admits a source to, and an older set did not.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::firewall::{Ports, Rule, Source, Traffic};
use super::{Addresses, Budget};

/// Ports that open, and the rules that decide them.
pub struct Opening<'r, 'a> {
    pub ports: Ports,
    pub allowed_by: &'r Rule<'a>,
    pub was_denied_by: Option<&'r Rule<'a>>,
}

/// A set of rules, with their positions by source. A range goes by the CIDR range around it.
pub struct BySource<'r, 'a> {
    rules: &'r [Rule<'a>],
    positions: FxHashMap<Source, Vec<usize>>,
}

impl<'r, 'a> BySource<'r, 'a> {
    pub fn new(rules: &'r [Rule<'a>]) -> Self {
        let mut positions = FxHashMap::<_, Vec<_>>::default();
        for (at, rule) in rules.iter().enumerate() {
            keys(rule.traffic.source)
                .take(1)
                .for_each(|key| positions.entry(key).or_default().push(at));
        }
        Self { rules, positions }
    }

    fn around(&self, source: Source) -> impl Iterator<Item = usize> {
        keys(source).filter_map(|key| self.positions.get(&key)).flatten().copied()
    }
}

/// Where the rules that may take a source in are filed, starting with its own place.
fn keys(source: Source) -> impl Iterator<Item = Source> {
    let (range, others) = match source {
        Source::Range(range) => (Some(range), None),
        _ => (None, Some([source].into_iter().chain(Addresses::ALL.map(Source::Range)))),
    };
    let blocks = range.into_iter().flat_map(Addresses::blocks_around).map(Source::Range);
    blocks.chain(others.into_iter().flatten())
}

/// Compares the two for the source, target and protocol of `probe`, in one sweep over the ports.
pub fn openings<'r, 'a>(
    [old, new]: &[BySource<'r, 'a>; 2],
    probe: &Traffic,
    budget: &Budget<'_>,
) -> Vec<Opening<'r, 'a>> {
    let mut edges = Vec::new();
    for (side, set) in [old, new].into_iter().enumerate() {
        for at in budget.meter(set.around(probe.source)) {
            let traffic = &set.rules[at].traffic;
            if traffic.protocol == probe.protocol
                && traffic.source.contains(probe.source)
                && traffic.target.is_none_or(|target| Some(target) == probe.target)
            {
                // Of two rules with one priority, the one that refuses wins.
                let rank = (traffic.priority, !traffic.denies, at);
                let Ports { first, last } = traffic.ports;
                edges.extend([first.into(), u32::from(last) + 1].map(|port| (port, side, rank)));
            }
        }
    }
    edges.sort_unstable();
    let (mut in_force, mut found) = ([BTreeSet::new(), BTreeSet::new()], Vec::new());
    for (&(port, side, rank), &(next, ..)) in edges.iter().zip(edges.iter().skip(1)) {
        if !in_force[side].remove(&rank) {
            in_force[side].insert(rank);
        }
        let before = in_force[0].first().map(|&(.., at)| &old.rules[at]);
        let after = in_force[1].first().map(|&(.., at)| &new.rules[at]);
        let allowed_by = after.filter(|rule| !rule.traffic.denies);
        if let Some(allowed_by) = allowed_by.filter(|_| next > port)
            && before.is_none_or(|rule| rule.traffic.denies)
        {
            let ports = Ports { first: port as u16, last: (next - 1) as u16 };
            found.push(Opening { ports, allowed_by, was_denied_by: before });
        }
    }
    found
}
