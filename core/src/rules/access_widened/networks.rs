//! A firewall admits more sources or ports.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::admitted::{Admitted, spellings};
use crate::access::firewall::{Ports, Protocol, Rule, Source, Traffic, rules};
use crate::access::openings::{BySource, Opening, openings};
use crate::access::{Addresses, Budget, Party, Side, State, Target, Targets, is_altered};
use crate::catalog::Entry;
use crate::catalog::sections::Firewall;
use crate::finding::Hazard;
use crate::plan::ResourceId;
use crate::query::Context;
use crate::remedy::Remedy;
use crate::terms::Severity;
use crate::wording::{and_then, list};

const WEB_PORTS: [u16; 2] = [80, 443];
/// From here on, ports are those that clients get their replies at.
const FIRST_REPLY_PORT: u16 = 1024;
/// A range of this many ports is no longer one service's.
const MANY_PORTS: u32 = 1000;
/// A range that grows by this many bits, as from a /24 to a /16, is another kind of range.
const MUCH_WIDER: u32 = 8;
/// A range of this many bits is a whole network, and far more than a group that it replaces.
const WHOLE_NETWORK: u32 = 16;

/// All the rules that guard one object.
struct Wall<'a> {
    of: Party,
    old: Vec<Rule<'a>>,
    new: Vec<Rule<'a>>,
}

/// The sources of the allowing rules that a plan edits or deletes.
#[derive(Default)]
struct Edited {
    ranges: BTreeSet<Addresses>,
    /// Those that had only a few ports.
    narrow: FxHashSet<Source>,
    ports_of_groups: FxHashSet<Ports>,
}

/// Ports that open to a source, because of one rule that comes or goes.
struct Gain<'r, 'a> {
    of: &'r Party,
    probe: &'r Rule<'a>,
    opening: Opening<'r, 'a>,
}

pub fn check(targets: &Targets<'_, '_>) -> Vec<Hazard> {
    let cx = targets.cx;
    let mut walls = BTreeMap::new();
    let entries = || cx.entries(|facts| &facts.firewall);
    for (id, entry) in entries().filter(|&(id, _)| is_altered(cx, id)) {
        for side in [Side::Old, Side::New] {
            let Some((of, found)) = read(targets, id, entry, side, |_| true) else { continue };
            let wall = walls.entry(of.target).or_insert(Wall { of, old: vec![], new: vec![] });
            if side == Side::Old { &mut wall.old } else { &mut wall.new }.extend(found);
        }
    }
    let gone: FxHashMap<_, _> = walls.iter().map(|(of, wall)| (*of, wall.gone())).collect();
    let probes = Vec::from_iter(probes(cx, &walls, &gone));
    let probed: FxHashSet<_> = probes.iter().map(|(of, _)| *of).collect();
    for (id, entry) in entries().filter(|&(id, _)| !probed.is_empty() && !is_altered(cx, id)) {
        let Some((of, found)) = read(targets, id, entry, Side::Old, |of| probed.contains(&of))
        else {
            continue;
        };
        let Some((wall, gone)) = walls.get_mut(&of.target).zip(gone.get(&of.target)) else {
            continue;
        };
        // A list that only mirrors separate resources still shows those that the plan removes.
        wall.new.extend(found.iter().filter(|rule| !gone.contains(&rule.traffic)).cloned());
        wall.old.extend(found);
    }
    let (mut gains, mut indexes) = (BTreeMap::<_, Vec<_>>::new(), FxHashMap::default());
    for (of, probe) in &probes {
        let Some(wall) = walls.get(of) else { continue };
        let sides = indexes
            .entry(*of)
            .or_insert_with(|| [BySource::new(&wall.old), BySource::new(&wall.new)]);
        let found = openings(sides, &probe.traffic, &Budget::new(cx, probe.id));
        for opening in found.into_iter().filter(|opening| !is_ordinary(opening)) {
            let cause = match opening.was_denied_by {
                Some(rule) if gone.get(of).is_some_and(|it| it.contains(&rule.traffic)) => rule,
                _ => opening.allowed_by,
            };
            if is_altered(cx, cause.id) {
                let gain = Gain { of: &wall.of, probe, opening };
                gains.entry((cause.id, cause.traffic.denies)).or_default().push(gain);
            }
        }
    }
    let mut admitted = FxHashMap::default();
    let hazards = gains.into_iter().filter_map(|((id, was_denied), gains)| {
        let (of, wall) = walls.get_key_value(&gains.first()?.of.target)?;
        let former = admitted.entry(*of).or_insert_with(|| Admitted::new(&wall.old));
        hazard(cx, id, was_denied, gains, former)
    });
    hazards.collect()
}

