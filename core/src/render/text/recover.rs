//! `planlens recover`: what an apply left broken, and the way on.

use super::page::{Page, Tone};
use super::{finding, order};
use crate::render::style::Style;
use crate::render::{markdown, recovery as words};
use crate::report::{Certainty, PlanReport, Recovery, Report};

const MOST_BROKEN: usize = 20;
const MOST_ERRORS: usize = 10;
const MOST_CHANGES: usize = 30;
const KIND_COLUMN: usize = 17;
const ACTION_COLUMN: usize = 11;

/// The way on from each apply in a report.
pub struct Recover<'a> {
    applies: Vec<(&'a PlanReport, &'a Recovery)>,
    notices: &'a [String],
}

impl<'a> Recover<'a> {
    /// The plans of `report` that have a log, those that need mending first.
    pub fn of(report: &'a Report) -> Self {
        let all = report.plans.iter().filter_map(|plan| Some((plan, plan.recovery.as_ref()?)));
        let (needless, due): (Vec<_>, Vec<_>) = all.partition(|(_, it)| it.is_needless());
        Self { applies: [due, needless].concat(), notices: &report.notices }
    }

    /// Whether every apply made all its changes, and left nothing broken.
    pub fn is_needless(&self) -> bool {
        self.applies.iter().all(|(_, recovery)| recovery.is_needless())
    }

    /// For a terminal.
    pub fn to_text(&self, style: &Style) -> String {
        let mut page = Page::new(style);
        for (plan, recovery) in &self.applies {
            page.gap().span(Tone::Strong, &plan.source).plain(": ");
            page.prose(Tone::Plain, &plan.consequences().join(" "), 2);
            sections(&mut page, plan, recovery);
            order::statuses(&mut page, plan);
            let (mut findings, most) = (words::findings(plan), page.cap(words::MOST_FINDINGS));
            findings.by_ref().take(most).for_each(|each| finding::in_full(&mut page, each));
            page.more(0, findings.count(), "finding");
        }
        for notice in self.notices {
            page.gap().span(Tone::Risky, "notice").plain(": ").prose(Tone::Plain, notice, 2);
        }
        page.finish()
    }

    /// For an issue or a pull request.
    pub fn to_markdown(&self, style: &Style) -> String {
        markdown::recovery_page(&self.applies, self.notices, style)
    }
}

/// What is broken, the errors, what to do, and the next plan.
pub(super) fn sections(page: &mut Page, plan: &PlanReport, recovery: &Recovery) {
    if recovery.is_needless() {
        return;
    }
    page.heading(words::BROKEN);
    let most = page.cap(MOST_BROKEN);
    for broken in recovery.broken.iter().take(most) {
        let tone = if broken.certainty == Certainty::Possible { Tone::Risky } else { Tone::Bad };
        page.indent(2).span(tone, broken.kind.as_str()).indent(KIND_COLUMN);
        page.prose(Tone::Plain, &broken.message, KIND_COLUMN);
    }
    if recovery.broken.is_empty() {
        page.indent(2).plain("nothing that the log shows").end();
    }
    page.more(2, recovery.broken.len().saturating_sub(most), "object");

    let (errors, most) = (words::errors(plan, recovery), page.cap(MOST_ERRORS));
    if !errors.is_empty() {
        page.heading(words::ERRORS);
    }
    for (place, text) in errors.iter().take(most) {
        for (number, line) in
            [place.as_str()].into_iter().filter(|it| !it.is_empty()).chain(text.lines()).enumerate()
        {
            let (column, tone) = if number == 0 { (2, Tone::Removed) } else { (4, Tone::Plain) };
            page.indent(column).prose(tone, line, 4);
        }
    }
    page.more(2, errors.len().saturating_sub(most), "error");

    page.heading(words::COMMANDS);
    for (number, step) in (1..).zip(&recovery.commands) {
        page.indent(2).span(Tone::Label, &format!("{number}.")).indent(5);
        page.prose(Tone::Plain, &step.description, 5);
        if let Some(command) = &step.command {
            page.indent(7).span(Tone::Strong, command).end();
        }
    }

    page.heading(words::NEXT_PLAN);
    let most = page.cap(MOST_CHANGES);
    for change in recovery.next_plan.iter().take(most) {
        page.indent(2).span(Tone::Label, change.action.as_str()).indent(ACTION_COLUMN);
        page.plain(&words::subject(change)).plain(" ");
        page.prose(Tone::Faint, &format!("({})", words::reason(change)), ACTION_COLUMN + 2);
    }
    page.more(2, recovery.next_plan.len().saturating_sub(most), "change");
    if let Some(remark) = words::next_plan_remark(recovery) {
        page.indent(2).prose(Tone::Plain, remark, 2);
    }
    page.gap();
}
