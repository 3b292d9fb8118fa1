//! Which waivers cover a finding or a caveat.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Date;
use super::address_pattern::{AddressPattern, Spelt};
use super::scope::Stance;
use super::sieve::Sieve;
use super::waiver::Waiver;
use super::whereabouts::PlanPath;
use crate::finding::{About, Finding};
use crate::plan::Resource;
use crate::query::Context;
use crate::report::WaiverUse;
use crate::terms::{Caveat, CaveatCode, Waived};

/// A policy's waivers. Each is known by its position.
#[derive(Debug, Clone, Default)]
pub(super) struct Waivers {
    all: Vec<Waiver>,
    /// Made at the first plan, and shared by the copies of a policy.
    index: Arc<OnceLock<Index>>,
}

#[derive(Debug)]
struct Index {
    by_plan: Sieve,
    for_every_plan: ByRule,
}

/// Some waivers, by their rule.
#[derive(Debug)]
struct ByRule(FxHashMap<String, OfRule>);

#[derive(Debug)]
struct OfRule {
    by_address: Sieve,
    for_every_address: Vec<usize>,
}

/// The waivers of one plan, and what each has done in it.
pub(super) struct Waiving<'a> {
    all: &'a [Waiver],
    for_every_plan: &'a ByRule,
    for_this_plan: ByRule,
    today: Option<Date>,
    /// For each rule that has been asked about, the first waiver in force that has no address.
    blankets: FxHashMap<String, Option<usize>>,
    pub uses: FxHashMap<usize, WaiverUse>,
}

impl Waivers {
    pub fn add(&mut self, waiver: Waiver) {
        self.all.push(waiver);
        self.index = Arc::default();
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Waiver)> {
        self.all.iter().enumerate()
    }

    pub fn of_plan(&self, path: &PlanPath, today: Option<Date>) -> Waiving<'_> {
        let index = self.index.get_or_init(|| {
            let patterns = self.iter().flat_map(|(at, waiver)| {
                waiver.plan.iter().flat_map(|plans| &plans.each).map(move |it| (at, it.glob()))
            });
            let unscoped = self.iter().filter(|(_, waiver)| waiver.plan.is_none());
            let by_plan = Sieve::new(&Vec::from_iter(patterns));
            Index { by_plan, for_every_plan: ByRule::new(unscoped) }
        });
        // The slash is there for the patterns that start with `**/`.
        let spellings = Vec::from_iter(path.spellings().map(|path| format!("/{path}")));
        let near = spellings.iter().flat_map(|path| index.by_plan.candidates(path));
        let scoped = in_order(near.collect()).into_iter().map(|at| (at, &self.all[at]));
        let scoped = scoped.filter(|(_, it)| {
            it.origin
                .iter()
                .any(|origin| Stance::Exempts.takes_plan(it.plan.as_ref(), origin, path))
        });
        let scoped = Vec::from_iter(scoped);
        let concerned = scoped.iter().filter(|(_, waiver)| !waiver.is_for_anyone());
        Waiving {
            all: &self.all,
            for_every_plan: &index.for_every_plan,
            for_this_plan: ByRule::new(scoped.iter().copied()),
            today,
            blankets: FxHashMap::default(),
            uses: concerned.map(|&(at, _)| (at, WaiverUse::Idle)).collect(),
        }
    }
}

impl ByRule {
    fn new<'a>(waivers: impl Iterator<Item = (usize, &'a Waiver)>) -> Self {
        let mut by_rule = FxHashMap::<&str, (Vec<_>, Vec<_>)>::default();
        for (at, waiver) in waivers {
            let (patterns, for_every_address) = by_rule.entry(waiver.rule()).or_default();
            match &waiver.address {
                Some(addresses) => patterns.extend(addresses.each.iter().map(|it| (at, it.glob()))),
                None => for_every_address.push(at),
            }
        }
        let sieved = by_rule.into_iter().map(|(rule, (patterns, for_every_address))| {
            (rule.to_owned(), OfRule { by_address: Sieve::new(&patterns), for_every_address })
        });
        Self(sieved.collect())
    }
}

/// What the waivers with an address make of one subject of a finding.
struct Claim {
    /// Those that match it, where it is or where it was.
    matching: Vec<usize>,
    /// Those that cover it; or how it came to their address, if that is why they do not.
    covering: Result<Vec<usize>, Option<String>>,
}

