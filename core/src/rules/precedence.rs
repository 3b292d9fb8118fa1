//! Which rule supersedes which.
//!
//! Each rule reports all that it sees. One hazard supersedes another when [`PRECEDENCE`] says so
//! of their rules, and it `explains` the object that the other follows from. A rule that is
//! switched off has no hazards, so it hides nothing and no advice leads to it.

use rustc_hash::FxHashMap;

use crate::finding::{About, Group, Hazard};
use crate::plan::{Action, ResourceId};
use crate::query::Context;
use crate::remedy::Remedy;
use crate::terms::{Certainty, Severity};

/// What one rule's hazard does to those of other rules.
enum Effect {
    /// They are left out, unless they are more severe than it is, or it alone is only possible.
    Hides(&'static [&'static str]),
    /// The same, for those that are only possible.
    HidesGuesses(&'static [&'static str]),
    /// As `Hides`, for the milder ones about the same object, whether or not it `explains` that.
    Outweighs(&'static [&'static str]),
    /// Their remedy becomes its `moved` blocks, as their own would do harm.
    Moves(&'static [&'static str]),
    /// Its remedy does away with the replacement, so every rule's advice on what follows from
    /// that points to it first.
    Spares,
}

const MOVES: &[&str] = &["index-shift", "missing-move"];

const PRECEDENCE: &[(&[&str], Effect)] = &[
    // The create fails, so the delete is never reached.
    (
        &["name-clash"],
        Effect::Hides(&[
            "in-use-delete",
            "name-reserved",
            "lost-child",
            "delete-race",
            "stale-rollout",
        ]),
    ),
    // What has not let go at all is more than slow.
    (&["in-use-delete", "leftover"], Effect::Hides(&["delete-race", "stale-rollout"])),
    // The element that goes was added by a separate resource, and not edited.
    (&["dual-ownership"], Effect::Hides(&["inline-block-replace"])),
    // The update does not go through, so nothing else comes of it.
    (&["update-refused"], Effect::Outweighs(&["outage", "update-pending", "safeguard-lowered"])),
    // The successor, which has the lower setting, is never made.
    (&["delete-blocked"], Effect::Outweighs(&["safeguard-lowered"])),
    // Beside a step that fails or destroys data, downtime is no news.
    (
        &[
            "data-loss",
            "delete-blocked",
            "in-use-delete",
            "name-clash",
            "missing-move",
            "index-shift",
        ],
        Effect::Outweighs(&["outage"]),
    ),
    // What looks like drift is the other owner's work.
    (&["dual-ownership"], Effect::Outweighs(&["drift-reverted"])),
    // They say why the value reads back as it does.
    (&["perpetual-replace", "inline-block-replace"], Effect::Hides(&["drift-reverted"])),
    // One hidden flag decides between the two.
    (&["outage"], Effect::HidesGuesses(&["update-pending"])),
    // What the list drops is the other owner's, which that finding names.
    (&["dual-ownership"], Effect::Outweighs(&["access-lost"])),
    (&["dual-ownership"], Effect::Hides(&["access-lost", "drift-reverted"])),
    // The step fails, so nobody gains or loses anything.
    (&["update-refused", "delete-blocked"], Effect::Outweighs(&["access-lost"])),
    // With a move, nothing is deleted.
    (MOVES, Effect::Hides(&["access-lost"])),
    // The two that clash are one object.
    (MOVES, Effect::Hides(&["name-clash"])),
    (MOVES, Effect::HidesGuesses(&["delete-blocked"])),
    (
        MOVES,
        Effect::Moves(&[
            "live-detach",
            "in-use-delete",
            "data-loss",
            "unreviewed-delete",
            "delete-blocked",
            "name-reserved",
            "lost-child",
            "outage",
        ]),
    ),
    (
        &[
            "dual-ownership",
            "inline-block-replace",
            "perpetual-replace",
            "import-replace",
            "unknown-replace",
        ],
        Effect::Spares,
    ),
];

/// The worst hazard that explains an object.
#[derive(Clone, Copy)]
struct Superior {
    rule: &'static str,
    severity: Severity,
    at_worst: Severity,
    is_guess: bool,
}

type Explained = FxHashMap<ResourceId, Superior>;

