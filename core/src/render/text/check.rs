//! `planlens check`: what is destroyed and why, the findings, and last of all the verdict.

use textwrap::core::display_width;

use super::page::{Page, Tone};
use super::{changes, finding};
use crate::render::cascade::Cascade;
use crate::render::escape::visible;
use crate::render::style::Style;
use crate::render::words;
use crate::report::{PlanReport, Report, Verdict};

const MOST_TREES: usize = 8;
const MOST_BRANCHES: usize = 12;
const MOST_CAUSES: usize = 2;
const MOST_IN_FULL: usize = 10;
const MOST_TITLES: usize = 20;
const MOST_PLANS_IN_FULL: usize = 10;
const MOST_ROWS: usize = 50;

pub(in crate::render) fn check(report: &Report, style: &Style) -> String {
    let mut page = Page::new(style);
    match report.plans.as_slice() {
        [only] => plan(&mut page, only),
        several => many_plans(&mut page, several),
    }
    page.gap();
    for failure in &report.errors {
        page.span(Tone::Bad, "error").plain(": ").span(Tone::Strong, &failure.source).plain(": ");
        page.prose(Tone::Plain, &failure.error.message, 2);
    }
    for notice in &report.notices {
        page.span(Tone::Risky, "notice").plain(": ").prose(Tone::Plain, notice, 2);
    }
    page.gap();
    for (role, name) in words::in_force(report) {
        page.span(Tone::Faint, &format!("{role}: {name}")).end();
    }
    verdict(&mut page, report.verdict).plain(": ").prose(Tone::Strong, &words::outcome(report), 2);
    page.finish()
}

fn verdict<'a, 'b>(page: &'a mut Page<'b>, verdict: Verdict) -> &'a mut Page<'b> {
    let tone = if verdict == Verdict::Pass { Tone::Good } else { Tone::Bad };
    page.span(tone, words::verdict(verdict))
}

/// The plans with something to say in full, then a row for each plan, blocked ones first.
fn many_plans(page: &mut Page, plans: &[PlanReport]) {
    let plans = words::worst_first(plans);
    let notable: Vec<_> =
        plans.iter().filter(|p| !p.findings.is_empty() || !p.caveats.is_empty()).collect();
    let most = page.cap(MOST_PLANS_IN_FULL);
    notable.iter().take(most).for_each(|each| plan(page, each));
    page.gap().more(0, notable.len().saturating_sub(most), "detailed plan");

    let rows = &plans[..plans.len().min(page.cap(MOST_ROWS))];
    let widest =
        rows.iter().map(|plan| display_width(&visible(&plan.source))).max().unwrap_or(0).min(60);
    page.gap();
    for &plan in rows {
        verdict(page.indent(2), plan.verdict).indent(11).plain(&plan.source).indent(11 + widest);
        page.span(Tone::Faint, &format!("  {}", words::plan_summary(plan))).end();
    }
    page.more(2, plans.len() - rows.len(), "plan");
}

fn plan(page: &mut Page, plan: &PlanReport) {
    page.gap().span(Tone::Strong, &plan.source).plain(": ").plain(&words::counts(plan));
    if let Some(tool) = &plan.tool {
        page.span(Tone::Faint, &format!("  ({tool})"));
    }
    page.end();
    if !plan.headline.is_empty() {
        page.prose(Tone::Plain, &plan.headline, 0);
    }
    destructive_changes(page, plan);

    let mut findings = plan.findings.iter();
    findings.by_ref().take(page.cap(MOST_IN_FULL)).for_each(|each| finding::in_full(page, each));
    page.gap();
    findings.by_ref().take(MOST_TITLES).for_each(|each| finding::title(page, each));
    page.more(0, findings.len(), "finding");
    page.gap();
    plan.caveats.iter().for_each(|caveat| finding::caveat(page, caveat));
}

fn destructive_changes(page: &mut Page, plan: &PlanReport) {
    let cascade = Cascade::new(&plan.changes);
    let trees = cascade.destructive_trees();
    let (shown, rest) = trees.split_at(trees.len().min(page.cap(MOST_TREES)));
    page.gap();
    for tree in shown {
        let root = &plan.changes[tree.root];
        changes::name(page.indent(2), root);
        page.end();
        let rail = if tree.branches.is_empty() { "" } else { "│" };
        for cause in root.causes.iter().take(page.cap(MOST_CAUSES)) {
            page.indent(2).span(Tone::Faint, rail).indent(6).prose(Tone::Faint, &cause.message, 6);
        }
        page.more(6, root.causes.len().saturating_sub(page.cap(MOST_CAUSES)), "cause");
        changes::branches(page, &cascade, &tree.branches, MOST_BRANCHES);
    }
    page.more(2, rest.iter().map(|tree| 1 + tree.branches.len()).sum(), "change");
}
