//! `planlens check`: what changes and why, the findings, and last of all the verdict.

use textwrap::core::display_width;

use super::page::{Page, Tone};
use super::{finding, listing, recover};
use crate::render::annotation::FAILED_CHECK;
use crate::render::escape::visible;
use crate::render::style::Style;
use crate::render::{origins, tally, words};
use crate::report::{Look, PlanReport, Report};

const MOST_REASONS: usize = 5;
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
    let (word, gap) = tally::opening(report.look());
    page.span(tone(report.look()), word).plain(gap).prose(Tone::Strong, &tally::outcome(report), 2);
    page.finish()
}

pub(super) fn tone(look: Look) -> Tone {
    match look {
        Look::Blocked => Tone::Bad,
        Look::Warnings => Tone::Risky,
        Look::Clean => Tone::Good,
    }
}

/// The plans with something to say in full, then a row for each plan, blocked ones first.
fn many_plans(page: &mut Page, plans: &[PlanReport]) {
    let plans = words::worst_first(plans);
    let notable: Vec<_> =
        plans.iter().filter(|plan| plan.look() != Look::Clean || !words::is_idle(plan)).collect();
    let most = page.cap(MOST_PLANS_IN_FULL);
    notable.iter().take(most).for_each(|each| plan(page, each));
    page.gap().more(0, notable.len().saturating_sub(most), "detailed plan");

    let rows = &plans[..plans.len().min(page.cap(MOST_ROWS))];
    let widest =
        rows.iter().map(|plan| display_width(&visible(&plan.source))).max().unwrap_or(0).min(60);
    page.gap();
    for &plan in rows {
        page.indent(2).span(tone(plan.look()), plan.look().as_str());
        page.indent(12).plain(&plan.source).indent(12 + widest);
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
    let reasons = origins::reasons(plan);
    for reason in reasons.iter().take(page.cap(MOST_REASONS)) {
        page.span(Tone::Label, reason.label()).plain(": ").prose(Tone::Plain, &reason.text, 2);
    }
    page.more(0, reasons.len().saturating_sub(page.cap(MOST_REASONS)), "origin");
    // The summary would only repeat the counts.
    let sentences = [plan.consequences(), plan.gaps()].concat();
    if !sentences.is_empty() {
        page.prose(Tone::Plain, &sentences.join(" "), 0);
    }
    plan.recovery.iter().for_each(|recovery| recover::sections(page, plan, recovery));
    listing::write(page, plan);

    let mut findings = plan.findings.iter();
    findings.by_ref().take(page.cap(MOST_IN_FULL)).for_each(|each| finding::in_full(page, each));
    page.gap();
    findings.by_ref().take(MOST_TITLES).for_each(|each| finding::title(page, each));
    page.more(0, findings.len(), "finding");
    page.gap();
    let mut checks = plan.checks_without_finding();
    for check in checks.by_ref().take(page.cap(MOST_TITLES)) {
        page.span(Tone::Risky, &format!("warning[{FAILED_CHECK}]")).plain(": ");
        page.prose(Tone::Strong, &check.message, 2);
    }
    page.more(0, checks.count(), "failed check");
    plan.caveats.iter().for_each(|caveat| finding::caveat(page, caveat));
}
