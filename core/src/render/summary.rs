//! Writes a summary of many jobs, and holds the phrases that its formats share.

use std::io::{self, Write};

use super::{Format, Style, html, markdown, text, words, write_json};
use crate::report::{Look, Severity, Verdict};
use crate::summary::{Job, Occurrence, SharedFinding, Status, Summary};

/// The formats that a summary has.
pub const SUMMARY_FORMATS: [Format; 4] =
    [Format::Text, Format::Json, Format::Markdown, Format::Html];

/// Writes `summary` to `out`, in one of the [`SUMMARY_FORMATS`].
pub fn write_summary(
    summary: &Summary,
    format: Format,
    style: &Style,
    mut out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Text => out.write_all(text::summary(summary, style).as_bytes()),
        Format::Json => write_json(summary, &mut out),
        Format::Markdown => out.write_all(markdown::summary(summary, style).as_bytes()),
        Format::Html => html::summary(summary, out),
        _ => Err(io::Error::other("a summary is written as text, json, markdown or html")),
    }
}

pub(super) fn look(summary: &Summary) -> Look {
    let is_calm = summary.totals.clean == summary.totals.jobs
        && summary.findings.iter().all(|finding| finding.severity == Severity::Note);
    match summary.verdict {
        Verdict::Blocked => Look::Blocked,
        Verdict::Pass if is_calm => Look::Clean,
        Verdict::Pass => Look::Warnings,
    }
}

pub(super) fn look_of(status: Status) -> Look {
    match status {
        Status::Clean => Look::Clean,
        Status::Unapplied | Status::Drifted => Look::Warnings,
        Status::Missing | Status::Failed => Look::Blocked,
    }
}

/// `blocked` or `passed`, and what follows that.
pub(super) fn decision(summary: &Summary) -> (&'static str, String) {
    let totals = summary.totals;
    match (summary.verdict, totals.jobs - totals.clean) {
        (Verdict::Blocked, _) => ("blocked", summary.reasons.join(", ")),
        (Verdict::Pass, 0) => ("passed", "no drift, and nothing to apply".into()),
        (Verdict::Pass, others) => {
            let jobs = words::count(totals.jobs, "job");
            ("passed", format!("drift or unapplied changes in {others} of {jobs}"))
        }
    }
}

/// `8 jobs: 5 clean, 2 drifted, 0 unapplied, 1 failed, 0 missing`.
pub(super) fn totals(summary: &Summary) -> String {
    let parts =
        summary.totals.by_status().map(|(status, number)| format!("{number} {}", status.as_str()));
    format!("{}: {}", words::count(summary.totals.jobs, "job"), parts.join(", "))
}

/// What differs from the earlier run, if there is one.
pub(super) fn news(summary: &Summary) -> Option<String> {
    let new = match summary.totals.new? {
        0 => "nothing is new".into(),
        jobs => format!("something is new in {}", words::count(jobs, "job")),
    };
    let mended = match summary.jobs.iter().filter(|job| is_clean_again(job)).count() {
        0 => String::new(),
        1 => ", and 1 job is clean again".into(),
        jobs => format!(", and {jobs} jobs are clean again"),
    };
    Some(format!("Since the earlier run, {new}{mended}."))
}

fn is_clean_again(job: &Job) -> bool {
    job.status == Status::Clean && job.was.is_some_and(|was| was != Status::Clean)
}

/// Whether a job gets a row where space is short.
pub(super) fn is_notable(job: &Job) -> bool {
    job.status != Status::Clean || job.new || job.blocked || is_clean_again(job)
}

/// What is said beside a job's status: `new`, `was clean`, `blocked`.
pub(super) fn marks(job: &Job) -> Vec<String> {
    let was = job.was.filter(|was| *was != job.status).map(|was| format!("was {}", was.as_str()));
    let marks = [job.new.then(|| "new".into()), was, job.blocked.then(|| "blocked".into())];
    marks.into_iter().flatten().collect()
}

/// `error`, or `waived` in its place.
pub(super) fn label(finding: &SharedFinding) -> &'static str {
    if finding.waived { "waived" } else { finding.severity.as_str() }
}

/// `12 jobs, new in 2`.
pub(super) fn spread(finding: &SharedFinding) -> String {
    let jobs = words::count(finding.jobs, "job");
    match finding.new {
        0 => jobs,
        new if new == finding.jobs => format!("{jobs} (new)"),
        new => format!("{jobs}, new in {new}"),
    }
}

/// Whether its message is only an example of its occurrences'.
pub(super) fn varies(finding: &SharedFinding) -> bool {
    finding.occurrences.iter().any(|it| it.message != finding.message)
}

/// What follows that message: `(and 3 more like it)`.
pub(super) fn and_the_like(finding: &SharedFinding) -> String {
    match varies(finding) {
        true => format!(" (and {} more like it)", finding.occurrences.len() - 1),
        false => String::new(),
    }
}

/// The first `most` of its jobs, each spelt by `name`, and a count of the others.
pub(super) fn jobs_of(
    finding: &SharedFinding,
    most: usize,
    name: &dyn Fn(&str) -> String,
) -> String {
    let is_mixed = finding.new < finding.jobs;
    let named = |it: &Occurrence| name(&it.job) + if it.new && is_mixed { " (new)" } else { "" };
    let names: Vec<_> = finding.by_job().into_iter().take(most).map(named).collect();
    words::some_of(&names, finding.jobs, most)
}
