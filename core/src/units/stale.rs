//! The units that were planned on outputs which the same run changes.
//!
//! Terragrunt gives a unit the outputs that its dependencies have now, and not those that their
//! plans will give them. So its plan can read "no changes", and its apply replace everything.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::layout::Finder;
use super::{Layout, Outcome, UnitList, name};
use crate::policy::Policy;
use crate::report::{Caveat, CaveatCode, DiffKind, DiffRow, InputError, PlanReport, Shown};
use crate::wording::{list, list_if_any};

/// What a unit's plans do to its outputs.
#[derive(Default)]
struct Outputs<'a> {
    /// Those that exist now, each with what happens to it.
    altered: Vec<String>,
    added: Vec<&'a str>,
}

/// The plans of the units that the run has or was to have.
struct Run<'a> {
    list: &'a UnitList,
    plans: &'a [PlanReport],
    positions: BTreeMap<&'a str, Vec<usize>>,
    outputs: FxHashMap<&'a str, Outputs<'a>>,
}

impl UnitList {
    /// Gives the `stale-inputs` caveat to each plan that may rest on an output which another plan
    /// changes, directly or through other units. Returns notices on what it could not tell.
    pub fn mark_stale(
        &self,
        layout: &Layout,
        policy: &Policy,
        plans: &mut [PlanReport],
        errors: &[InputError],
    ) -> Vec<String> {
        let run = Run::new(self, layout, plans, errors);
        let (caveats, notices) = (run.caveats(), run.notices());
        for (at, message) in caveats {
            policy.add_caveat(&mut plans[at], Caveat::new(CaveatCode::StaleInputs, message));
        }
        notices
    }
}

impl<'a> Run<'a> {
    fn new(
        list: &'a UnitList,
        layout: &'a Layout,
        plans: &'a [PlanReport],
        errors: &[InputError],
    ) -> Self {
        let finder = Finder::new(list, layout);
        let mut run =
            Self { list, plans, positions: BTreeMap::new(), outputs: FxHashMap::default() };
        for (at, plan) in plans.iter().enumerate() {
            let Some(unit) = finder.of_plan(plan) else { continue };
            run.positions.entry(unit).or_default().push(at);
            run.outputs.entry(unit).or_default().add(&plan.outputs);
        }
        for unit in errors.iter().filter_map(|failure| finder.of_input(&failure.source)) {
            run.positions.entry(unit).or_default();
        }
        run
    }

    fn dependencies(&self, unit: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let known = self.list.units.get(unit).into_iter();
        known.flat_map(|unit| &unit.dependencies).map(String::as_str)
    }

    fn alters_outputs(&self, unit: &str) -> bool {
        self.outputs.get(unit).is_some_and(|outputs| !outputs.altered.is_empty())
    }

    /// For each unit whose outputs will or may change, the nearest one whose outputs will. A unit
    /// outside the run is not applied with it, and so passes nothing on.
    fn sources(&self) -> FxHashMap<&'a str, &'a str> {
        let mut dependents = FxHashMap::<&str, Vec<&str>>::default();
        for &unit in self.positions.keys() {
            self.dependencies(unit).for_each(|it| dependents.entry(it).or_default().push(unit));
        }
        let altering = self.positions.keys().copied().filter(|unit| self.alters_outputs(unit));
        let mut pending: VecDeque<_> = altering.map(|unit| (unit, unit)).collect();
        let mut sources: FxHashMap<_, _> = pending.iter().copied().collect();
        while let Some((unit, source)) = pending.pop_front() {
            for &dependent in dependents.get(unit).into_iter().flatten() {
                sources.entry(dependent).or_insert_with(|| {
                    pending.push_back((dependent, source));
                    source
                });
            }
        }
        sources
    }

