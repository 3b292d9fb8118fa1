//! What a value owes its change to, and by which way.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::candidate::{Candidate, CandidateId};
use crate::plan::{ResourceId, Text};
use crate::sorting::Sorting;
use crate::terms::{Location, OriginKind};

/// A value keeps this many suspects, those of the likeliest kinds.
const MOST_SUSPECTS: usize = 48;
/// More marks of other kinds travel as one, so that n values made from m cost n + m.
const MOST_LOOSE: usize = 16;

/// A position in [`Trails::sites`].
pub type SiteId = usize;

/// A named place in the configuration, the same in all instances of its module.
pub struct Site {
    /// Its address, which is also the id of an origin there.
    pub name: String,
    pub kind: OriginKind,
    /// The path inside a block.
    pub attribute: Option<Text>,
    /// `None` inside a downloaded module.
    pub location: Option<Location>,
    /// Whether it is marked sensitive, or named like a secret.
    pub is_secret: bool,
}

/// A sequence of sites. Routes that start alike share their start.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Route(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    /// Something that is seen to alter the value.
    Edit(CandidateId),
    /// Another change: that of the site's attribute, or else of the whole object.
    Change(ResourceId, SiteId),
    /// A position in [`Trails::bundles`].
    Bundle(usize),
    /// Something that may have altered it. It counts only where nothing else explains a change.
    Suspect(CandidateId),
}

#[derive(Clone, Copy)]
pub struct Mark {
    pub source: Source,
    pub route: Route,
}

/// Marks in the order of their sources, each source once.
#[derive(Clone, Default)]
pub struct Marks(Option<Rc<[Mark]>>);

impl Marks {
    pub fn of(source: Source) -> Self {
        Self(Some(Rc::new([Mark { source, route: Route::default() }])))
    }

    pub fn all(&self) -> &[Mark] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.all().is_empty()
    }

    /// Those that are no mere suspects.
    pub fn seen(&self) -> &[Mark] {
        let all = self.all();
        &all[..all.partition_point(|mark| !matches!(mark.source, Source::Suspect(_)))]
    }

    pub fn suspects(&self) -> impl Iterator<Item = (CandidateId, Route)> + Clone {
        self.all().iter().filter_map(|mark| match mark.source {
            Source::Suspect(candidate) => Some((candidate, mark.route)),
            _ => None,
        })
    }
}

/// Everything that marks refer to.
#[derive(Default)]
pub struct Trails {
    pub sites: Vec<Site>,
    pub candidates: Vec<Candidate>,
    pub bundles: Vec<Vec<Mark>>,
    /// For each route but the empty one, the route before its last site, and that site.
    routes: Vec<(Route, SiteId)>,
    longer: FxHashMap<(Route, SiteId), Route>,
    joined: FxHashMap<(Route, Route), Route>,
}

impl Trails {
    /// A route's last site, and the route up to there.
    pub fn last(&self, route: Route) -> Option<(Route, SiteId)> {
        Some(self.routes[route.0.checked_sub(1)?])
    }

    pub fn step(&mut self, route: Route, site: SiteId) -> Route {
        if self.last(route).is_some_and(|(_, last)| last == site) {
            return route;
        }
        *self.longer.entry((route, site)).or_insert_with(|| {
            self.routes.push((route, site));
            Route(self.routes.len())
        })
    }

    /// One route and then another.
    pub fn then(&mut self, first: Route, second: Route) -> Route {
        if first == Route::default() || second == Route::default() {
            return first.max(second);
        }
        let (mut rest, mut steps) = (second, Vec::new());
        while let Some((before, site)) = self.last(rest)
            && !self.joined.contains_key(&(first, rest))
        {
            steps.push((rest, site));
            rest = before;
        }
        let mut route = self.joined.get(&(first, rest)).copied().unwrap_or(first);
        for (part, site) in steps.into_iter().rev() {
            route = self.step(route, site);
            self.joined.insert((first, part), route);
        }
        route
    }

    /// The marks, once they have gone a route further.
    pub fn along(&mut self, marks: &Marks, route: Route) -> Marks {
        if marks.is_empty() || route == Route::default() {
            return marks.clone();
        }
        let further = |mark: &Mark| Mark { route: self.then(mark.route, route), ..*mark };
        Marks(Some(marks.all().iter().map(further).collect()))
    }

    pub fn through(&mut self, marks: &Marks, site: SiteId) -> Marks {
        let route = self.step(Route::default(), site);
        self.along(marks, route)
    }

    /// The marks, led on to a block unless they have just passed something in it.
    pub fn ending_in(&mut self, marks: &Marks, block: SiteId) -> Marks {
        let further = |mark: &Mark| match self.last(mark.route) {
            Some((_, last)) if self.sites[last].name == self.sites[block].name => *mark,
            _ => Mark { route: self.step(mark.route, block), ..*mark },
        };
        Marks(Some(marks.all().iter().map(further).collect()))
    }

    pub fn union<'m>(&mut self, parts: impl IntoIterator<Item = &'m Marks>) -> Marks {
        let mut parts = parts.into_iter().filter(|marks| !marks.is_empty());
        let Some(first) = parts.next() else { return Marks::default() };
        let Some(second) = parts.next() else { return first.clone() };
        let all = [first, second].into_iter().chain(parts).flat_map(Marks::all);
        let mut seen: Vec<Mark> = all.copied().collect();
        seen.order_by_key(|mark| mark.source);
        seen.dedup_by_key(|mark| mark.source);
        let mut suspects =
            seen.split_off(seen.partition_point(|it| !matches!(it.source, Source::Suspect(_))));
        if seen.len() > MOST_LOOSE {
            let bundle =
                Mark { source: Source::Bundle(self.bundles.len()), route: Route::default() };
            self.bundles.push(std::mem::replace(&mut seen, vec![bundle]));
        }
        if suspects.len() > MOST_SUSPECTS {
            suspects
                .order_by_key(|mark| self.candidate_in(mark).map(|it| self.sites[it.site].kind));
            suspects.truncate(MOST_SUSPECTS);
            suspects.order_by_key(|mark| mark.source);
        }
        Marks(Some(seen.into_iter().chain(suspects).collect()))
    }

    /// The edits among the marks, each demoted to a suspect.
    pub fn edits_as_suspects(&self, marks: &Marks) -> Marks {
        let demoted = marks.all().iter().filter_map(|mark| match mark.source {
            Source::Edit(id) if self.candidates[id].is_edit() => {
                Some(Mark { source: Source::Suspect(id), ..*mark })
            }
            _ => None,
        });
        Marks(Some(demoted.collect()))
    }

    fn candidate_in(&self, mark: &Mark) -> Option<&Candidate> {
        match mark.source {
            Source::Edit(id) | Source::Suspect(id) => Some(&self.candidates[id]),
            Source::Change(..) | Source::Bundle(_) => None,
        }
    }
}