fn read<'a>(
    targets: &Targets<'_, 'a>,
    id: ResourceId,
    entry: &'a Entry<Firewall>,
    side: Side,
    is_wanted: impl Fn(Target) -> bool,
) -> Option<(Party, Vec<Rule<'a>>)> {
    let state = State::of(targets.cx, id, side)?;
    let of = targets.of(&state, entry.detail.of.as_deref());
    is_wanted(of.target).then(|| (of, rules(&state, entry, &Budget::new(targets.cx, id))))
}

impl Wall<'_> {
    fn gone(&self) -> FxHashSet<Traffic> {
        let kept: FxHashSet<_> = self.new.iter().map(|rule| rule.traffic).collect();
        self.old.iter().map(|rule| rule.traffic).filter(|it| !kept.contains(it)).collect()
    }
}

/// A rule for each source, target and protocol that may gain enough to matter.
fn probes<'a>(
    cx: &Context<'_>,
    walls: &BTreeMap<Target, Wall<'a>>,
    gone: &FxHashMap<Target, FxHashSet<Traffic>>,
) -> Vec<(Target, Rule<'a>)> {
    let portable = |traffic: &Traffic| Traffic { target: None, priority: 0, ..*traffic };
    let moving: FxHashSet<_> = gone.values().flatten().map(portable).collect();
    let (mut probes, mut seen) = (Vec::new(), FxHashSet::default());
    for ((&of, wall), gone) in walls.iter().filter_map(|it| Some((it, gone.get(it.0)?))) {
        let (edited, exists) = (Edited::new(gone), of.exists(cx));
        let before: FxHashSet<_> = wall.old.iter().map(|rule| rule.traffic).collect();
        let added = wall.new.iter().filter(|Rule { traffic, entry, .. }| {
            let is_usual = entry.detail.starts_open || moving.contains(&portable(traffic));
            !traffic.denies
                && !before.contains(traffic)
                && (exists || !is_usual)
                && (traffic.source.is_vast()
                    || traffic.source == Source::Hidden
                    || edited.is_far_exceeded_by(traffic))
        });
        let lifted = wall.old.iter().filter(|Rule { traffic, .. }| {
            let is_network =
                matches!(traffic.source, Source::Range(it) if it.bits() >= WHOLE_NETWORK);
            traffic.denies && is_network && gone.contains(traffic) && of.stays(cx)
        });
        for rule in added.chain(lifted) {
            let Traffic { source, target, protocol, .. } = rule.traffic;
            if seen.insert((of, source, target, protocol)) {
                probes.push((of, rule.clone()));
            }
        }
    }
    probes
}

impl Edited {
    fn new(gone: &FxHashSet<Traffic>) -> Self {
        let mut edited = Self::default();
        for traffic in gone.iter().filter(|traffic| !traffic.denies) {
            match traffic.source {
                Source::Range(range) => _ = edited.ranges.insert(range),
                Source::Named(_) => _ = edited.ports_of_groups.insert(traffic.ports),
                Source::Hidden => {}
            }
            if traffic.ports.count() < MANY_PORTS {
                edited.narrow.insert(traffic.source);
            }
        }
        edited
    }

    /// Whether a rule takes the place of one with far fewer sources or ports.
    fn is_far_exceeded_by(&self, new: &Traffic) -> bool {
        let has_more_ports = new.ports.count() >= MANY_PORTS && self.narrow.contains(&new.source);
        let Source::Range(range) = new.source else { return has_more_ports };
        let inside = self.ranges.range(range.start()..).next().filter(|old| range.contains(**old));
        has_more_ports
            || inside.is_some_and(|old| range.bits() >= old.bits() + MUCH_WIDER)
            || range.bits() >= WHOLE_NETWORK && self.ports_of_groups.contains(&new.ports)
    }
}

fn is_ordinary(Opening { ports, allowed_by, .. }: &Opening<'_, '_>) -> bool {
    let written = allowed_by.traffic.ports;
    let is_for_replies = written.first >= FIRST_REPLY_PORT && written.count() >= MANY_PORTS;
    ports.count() == 1 && WEB_PORTS.contains(&ports.first)
        || allowed_by.entry.detail.stateless && is_for_replies
}

