//! `planlens compare`: what differs, worst first, and last of all the outcome.

use super::page::{FIELD_COLUMN, Page, Tone};
use crate::compare::{Comparison, Outcome, PlanComparison, Status};
use crate::render::comparison::{attribute, is_notable, name, notices, object, severity};
use crate::render::style::Style;

const MOST_PLANS: usize = 20;
const MOST_ENTRIES: usize = 30;
const MOST_ATTRIBUTES: usize = 10;
const LONGEST_VALUE: usize = 80;

pub(in crate::render) fn comparison(comparison: &Comparison, style: &Style) -> String {
    let mut page = Page::new(style);
    let notable: Vec<_> = comparison.plans.iter().filter(|it| is_notable(it)).collect();
    let most = page.cap(MOST_PLANS);
    for each in notable.iter().take(most) {
        if comparison.plans.len() > 1 {
            page.heading(name(each));
        }
        plan(&mut page, each);
    }
    page.gap().more(0, notable.len().saturating_sub(most), "plan");
    for failure in &comparison.errors {
        page.span(Tone::Bad, "error").plain(": ").span(Tone::Strong, &failure.source).plain(": ");
        page.prose(Tone::Plain, &failure.error.message, 2);
    }
    for notice in notices(comparison) {
        page.span(Tone::Faint, "notice").plain(": ").prose(Tone::Plain, &notice, 2);
    }
    let tone = match comparison.outcome {
        Outcome::Same | Outcome::Less => Tone::Good,
        Outcome::Unsure => Tone::Risky,
        Outcome::Different => Tone::Bad,
    };
    page.gap().prose(tone, &comparison.headline, 2);
    page.finish()
}

fn plan(page: &mut Page, plan: &PlanComparison) {
    for doubt in &plan.doubts {
        status(page, Status::Unsure).prose(Tone::Plain, doubt, FIELD_COLUMN);
    }
    let most = page.cap(MOST_ENTRIES);
    for change in plan.changes.iter().take(most) {
        status(page, change.status).span(Tone::Strong, &object(change)).plain(" ");
        page.prose(Tone::Plain, &change.message, FIELD_COLUMN);
        let (most, longest) = (page.cap(MOST_ATTRIBUTES), page.cap(LONGEST_VALUE));
        for each in change.attributes.iter().take(most) {
            page.indent(FIELD_COLUMN + 2).plain(&attribute(each, longest)).end();
        }
        page.more(FIELD_COLUMN + 2, change.attributes.len().saturating_sub(most), "attribute");
    }
    page.more(0, plan.changes.len().saturating_sub(most), "change");
    if !plan.findings.is_empty() {
        page.heading("Findings");
    }
    for finding in plan.findings.iter().take(most) {
        let tone =
            if finding.status == Status::Gone { Tone::Faint } else { Tone::of(finding.severity) };
        status(page, finding.status).span(tone, &severity(finding));
        page.plain(&format!(" {}: ", finding.rule));
        page.prose(Tone::Plain, &finding.message, FIELD_COLUMN);
    }
    page.more(0, plan.findings.len().saturating_sub(most), "finding");
}

fn status<'p, 's>(page: &'p mut Page<'s>, status: Status) -> &'p mut Page<'s> {
    let tone = match status {
        Status::New | Status::Different => Tone::Bad,
        Status::Unsure => Tone::Risky,
        Status::Less | Status::Gone => Tone::Label,
    };
    page.span(tone, status.as_str()).indent(FIELD_COLUMN)
}
