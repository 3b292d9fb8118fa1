//! All that there is to review under a filter, in the list's order, and the way through it.

use planlens_core::report::{ChangeAction, Finding};

use super::filter::{Matches, by_rule};
use super::focus::Focus;
use super::fold::Folding;
use super::index::{Index, ResourceId};
use super::selection::{Selection, Target};
use crate::Shared;

/// Fewer updates than this are clearer one by one, however alike.
pub const FEWEST_ALIKE: usize = 3;

/// The members of one of the plan's groups of alike updates that match the filter.
pub struct Alike {
    pub group: usize,
    pub members: Vec<ResourceId>,
}

/// One row of the list.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Stop {
    Comparison,
    Recovery,
    Finding(usize),
    Origin(usize),
    /// A position in [`Review::alike`].
    Alike(usize),
    Unit(usize),
    Gone(ResourceId),
    Output(usize),
    Drift(usize),
}

pub struct Review {
    pub matches: Shared<Matches>,
    /// In groups of one rule.
    pub findings: Vec<Vec<usize>>,
    pub waived: Vec<Vec<usize>>,
    pub alike: Vec<Alike>,
    /// The other changes.
    pub folding: Folding,
    /// Its units in order, each with whether it starts a module.
    pub units: Vec<(usize, bool)>,
    /// How many changes match.
    pub changes: usize,
    /// What only the plan that this one is compared with changes.
    pub gone: Vec<ResourceId>,
    pub drift: Vec<usize>,
    /// Drift that nobody caused. It is listed, but not walked through.
    pub incidental: Vec<usize>,
    stops: Vec<Stop>,
}

impl Review {
    pub fn new(index: &Index, matches: Shared<Matches>, fold: &dyn Fn(&[bool]) -> Folding) -> Self {
        let plan = index.plan();
        let mut shown = matches.resources.clone();
        shown[plan.changes.len()..].fill(false);
        let changes = shown.iter().filter(|it| **it).count();
        let alike = take_alike(index, &mut shown);
        let folding = fold(&shown);
        let units = folding.by_module();
        let is_waived = |finding: &Finding| finding.waived.is_some();
        let (waived, live): (Vec<usize>, _) =
            matches.findings.iter().partition(|&&n| is_waived(&plan.findings[n]));
        let (findings, waived) = (by_rule(index, &live), by_rule(index, &waived));
        let (incidental, drift): (Vec<usize>, _) =
            matches.drift.iter().partition(|&&n| plan.drift[n].incidental);

        let unchanged = plan.changes.len()..index.resources.len();
        let is_gone = |&id: &usize| matches.resources[id] && index.resources[id].compared.is_some();
        let gone: Vec<ResourceId> = unchanged.filter(is_gone).collect();

        let mut stops = Vec::from_iter(index.comparison.as_ref().map(|_| Stop::Comparison));
        stops.extend(plan.recovery.as_ref().map(|_| Stop::Recovery));
        stops.extend(findings.iter().chain(&waived).flatten().map(|&n| Stop::Finding(n)));
        stops.extend(matches.origins.iter().map(|&n| Stop::Origin(n)));
        stops.extend((0..alike.len()).map(Stop::Alike));
        stops.extend(units.iter().map(|&(unit, _)| Stop::Unit(unit)));
        stops.extend(gone.iter().map(|&id| Stop::Gone(id)));
        stops.extend(matches.outputs.iter().map(|&n| Stop::Output(n)));
        stops.extend(drift.iter().map(|&n| Stop::Drift(n)));
        Self {
            matches,
            findings,
            waived,
            alike,
            folding,
            units,
            changes,
            gone,
            drift,
            incidental,
            stops,
        }
    }

    pub fn length(&self) -> usize {
        self.stops.len()
    }

    /// The row that is in focus, or that holds what is. A review that has not begun has none,
    /// unless the viewer opened on the first.
    pub fn position(&self, focus: &Focus) -> Option<usize> {
        let stop = match *focus.target.as_ref()? {
            Target::Comparison => Stop::Comparison,
            Target::Recovery => Stop::Recovery,
            Target::Finding(n) => Stop::Finding(n),
            Target::Origin(n) => Stop::Origin(n),
            Target::Output(n) => Stop::Output(n),
            Target::Drift(n) => Stop::Drift(n),
            Target::Alike(group) => match self.alike.iter().position(|it| it.group == group) {
                Some(n) => Stop::Alike(n),
                None => self.holding(focus.main?)?,
            },
            _ => self.holding(focus.main?)?,
        };
        self.stops.iter().position(|it| *it == stop).filter(|&at| focus.chosen || at == 0)
    }

    fn holding(&self, id: ResourceId) -> Option<Stop> {
        let alike = || self.alike.iter().position(|it| it.members.contains(&id)).map(Stop::Alike);
        self.folding.unit_of[id].map(Stop::Unit).or_else(alike).or(Some(Stop::Gone(id)))
    }

    /// The row after or before the one in focus.
    pub fn next(&self, index: &Index, focus: &Focus, forwards: bool) -> Option<Selection> {
        Some(match *neighbour(&self.stops, self.position(focus), forwards)? {
            Stop::Comparison => Selection::Comparison,
            Stop::Gone(id) => Selection::resource(index, id),
            Stop::Recovery => Selection::Recovery,
            Stop::Finding(n) => Selection::finding(index, n),
            Stop::Origin(n) => Selection::origin(index, n),
            Stop::Alike(n) => Selection::alike(index, self.alike[n].group),
            Stop::Unit(n) => Selection::unit(index, &self.folding.units[n]),
            Stop::Output(n) => Selection::output(index, n),
            Stop::Drift(n) => Selection::drift(index, n),
        })
    }

    /// The matching operation after or before the one in focus. From something that is no step, it
    /// is that thing's own first or last.
    pub fn next_step(&self, index: &Index, focus: &Focus, forwards: bool) -> Option<usize> {
        let of = |set: &[bool], step: usize| index.steps[step].resource.is_some_and(|id| set[id]);
        let mut operations = index.operations.clone();
        if !forwards {
            operations.reverse();
        }
        let current = focus.target.as_ref().and_then(|target| target.failure(index));
        let start = match operations.iter().position(|&step| Some(step) == current) {
            Some(position) => position + 1,
            None => operations
                .iter()
                .position(|&step| focus.chosen && of(&focus.selected, step))
                .unwrap_or(0),
        };
        operations[start..].iter().copied().find(|&step| of(&self.matches.resources, step))
    }
}

/// From nowhere, the first or the last.
fn neighbour(stops: &[Stop], from: Option<usize>, forwards: bool) -> Option<&Stop> {
    match from {
        Some(position) if forwards => stops.get(position + 1),
        Some(position) => stops.get(position.checked_sub(1)?),
        None if forwards => stops.first(),
        None => stops.last(),
    }
}

/// Takes the alike updates out of `shown`. One that is also moved or imported stays there too.
fn take_alike(index: &Index, shown: &mut [bool]) -> Vec<Alike> {
    let plan = index.plan();
    let mut groups = Vec::new();
    for group in 0..plan.alike.len() {
        let mut members = Target::Alike(group).resources(index);
        members.retain(|&id| shown[id] && plan.changes[id].action == ChangeAction::Update);
        if members.len() >= FEWEST_ALIKE {
            for &id in &members {
                shown[id] =
                    plan.changes[id].previous_address.is_some() || plan.changes[id].imported;
            }
            groups.push(Alike { group, members });
        }
    }
    groups
}

#[cfg(test)]
mod tests;