fn hazard(
    cx: &Context<'_>,
    id: ResourceId,
    was_denied: bool,
    mut gains: Vec<Gain<'_, '_>>,
    admitted: &mut Admitted<'_, '_>,
) -> Option<Hazard> {
    let is_public = gains.iter().any(|gain| gain.probe.traffic.source.is_vast());
    gains.retain(|gain| gain.probe.traffic.source.is_vast() == is_public);
    let Gain { of, probe, opening } = gains.first()?;
    let (rule, firewall) = (opening.allowed_by, &probe.entry.detail);
    let sources = spellings(gains.iter().map(|gain| gain.probe)).unwrap_or("its sources".into());
    let to = match is_public {
        true if firewall.last_source.is_none()
            && probe.spelling.is(|it| it.contains(['.', ':'])) =>
        {
            format!("the internet ({sources})")
        }
        true => "every address".into(),
        false => sources,
    };
    let object = of.label(cx, id);
    let what = match (ports_in_words(&gains), object) {
        (Some(ports), Some(object)) => format!("{ports} of {object} "),
        (Some(one), None) | (None, Some(one)) => format!("{one} "),
        (None, None) => String::new(),
    };
    let why = match admitted.at(probe.traffic.protocol, opening.ports, &Budget::new(cx, id)) {
        _ if was_denied => {
            "a rule that refused this traffic goes, and one that admits it stays".into()
        }
        Some(before) => format!("until now only {before} could connect"),
        None if of.target.exists(cx) => "until now no rule that the plan shows let this in".into(),
        None => "it is created that way".into(),
    };
    let remedy = match was_denied {
        true => "keep the rule that refuses it, unless this is meant",
        false => "admit only the addresses and ports that need it, unless this is meant",
    };
    let hazard = Hazard {
        message: format!("{} opens {what}to {to}", cx.address(id)),
        why: why + &and_then("; ", probe.entry.effect.as_deref()),
        remedy: Some(Remedy::words(remedy).unless_advised(probe.entry.advice.as_ref())),
        attribute: Some(firewall.each.as_deref().unwrap_or(probe.path).into()),
        related: Vec::from_iter(of.target.object().filter(|&object| object != id)),
        ..cx.access_hazard(id, Some(probe.entry))
    };
    if probe.traffic.source == Source::Hidden {
        let hedged = hazard.hidden(cx, "its sources, which this input does not show");
        let is_telling = !rule.sight.hides_ports && rule.traffic.ports.count() >= MANY_PORTS;
        return Some(if is_telling { hedged } else { hedged.at_most(Severity::Note) });
    }
    // Between private networks, it takes the ports to tell whether it matters.
    let is_faint = !is_public && rule.sight.hides_ports;
    let hazard = if is_faint { hazard.at_most(Severity::Note) } else { hazard };
    Some(match (rule.sight.hides_ports, rule.sight.hides_purpose) {
        (false, false) => hazard,
        (true, false) => hazard.hidden(cx, "its ports, which this input does not show"),
        (_, true) => {
            hazard.hidden(cx, "which traffic the rule is for, which this input does not show")
        }
    })
}

/// `None` for a firewall that has no ports, or does not show them.
fn ports_in_words(gains: &[Gain<'_, '_>]) -> Option<String> {
    let Rule { entry, sight, .. } = gains.first()?.opening.allowed_by;
    let has_ports = !entry.detail.ports.is_empty() || !entry.detail.port_range.is_empty();
    if !has_ports || sight.hides_ports {
        return None;
    }
    if gains.iter().any(|gain| gain.opening.allowed_by.sight.conceals_ports) {
        return Some("ports that are sensitive".into());
    }
    let is_udp = gains.iter().all(|gain| gain.probe.traffic.protocol == Protocol::Udp);
    let protocol = if is_udp { "UDP " } else { "" };
    let ranges: BTreeSet<_> =
        gains.iter().map(|gain| gain.opening.allowed_by.traffic.ports).collect();
    Some(match Vec::from_iter(ranges).as_slice() {
        ranges if ranges.iter().any(|it| it.count() >= Ports::ALL.count() - 1) => {
            format!("every {protocol}port")
        }
        [only] if only.count() == 1 => format!("{protocol}port {only}"),
        ranges => format!("{protocol}ports {}", list(ranges)),
    })
}
