//! `planlens summary`: the jobs that need a look, what they share, and last the totals.

use textwrap::core::display_width;

use super::check::tone;
use super::page::{Page, Tone};
use crate::render::escape::visible;
use crate::render::style::Style;
use crate::render::summary as phrases;
use crate::summary::{Job, SharedFinding, Summary};

const MOST_JOBS: usize = 50;
const MOST_FINDINGS: usize = 20;
const MOST_NAMES: usize = 5;
const MOST_NOTICES: usize = 10;
const NAME_COLUMN: usize = 13;
const WIDEST_NAME: usize = 40;

pub(in crate::render) fn summary(summary: &Summary, style: &Style) -> String {
    let mut page = Page::new(style);
    let listed = summary.jobs.iter().filter(|job| style.uncapped || phrases::is_notable(job));
    jobs(&mut page, &Vec::from_iter(listed));
    findings(&mut page, "Findings", &summary.findings);
    findings(&mut page, "Resolved", &summary.resolved);
    page.gap();
    let mut notices = summary.notices.iter();
    for notice in notices.by_ref().take(page.cap(MOST_NOTICES)) {
        page.span(Tone::Risky, "notice").plain(": ").prose(Tone::Plain, notice, 2);
    }
    page.more(0, notices.len(), "notice");
    page.gap().prose(Tone::Strong, &phrases::totals(summary), 2);
    if let Some(news) = phrases::news(summary) {
        page.prose(Tone::Plain, &news, 2);
    }
    let (word, rest) = phrases::decision(summary);
    page.span(tone(phrases::look(summary)), word).plain(": ").prose(Tone::Strong, &rest, 2);
    page.finish()
}

fn jobs(page: &mut Page, jobs: &[&Job]) {
    let (shown, rest) = jobs.split_at(jobs.len().min(page.cap(MOST_JOBS)));
    let Some(widest) = shown.iter().map(|job| display_width(&visible(&job.name))).max() else {
        return;
    };
    let column = NAME_COLUMN + widest.min(WIDEST_NAME) + 2;
    page.heading("Jobs");
    for job in shown {
        page.indent(2).span(tone(phrases::look_of(job.status)), job.status.as_str());
        page.indent(NAME_COLUMN).span(Tone::Strong, &job.name).plain("  ").indent(column);
        let marks = phrases::marks(job).join(", ");
        if !marks.is_empty() {
            page.span(Tone::Label, &format!("[{marks}]")).plain(" ");
        }
        page.prose(Tone::Plain, &job.message, column);
    }
    page.more(2, rest.len(), "job");
}

fn findings(page: &mut Page, title: &str, findings: &[SharedFinding]) {
    if findings.is_empty() {
        return;
    }
    page.heading(title);
    let (shown, rest) = findings.split_at(findings.len().min(page.cap(MOST_FINDINGS)));
    for finding in shown {
        let tone = if finding.waived { Tone::Faint } else { Tone::of(finding.severity) };
        page.indent(2).span(tone, &format!("{}[{}]", phrases::label(finding), finding.rule));
        let names = phrases::jobs_of(finding, page.cap(MOST_NAMES), &str::to_owned);
        page.plain(" ").prose(Tone::Plain, &format!("in {}: {names}", phrases::spread(finding)), 6);
        if page.is_uncapped() && phrases::varies(finding) {
            for each in &finding.occurrences {
                page.indent(4).span(Tone::Faint, &each.job).plain(": ").prose(
                    Tone::Plain,
                    &each.message,
                    6,
                );
            }
        } else {
            let message = finding.message.clone() + &phrases::and_the_like(finding);
            page.indent(4).prose(Tone::Plain, &message, 4);
        }
    }
    page.more(2, rest.len(), "finding");
}
