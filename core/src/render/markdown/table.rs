//! Many plans as one table, worst first.

use rustc_hash::FxHashMap;

use super::inline::{cell, code, prose};
use super::lead::{Lead, icon};
use crate::render::annotation::Annotation;
use crate::render::escape::{clip, clip_start};
use crate::render::{tally, words};
use crate::report::{Look, PlanReport, Report, Severity};

pub(super) const HEAD: [&str; 2] = ["| | Plan | Changes | What to know |", "|---|---|---|---|"];
const LONGEST_NAME: usize = 50;
const LONGEST_MESSAGE: usize = 110;
/// Kept free for the notices.
const NOTICE_ROWS: usize = 2;

/// Adds as many rows as fit, and returns the others. A plan that is clean and changes nothing is
/// among those.
pub(super) fn add_to(lead: &mut Lead, report: &Report, all: &[Annotation]) -> Vec<String> {
    let mut remarks = FxHashMap::<&str, Vec<&Annotation>>::default();
    for each in all.iter().filter(|each| each.severity > Severity::Note) {
        remarks.entry(each.source).or_default().push(each);
    }
    let of_plan = |plan: &PlanReport| {
        let own = remarks.get(plan.source.as_str()).map_or(&[][..], Vec::as_slice);
        let worst = own.split_first().map(|(worst, others)| match others {
            [] => message(worst.message),
            _ => {
                let others = tally::by_kind(others.iter().copied()).join(", ");
                format!("{} (also {others})", message(worst.message))
            }
        });
        let origin = || {
            let first = plan.origins.first()?;
            let inferred = if first.is_inferred() { " (inferred)" } else { "" };
            Some(words::some_of(&[message(&first.summary) + inferred], plan.origins.len(), 1))
        };
        row(
            plan.look(),
            &plan.source,
            &words::counts(plan),
            &worst.or_else(origin).unwrap_or_default(),
        )
    };
    let unread = report.errors.iter().map(|input| {
        row(Look::Blocked, &input.source, words::absence(input), &message(&input.error.message))
    });
    let plans = words::worst_first(&report.plans);
    let mut rows: Vec<_> = unread.chain(plans.iter().map(|plan| of_plan(plan))).collect();
    let idle =
        plans.iter().rev().take_while(|it| it.look() == Look::Clean && words::is_idle(it)).count();

    let mut notable = rows[..rows.len() - idle].iter().cloned();
    // The head comes with the first row or not at all.
    let first = notable.next().map(|first| [HEAD[0], HEAD[1], &first].join("\n"));
    let reserved = HEAD.len() + NOTICE_ROWS.min(2 * report.notices.len());
    let most_rows = lead.rows_left().saturating_sub(reserved + 1);
    let shown = lead.add_lines(first.into_iter().chain(notable), most_rows, "\n");
    let rest = rows.split_off(shown);
    let hidden = &plans[shown.saturating_sub(report.errors.len())..];
    let bad = |look| hidden.iter().filter(|plan| plan.look() == look).count();
    let blocked = bad(Look::Blocked) + report.errors.len().saturating_sub(shown);
    if blocked + bad(Look::Warnings) > 0 {
        let warnings = bad(Look::Warnings);
        lead.add_count(&format!(
            "… and {} more: {blocked} blocked, {warnings} with warnings",
            rest.len()
        ));
    }
    lead.add_notices(&report.notices);
    rest
}

fn message(text: &str) -> String {
    prose(&clip(text, LONGEST_MESSAGE))
}

fn row(look: Look, source: &str, changes: &str, finding: &str) -> String {
    let name = cell(&code(&clip_start(source, LONGEST_NAME)));
    format!("| {} | {name} | {changes} | {} |", icon(look), cell(finding))
}