/// Applies [`PRECEDENCE`], row by row. `severity_of` gives what the policy makes of a severity,
/// and `standing_of` the same for the hazard that would supersede.
pub fn apply(
    cx: &Context<'_>,
    by_rule: &mut [(&'static str, Vec<Hazard>)],
    severity_of: impl Fn(&str, About, Severity) -> Severity,
    standing_of: impl Fn(&str, About, Severity) -> Severity,
    may_hide: impl Fn(&str, &str, Severity) -> bool,
) {
    for (superiors, effect) in PRECEDENCE {
        let explained = explained_by(superiors, effect, by_rule, &standing_of);
        let superior = |hazard: &Hazard| explained.get(&hazard.origin()?);
        for (rule, hazards) in by_rule.iter_mut().filter(|_| !explained.is_empty()) {
            let is_hidden = |hazard: &Hazard| {
                superior(hazard).is_some_and(|it| {
                    let at_worst = severity_of(rule, hazard.about, hazard.at_worst());
                    it.severity >= severity_of(rule, hazard.about, hazard.severity)
                        && it.at_worst >= at_worst
                        && (it.at_worst > at_worst || !matches!(effect, Effect::Outweighs(_)))
                        && (is_guess(hazard) || !it.is_guess)
                        && may_hide(it.rule, rule, at_worst)
                })
            };
            match effect {
                Effect::Hides(rules) | Effect::Outweighs(rules) if rules.contains(rule) => {
                    hazards.retain(|it| !is_hidden(it))
                }
                Effect::HidesGuesses(rules) if rules.contains(rule) => {
                    hazards.retain(|it| !(is_guess(it) && is_hidden(it)));
                }
                Effect::Moves(rules) if rules.contains(rule) => {
                    hazards.iter_mut().for_each(|it| _ = move_instead(cx, it, &explained));
                }
                Effect::Spares => {
                    let is_superior =
                        |it: &Hazard| superiors.contains(rule) && !it.explains.is_empty();
                    for hazard in hazards.iter_mut().filter(|it| !is_superior(it)) {
                        point_at_cause(cx, hazard, &explained);
                    }
                }
                _ => {}
            }
        }
    }
}

fn is_guess(hazard: &Hazard) -> bool {
    hazard.certainty == Certainty::Possible
}

fn explained_by(
    superiors: &[&str],
    effect: &Effect,
    by_rule: &[(&'static str, Vec<Hazard>)],
    severity_of: impl Fn(&str, About, Severity) -> Severity,
) -> Explained {
    let mut explained = Explained::default();
    for (rule, hazards) in by_rule.iter().filter(|(rule, _)| superiors.contains(rule)) {
        for hazard in hazards {
            let this = Superior {
                rule,
                severity: severity_of(rule, hazard.about, hazard.severity),
                at_worst: severity_of(rule, hazard.about, hazard.at_worst()),
                is_guess: is_guess(hazard),
            };
            let own = hazard.about.resource().filter(|_| matches!(effect, Effect::Outweighs(_)));
            for &id in hazard.explains.iter().chain(&own) {
                let worst = explained.entry(id).or_insert(this);
                *worst = std::cmp::max_by_key(*worst, this, |it| (it.severity, !it.is_guess));
            }
        }
    }
    explained
}

fn move_instead(cx: &Context<'_>, hazard: &mut Hazard, moved: &Explained) -> Option<()> {
    let id = hazard.origin()?;
    hazard.remedy = Some(Remedy::MoveInstead { rule: moved.get(&id)?.rule });
    // An instance that really goes must not share a finding with those that a move saves.
    let blocks = [hazard.about.resource()?, id].map(|id| cx.index.block_of(id));
    if hazard.downtime.is_none() {
        hazard.group = Group::Cause(format!("moved {blocks:?} {:?}", hazard.attribute));
    }
    Some(())
}

/// A replacement goes away when it is spared itself, or all its root causes are.
fn point_at_cause(cx: &Context<'_>, hazard: &mut Hazard, spared: &Explained) -> Option<()> {
    let id = hazard.actor().filter(|&id| cx.resource(id).action == Action::Replace)?;
    let sparing = |id| {
        let &Superior { rule, severity, .. } = spared.get(&id)?;
        (severity > Severity::Note).then_some((rule, id))
    };
    let mut roots = cx.root_causes(id).map(sparing);
    let first = roots.next().flatten();
    let by_roots = first.filter(|_| !cx.causes.of(id).is_cut && roots.all(|root| root.is_some()));
    let (rule, root) = sparing(id).or(by_roots).filter(|_| hazard.severity > Severity::Note)?;
    let otherwise = Box::new(hazard.remedy.take()?);
    hazard.remedy = Some(Remedy::FixFirst { rule, root, otherwise });
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_id_in_the_table_is_a_rule() {
        for (superiors, effect) in PRECEDENCE {
            let others = match effect {
                Effect::Hides(rules)
                | Effect::HidesGuesses(rules)
                | Effect::Outweighs(rules)
                | Effect::Moves(rules) => *rules,
                Effect::Spares => &[],
            };
            for id in superiors.iter().chain(others) {
                assert!(crate::rules::find(id).is_ok(), "{id}");
            }
        }
    }
}
