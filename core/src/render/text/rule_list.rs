//! `planlens explain` without a rule.

use super::page::{Page, Tone};
use crate::policy::RuleSummary;
use crate::render::style::Style;
use crate::rules::RULES;

/// Every rule on one line, with its usual severity. A team's own come last.
pub fn rule_list(own: &[RuleSummary<'_>], style: &Style) -> String {
    let built_in = RULES.iter().map(|it| RuleSummary {
        id: it.id,
        severity: it.severity,
        summary: it.summary,
    });
    let rules = Vec::from_iter(built_in.chain(own.iter().cloned()));
    let mut page = Page::new(style);
    let severity_column = 2 + rules.iter().map(|rule| rule.id.len()).max().unwrap_or(0);
    let summary_column = severity_column + "warning  ".len();
    for rule in rules {
        page.span(Tone::Strong, rule.id).indent(severity_column);
        page.span(Tone::of(rule.severity), rule.severity.as_str()).indent(summary_column);
        page.prose(Tone::Plain, rule.summary, summary_column);
    }
    page.gap().span(Tone::Faint, "`planlens explain RULE` says more about one.").end();
    page.finish()
}
