//! The rules: each is one file and one mechanism, applied to whatever the catalog says.

mod caveats;
mod precedence;
mod rule;

mod data_loss;
mod delete_blocked;
mod delete_race;
mod dual_ownership;
mod import_replace;
mod in_use_delete;
mod index_shift;
mod inline_block_replace;
mod leftover;
mod live_detach;
mod lost_child;
mod missing_move;
mod name_clash;
mod name_reserved;
mod perpetual_replace;
mod stale_rollout;
mod unknown_replace;
mod update_refused;

pub use caveats::unknown_types;
pub use rule::{Rule, index_markdown};

use crate::finding::{Finding, Hazard, merge, set_against_log};
use crate::query::Context;
use crate::terms::Severity;

/// Every rule.
pub static RULES: &[Rule] = &[
    live_detach::RULE,
    in_use_delete::RULE,
    name_clash::RULE,
    dual_ownership::RULE,
    inline_block_replace::RULE,
    perpetual_replace::RULE,
    import_replace::RULE,
    unknown_replace::RULE,
    missing_move::RULE,
    index_shift::RULE,
    data_loss::RULE,
    delete_blocked::RULE,
    name_reserved::RULE,
    delete_race::RULE,
    lost_child::RULE,
    leftover::RULE,
    update_refused::RULE,
    stale_rollout::RULE,
];

/// The rule with this id.
pub fn find(id: &str) -> Option<&'static Rule> {
    RULES.iter().find(|rule| rule.id == id)
}

/// The findings of every rule that is switched on. `severity_of` gives the severity that the policy
/// makes of a rule's own, or `None` for a rule that is off; the findings still have their own.
pub(crate) fn run(
    cx: &Context<'_>,
    severity_of: impl Fn(&str, Severity) -> Option<Severity>,
) -> Vec<Finding<'static>> {
    let on = RULES.iter().filter(|rule| severity_of(rule.id, rule.severity).is_some());
    let mut by_rule: Vec<_> = on.map(|rule| (rule.id, (rule.check)(cx))).collect();
    set_against_log(cx, &mut by_rule);
    let weigh = |rule: &str, it: &Hazard| severity_of(rule, it.severity).unwrap_or(it.severity);
    precedence::apply(cx, &mut by_rule, weigh);
    by_rule.into_iter().flat_map(|(rule, hazards)| merge(cx, rule, hazards)).collect()
}