impl Waiving<'_> {
    pub fn covers_caveat(&mut self, caveat: &Caveat) -> bool {
        self.blanket(caveat.code.as_str()).is_some()
    }

    /// The waiver that would cover a caveat, which has not served for that.
    pub fn would_cover(&self, code: CaveatCode) -> Option<usize> {
        let waivers = self.of_rule(code.as_str()).flat_map(|waivers| &waivers.for_every_address);
        waivers.copied().find(|&at| self.all[at].is_in_force(self.today))
    }

    /// A finding is waived when each of its subjects is, though not always by the same waiver.
    /// Failing that, `otherwise` may accept it, and the waivers have then not fallen short.
    pub fn cover(
        &mut self,
        cx: &Context<'_>,
        finding: &Finding<'_>,
        is_about_imports: bool,
        otherwise: Option<Waived>,
    ) -> Option<Waived> {
        if self.of_rule(finding.rule).next().is_none() {
            return otherwise;
        }
        let blanket = self.blanket(finding.rule);
        let mut seen = FxHashSet::default();
        let subjects = finding.hazards().map(|hazard| hazard.about).filter(|it| seen.insert(*it));
        let claim = |about| self.claim(cx, finding.rule, about, is_about_imports);
        let claims = Vec::from_iter(subjects.map(claim));
        let first_of = |claim: &Claim| match (&claim.covering, blanket) {
            (Ok(own), Some(at)) if own.iter().all(|&own| own < at) => Some(own.clone()),
            (_, Some(at)) => Some(vec![at]),
            (own, None) => own.clone().ok(),
        };
        let covering: Option<Vec<_>> = claims.iter().map(first_of).collect();
        let waived = covering.map(|each| self.waived(each.concat())).or(otherwise);

        let mut counts = FxHashMap::<usize, usize>::default();
        for claim in &claims {
            claim.matching.iter().for_each(|&at| *counts.entry(at).or_default() += 1);
            if let (Err(Some(how)), None) = (&claim.covering, &waived) {
                self.record(&claim.matching, WaiverUse::FellShort(how.clone()));
            }
        }
        for (at, count) in counts {
            let used = match waived {
                Some(_) => WaiverUse::Served,
                None => WaiverUse::FellShort(format!(
                    "covers {count} of the {} resources in the finding on {}, which therefore stands",
                    claims.len(),
                    finding.worst.about.address(cx)
                )),
            };
            self.record(&[at], used);
        }
        waived
    }

    /// An object is waived where it was as well as where it goes, so that no change can carry one
    /// into a waiver. One that is imported was nowhere: if the plan also alters it, only the person
    /// who runs the check can vouch for it, by name.
    fn claim(
        &mut self,
        cx: &Context<'_>,
        rule: &str,
        about: About,
        is_about_imports: bool,
    ) -> Claim {
        let resource = about.resource().map(|id| cx.resource(id));
        let address = match resource {
            Some(resource) => Spelt::new(cx.plan, &resource.address),
            None => Spelt::plain(about.address(cx)),
        };
        let mut matching = self.matching(rule, &address, AddressPattern::matches);
        let mut covering = matching.first().map(|&at| vec![at]).ok_or(None);
        let name = &address.whole;
        if let Some(previous) = resource.and_then(|resource| resource.previous_address.as_ref()) {
            let earlier =
                self.matching(rule, &Spelt::new(cx.plan, previous), AddressPattern::matches);
            covering =
                matching.first().zip(earlier.first()).map(|(&a, &b)| vec![a, b]).ok_or_else(|| {
                    Some(format!(
                        "does not cover {name}, which this plan moves from {previous}; \
                     both addresses must be waived"
                    ))
                });
            matching = in_order([matching, earlier].concat());
        }
        let is_altered_import = resource.is_some_and(Resource::is_altered_import);
        if is_altered_import && !is_about_imports {
            let by_name = self.matching(rule, &address, AddressPattern::names).into_iter();
            let vouched =
                by_name.filter(|&at| self.all[at].origin.is_none()).map(|at| vec![at]).next();
            covering = vouched.ok_or_else(|| {
                Some(format!(
                    "does not cover {name}, which this plan imports and then alters; \
                     allow it for one run by its own address"
                ))
            });
        }
        Claim { matching, covering }
    }

    fn matching(
        &mut self,
        rule: &str,
        address: &Spelt,
        fits: fn(&AddressPattern, &Spelt) -> bool,
    ) -> Vec<usize> {
        let mut near = Vec::new();
        address.any(|text| {
            near.extend(self.of_rule(rule).flat_map(|waivers| waivers.by_address.candidates(text)));
            false
        });
        let matches = |&at: &usize| {
            self.all[at].address.iter().any(|patterns| patterns.any(|it| fits(it, address)))
        };
        let matching = in_order(near).into_iter().filter(matches).collect();
        self.in_force(matching)
    }

    /// All the waivers of a whole rule serve at its first finding, so the rest need only the first.
    fn blanket(&mut self, rule: &str) -> Option<usize> {
        if let Some(&known) = self.blankets.get(rule) {
            return known;
        }
        let waivers = self.of_rule(rule).flat_map(|waivers| &waivers.for_every_address);
        let waivers = self.in_force(in_order(waivers.copied().collect()));
        self.record(&waivers, WaiverUse::Served);
        *self.blankets.entry(rule.into()).or_insert(waivers.first().copied())
    }

    /// Those that have expired are noted, since this plan would have used them.
    fn in_force(&mut self, mut waivers: Vec<usize>) -> Vec<usize> {
        self.record(&waivers, WaiverUse::Idle);
        waivers.retain(|&at| self.all[at].is_in_force(self.today));
        waivers
    }

    fn of_rule(&self, rule: &str) -> impl Iterator<Item = &OfRule> {
        [self.for_every_plan, &self.for_this_plan].into_iter().filter_map(move |it| it.0.get(rule))
    }

    fn waived(&self, waivers: Vec<usize>) -> Waived {
        let waivers = Vec::from_iter(waivers.into_iter().map(|at| &self.all[at]));
        let joined = |part: fn(&Waiver) -> Option<&str>, separator| {
            let mut seen = FxHashSet::default();
            let parts = waivers.iter().filter_map(|it| part(it)).filter(|it| seen.insert(*it));
            Some(Vec::from_iter(parts).join(separator)).filter(|it| !it.is_empty())
        };
        let expires = waivers.iter().filter_map(|waiver| waiver.expires).min();
        Waived {
            reason: joined(|it| Some(&it.reason), "; ").unwrap_or_default(),
            owner: joined(|it| it.owner.as_deref(), ", "),
            ticket: joined(|it| it.ticket.as_deref(), ", "),
            expires: expires.map(|day| day.to_string()),
        }
    }

    fn record(&mut self, waivers: &[usize], used: WaiverUse) {
        for &at in waivers {
            used.add_to(&mut self.uses, at);
        }
    }
}

/// Each waiver once, in the policy's order.
fn in_order(mut waivers: Vec<usize>) -> Vec<usize> {
    waivers.sort_unstable();
    waivers.dedup();
    waivers
}
