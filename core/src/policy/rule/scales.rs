//! What the layers' levels make of a finding's severity in one plan.

use rustc_hash::FxHashMap;

use super::levels::{AllLevels, Levels, Scoped};
use super::question::{Change, Question};
use super::types::PlanTypes;
use crate::condition::{Formula, Truth};
use crate::finding::About;
use crate::policy::scope::Stance;
use crate::policy::whereabouts::PlanPath;
use crate::query::Context;
use crate::terms::Severity;

/// The levels that are in force in one plan, by rule and then in the layers' order.
pub(in crate::policy) struct Scales<'a>(FxHashMap<&'a str, Vec<Scale<'a>>>);

struct Scale<'a> {
    written: &'a Levels,
    weights: Vec<Weight<'a>>,
}

/// A level that raises a finding holds for the object as it was or will be. One that lowers it is
/// an exemption, which a change must not be able to arrange for itself.
struct Weight<'a> {
    level: Option<Severity>,
    /// Whether it is beyond doubt for this plan and repository.
    is_certain: bool,
    /// `None` if it holds for the whole plan.
    raises_and_lowers: Option<[Formula<Question<'a>>; 2]>,
}

/// A severity is `None` where the finding is switched off.
#[derive(Clone, Copy)]
struct Reading {
    /// As far as the plan shows.
    shown: Option<Severity>,
    /// Once all that the input hides is known.
    at_most: Option<Severity>,
}

impl<'a> Scales<'a> {
    pub fn new(levels: &'a AllLevels, cx: &Context<'a>, path: &PlanPath) -> Self {
        let is_needed = levels.values().flatten().any(|it| it.tables().next().is_some());
        let types = is_needed.then(|| PlanTypes::new(cx));
        let scale = |written: &'a Levels| {
            let weight = |Scoped { level, when }: &'a Scoped| Weight {
                level: level.severity(),
                is_certain: when.is_for(path, &written.origin, Stance::Exempts),
                raises_and_lowers: types.as_ref().filter(|_| when.asks_about_changes()).map(
                    |types| {
                        [
                            when.as_trigger(types, when.addresses_in(&[])),
                            when.as_exemption(types, when),
                        ]
                    },
                ),
            };
            let in_force = written.each.iter();
            let in_force =
                in_force.filter(|it| it.when.is_for(path, &written.origin, Stance::Obliges));
            Scale { written, weights: in_force.map(weight).collect() }
        };
        let by_rule =
            levels.iter().map(|(rule, all)| (rule.as_str(), all.iter().map(scale).collect()));
        Self(by_rule.collect())
    }

    /// What becomes of a severity, as far as the plan shows; `None` if the finding is switched off.
    pub fn weigh(
        &self,
        cx: &Context<'_>,
        rule: &str,
        about: About,
        own: Severity,
    ) -> Option<Severity> {
        self.of(rule).fold(Reading::of(own), |so_far, it| it.read(cx, about, so_far)).shown
    }

    /// The most that it may become, once all that the input hides is known.
    pub fn at_most(
        &self,
        cx: &Context<'_>,
        rule: &str,
        about: About,
        own: Severity,
    ) -> Option<Severity> {
        self.of(rule).fold(Reading::of(own), |so_far, it| it.read(cx, about, so_far)).at_most
    }

    /// The least that the first layer or any after it leaves of [`Self::at_most`].
    pub fn standing(&self, cx: &Context<'_>, rule: &str, about: About, own: Severity) -> Severity {
        let (mut reading, mut least) = (Reading::of(own), own);
        for scale in self.of(rule) {
            reading = scale.read(cx, about, reading);
            least = match scale.written.origin.layer {
                0 => reading.at_most.unwrap_or(own),
                _ => reading.at_most.map_or(least, |severity| severity.min(least)),
            };
        }
        least
    }

    /// The line of a level that would lower this finding and may not, with a remark on that.
    pub fn overruled(
        &self,
        cx: &Context<'_>,
        rule: &str,
        about: About,
        own: Severity,
    ) -> Option<(usize, String)> {
        let mut reading = Reading::of(own);
        for scale in self.of(rule) {
            let Levels { origin, held_by, .. } = scale.written;
            let lowers = |_: &&String| scale.wanted(cx, about, reading.shown).shown < reading.shown;
            if let Some(layer) = held_by.as_ref().filter(lowers) {
                let remark = format!(
                    "`severity.{rule}` ({origin}) lowers no finding: {layer} does not list `{rule}` \
                     in `open.severity`"
                );
                return Some((origin.line, remark));
            }
            reading = scale.read(cx, about, reading);
        }
        None
    }

    fn of(&self, rule: &str) -> impl Iterator<Item = &Scale<'a>> {
        self.0.get(rule).into_iter().flatten()
    }
}

impl Reading {
    fn between(shown: Option<Severity>, possible: Option<Severity>) -> Self {
        Self { shown, at_most: shown.max(possible) }
    }

    fn of(own: Severity) -> Self {
        Self { shown: Some(own), at_most: Some(own) }
    }
}

impl Scale<'_> {
    /// What this layer makes of the earlier ones' reading.
    fn read(&self, cx: &Context<'_>, about: About, earlier: Reading) -> Reading {
        let Reading { mut shown, mut at_most } = self.wanted(cx, about, earlier.shown);
        if earlier.at_most != earlier.shown {
            at_most = at_most.max(self.wanted(cx, about, earlier.at_most).at_most);
        }
        if self.written.held_by.is_some() {
            (shown, at_most) = (shown.max(earlier.shown), at_most.max(earlier.at_most));
        }
        Reading { shown, at_most }
    }

    /// The first level that holds, and the highest of it and those before it that may.
    fn wanted(&self, cx: &Context<'_>, about: About, own: Option<Severity>) -> Reading {
        let (mut possible, mut at_least) = (None, None);
        for &Weight { level, is_certain, ref raises_and_lowers } in &self.weights {
            let holds = match (raises_and_lowers, about.resource()) {
                (None, _) => Truth::True,
                (Some(_), None) => Truth::False,
                (Some([raises, lowers]), Some(id)) => {
                    let change = Change::new(cx, id);
                    let formula = if level >= own { raises } else { lowers };
                    formula.evaluate(&|question| question.answer(cx, &change))
                }
            };
            match holds {
                // In doubt whether it is for this plan, it must not hide a higher one further on.
                Truth::True if !is_certain => at_least = at_least.max(level),
                Truth::True => return Reading::between(level.max(at_least), possible),
                Truth::Unseen => possible = possible.max(level),
                Truth::False => {}
            }
        }
        Reading::between(own.max(at_least), possible)
    }
}