    /// Each stale plan's position and message.
    fn caveats(&self) -> Vec<(usize, String)> {
        let sources = self.sources();
        let mut caveats = Vec::new();
        for (&unit, positions) in &self.positions {
            for &at in positions.iter().filter(|&&at| !self.is_torn_down(unit, at)) {
                let reasons = self.dependencies(unit).filter_map(|dependency| {
                    let reason = self.reason(dependency, sources.get(dependency).copied(), at)?;
                    Some((name(dependency), reason))
                });
                let (units, mut reasons): (Vec<_>, Vec<_>) = reasons.unzip();
                if units.is_empty() {
                    continue;
                }
                let (first, others) = (reasons.swap_remove(0), list_if_any(&units[1..]));
                let others = others.map(|it| format!(" The outputs of {it} may change too."));
                let (others, units) = (others.unwrap_or_default(), list(units));
                caveats.push((at, format!(
                    "{first}{others} So the apply may differ from this plan. Apply {units} first, then plan {} again.",
                    name(unit)
                )));
            }
        }
        caveats
    }

    /// Why the plan at a position cannot rely on a dependency's outputs.
    fn reason(&self, dependency: &str, source: Option<&str>, at: usize) -> Option<String> {
        let (name, altered) =
            (name(dependency), |unit| Some(list(&self.outputs.get(unit)?.altered)));
        Some(match source {
            Some(source) if source == dependency => {
                format!("It was planned on the old outputs of {name}, where {}.", altered(source)?)
            }
            Some(source) => format!(
                "It was planned on the outputs of {name}, which may change: that depends on {}, where {}.",
                super::name(source),
                altered(source)?
            ),
            // Only a mock can stand for a new output, and taking one in shows as a change.
            None if self.plans[at].changes.is_empty() => return None,
            None => format!(
                "It may have been planned on mock outputs, as {name} does not have {} yet.",
                list_if_any(
                    self.outputs.get(dependency)?.added.iter().map(|it| format!("`{it}`"))
                )?
            ),
        })
    }

    /// A run that destroys goes the other way, so each unit still sees the outputs that it planned on.
    fn is_torn_down(&self, unit: &str, at: usize) -> bool {
        let only_destroys = |plan: &PlanReport| {
            plan.counts.delete > 0
                && plan.counts.delete == plan.changes.len()
                && plan.outputs.iter().all(|output| output.kind == DiffKind::Removed)
        };
        let above = self.dependencies(unit).filter_map(|it| self.positions.get(it)).flatten();
        [&at].into_iter().chain(above).all(|&at| only_destroys(&self.plans[at]))
    }

    fn notices(&self) -> Vec<String> {
        let mut is_placed = vec![false; self.plans.len()];
        self.positions.values().flatten().for_each(|&at| is_placed[at] = true);
        let strays = self.plans.iter().zip(is_placed).filter(|(_, is_placed)| !is_placed);
        let strays = list_if_any(strays.map(|(plan, _)| &plan.source)).map(|strays| {
            format!(
                "the list of dependencies has no unit for {strays}, so stale inputs may go unseen"
            )
        });
        let unplanned = self.list.units.iter().filter(|(path, unit)| {
            unit.outcome != Outcome::Excluded
                && !self.positions.contains_key(path.as_str())
                && self.dependencies(path).any(|it| self.alters_outputs(it))
        });
        let unplanned = list_if_any(unplanned.map(|(path, _)| name(path))).map(|units| {
            format!("this run changes outputs that {units} may read, and has no plan for that")
        });
        strays.into_iter().chain(unplanned).collect()
    }
}

impl<'a> Outputs<'a> {
    fn add(&mut self, rows: &'a [DiffRow]) {
        for row in rows {
            let fate = match row.kind {
                DiffKind::Added => {
                    self.added.push(&row.name);
                    continue;
                }
                DiffKind::Removed => "is removed",
                _ if row.after == Some(Shown::Unknown) => "becomes unknown",
                _ => "changes",
            };
            self.altered.push(format!("`{}` {fate}", row.name));
        }
    }
}
