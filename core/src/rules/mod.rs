//! The rules: each is one file and one mechanism, applied to whatever the catalog says.

mod caveats;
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

use crate::analysis::Analysis;
use crate::finding::into_findings;
use crate::query::Context;
use crate::report::Finding;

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

/// Every rule's findings in one plan.
pub fn run(analysis: &Analysis<'_>) -> Vec<Finding> {
    let cx = Context::new(analysis);
    into_findings(&cx, RULES.iter().map(|rule| (rule.id, (rule.check)(&cx))).collect())
}
