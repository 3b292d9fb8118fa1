//! The rules: each is one file and one mechanism, applied to whatever the catalog says.

mod caveats;
mod pages;
mod precedence;
mod rule;

pub(crate) use caveats::catalog_caveats;
pub use pages::index_markdown;
pub use rule::Rule;

use crate::finding::{About, Finding, merge, set_against_log};
use crate::query::Context;
use crate::suggest::closest;
use crate::terms::Severity;

/// Declares each module, and lists its `RULE`.
macro_rules! registry {
    ($($module:ident,)*) => {
        $(mod $module;)*

        /// Every rule.
        pub static RULES: &[Rule] = &[$($module::RULE),*];
    };
}

// Findings of one severity are listed in this order.
registry! {
    live_detach,
    in_use_delete,
    name_clash,
    dual_ownership,
    inline_block_replace,
    perpetual_replace,
    import_replace,
    unknown_replace,
    missing_move,
    index_shift,
    data_loss,
    unreviewed_delete,
    delete_blocked,
    name_reserved,
    delete_race,
    lost_child,
    leftover,
    update_refused,
    access_widened,
    access_lost,
    safeguard_lowered,
    outage,
    drift_reverted,
    update_pending,
    stale_rollout,
}

/// The rule with this id, or a message that suggests one.
pub fn find(id: &str) -> Result<&'static Rule, String> {
    let ids = RULES.iter().map(|rule| rule.id);
    RULES.iter().find(|rule| rule.id == id).ok_or_else(|| match closest(id, ids).first() {
        Some(near) => format!("unknown rule `{id}`; did you mean `{near}`?"),
        None => format!("unknown rule `{id}`; `planlens explain` lists the built-in ones"),
    })
}

/// The findings of every rule that is switched on. `severity_of` gives the severity that the policy
/// makes of a rule's own, or `None` where it is off; the findings still have their own.
/// `standing_of` gives the one with which a finding supersedes others, and `may_hide` whether it
/// may leave out another rule's of some severity.
pub(crate) fn run(
    cx: &Context<'_>,
    is_on: impl Fn(&str) -> bool,
    severity_of: impl Fn(&str, About, Severity) -> Option<Severity>,
    standing_of: impl Fn(&str, About, Severity) -> Severity,
    may_hide: impl Fn(&str, &str, Severity) -> bool,
) -> Vec<Finding<'static>> {
    let on = RULES.iter().filter(|rule| is_on(rule.id));
    let mut by_rule: Vec<_> = on.map(|rule| (rule.id, (rule.check)(cx))).collect();
    set_against_log(cx, &mut by_rule);
    for (rule, hazards) in &mut by_rule {
        hazards.retain(|hazard| severity_of(rule, hazard.about, hazard.at_worst()).is_some());
    }
    let weigh = |rule: &str, about, own| severity_of(rule, about, own).unwrap_or(own);
    precedence::apply(cx, &mut by_rule, weigh, standing_of, may_hide);
    by_rule.into_iter().flat_map(|(rule, hazards)| merge(cx, rule, hazards)).collect()
}
