//! A summary as a page with no script. Each job unfolds to its plan.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::markup::{Prose, Text};
use super::page;
use crate::render::summary as phrases;
use crate::summary::{Job, SharedFinding, Summary};

const MOST_NAMES: usize = 5;

/// Each job's position, which is its id on the page.
type Positions<'a> = FxHashMap<&'a str, usize>;

pub(in crate::render) fn summary(summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let (word, rest) = phrases::decision(summary);
    let styles = concat!(include_str!("page.css"), include_str!("summary.css"));
    page::open(out, phrases::look(summary), (word, ": ", &rest), styles)?;
    writeln!(out, r#"<ul class="totals" aria-label="{}">"#, phrases::totals(summary))?;
    for (status, number) in summary.totals.by_status() {
        let tone = if number == 0 { "none" } else { status.as_str() };
        writeln!(out, r#"<li class="card {tone}"><b>{number}</b> {}</li>"#, status.as_str())?;
    }
    writeln!(out, "</ul>")?;
    if let Some(news) = phrases::news(summary) {
        writeln!(out, r#"<p class="headline">{news}</p>"#)?;
    }

    let positions: Positions<'_> =
        summary.jobs.iter().map(|job| job.name.as_str()).zip(0..).collect();
    let (notable, quiet): (Vec<_>, Vec<_>) =
        summary.jobs.iter().enumerate().partition(|(_, job)| phrases::is_notable(job));
    // Findings are few however many jobs there are, so they come first.
    page::heading(out, "Findings", summary.findings.len())?;
    summary.findings.iter().try_for_each(|each| finding(out, each, &positions))?;
    page::heading(out, "Jobs", notable.len())?;
    notable.iter().try_for_each(|(at, each)| job(out, *at, each))?;
    page::heading(out, "Resolved", summary.resolved.len())?;
    summary.resolved.iter().try_for_each(|each| finding(out, each, &positions))?;
    page::heading(out, "Notices", summary.notices.len())?;
    for notice in &summary.notices {
        writeln!(out, r#"<p class="row">{}</p>"#, Prose(notice))?;
    }
    page::heading(out, "Other clean jobs", quiet.len())?;
    write!(out, r#"<p class="names">"#)?;
    for (at, job) in quiet {
        writeln!(out, r#"<code id="job-{at}">{}</code>"#, Text(&job.name))?;
    }
    writeln!(out, r#"</p><p class="faint">planlens {}</p>"#, summary.planlens_version)?;
    writeln!(out, "</main>\n</body>\n</html>")
}

fn finding(
    out: &mut dyn Write,
    finding: &SharedFinding,
    positions: &Positions<'_>,
) -> io::Result<()> {
    let label = phrases::label(finding);
    writeln!(
        out,
        r#"<details class="card {label}"><summary><span class="badge">{label}</span> <code>{}</code> in {}: <span class="faint">{}</span><strong>{}{}</strong></summary><dl>"#,
        Text(&finding.rule),
        phrases::spread(finding),
        Text(&phrases::jobs_of(finding, MOST_NAMES, &str::to_owned)),
        Prose(&finding.message),
        phrases::and_the_like(finding),
    )?;
    for each in &finding.occurrences {
        let at = positions.get(each.job.as_str()).copied().unwrap_or_default();
        let new = if each.new { r#"<span class="badge new">new</span> "# } else { "" };
        let (name, message) = (Text(&each.job), Prose(&each.message));
        writeln!(out, r##"<dt><a href="#job-{at}">{name}</a></dt><dd>{new}{message}</dd>"##)?;
    }
    writeln!(out, "</dl></details>")
}

fn job(out: &mut dyn Write, at: usize, job: &Job) -> io::Result<()> {
    let status = job.status.as_str();
    write!(
        out,
        r#"<details class="job" id="job-{at}"><summary><span class="badge {status}">{status}</span><span><b>{}</b>"#,
        Text(&job.name),
    )?;
    for mark in phrases::marks(job) {
        let class = if mark.starts_with("was") { "faint".into() } else { format!("badge {mark}") };
        write!(out, r#" <span class="{class}">{mark}</span>"#)?;
    }
    writeln!(out, "</span><span>{}</span></summary><div>", Prose(&job.message))?;
    match &job.file {
        Some(file) => writeln!(out, r#"<p class="faint">From <code>{}</code></p>"#, Text(file))?,
        None => writeln!(out, r#"<p class="faint">It left no file.</p>"#)?,
    }
    job.plan.iter().try_for_each(|plan| page::content(out, plan))?;
    writeln!(out, "</div></details>")
}
