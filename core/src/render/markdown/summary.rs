//! A summary for an issue or a job's page: the totals, then tables within the size limit.

use super::USUAL_MAX_BYTES;
use super::inline::{cell, code, short_prose};
use super::lead::icon;
use crate::render::escape::clip_start;
use crate::render::style::Style;
use crate::render::{summary as phrases, words};
use crate::summary::{Job, SharedFinding, Summary};

/// Lets a workflow find its earlier summary and update it.
const MARKER: &str = "<!-- planlens summary -->\n";
/// Kept free for the line that says what was left out.
const OMISSION_BYTES: usize = 250;
/// The rows of a table after this many are folded.
const MOST_UNFOLDED: usize = 15;
const MOST_NAMES: usize = 5;
const LONGEST_NAME: usize = 60;

const JOBS: &str = "| | Job | Status | What to know |\n|---|---|---|---|\n";
const FINDINGS: &str = "| Finding | In | What | Jobs |\n|---|---|---|---|\n";
/// The most that a table's title, fold and second head take.
const FRAME_BYTES: usize = 220;

struct Table {
    title: &'static str,
    noun: &'static str,
    head: &'static str,
    rows: Vec<String>,
    /// How many of its rows show before anything is unfolded.
    unfolded: usize,
}

pub(in crate::render) fn summary(summary: &Summary, style: &Style) -> String {
    let (word, rest) = phrases::decision(summary);
    let news = phrases::news(summary).map(|news| format!(" {news}")).unwrap_or_default();
    let lead = format!(
        "{MARKER}### {} {}\n\nplanlens {word}: {rest}.{news}\n",
        icon(phrases::look(summary)),
        phrases::totals(summary),
    );
    let jobs = summary.jobs.iter().filter(|job| phrases::is_notable(job)).map(job).collect();
    let findings = |all: &[SharedFinding]| all.iter().map(finding).collect();
    let notices = summary.notices.iter().map(|it| format!("- {}\n", short_prose(it))).collect();
    let table = |title, noun, head, rows, unfolded| Table { title, noun, head, rows, unfolded };
    let mut tables = [
        table("Jobs", "job", JOBS, jobs, MOST_UNFOLDED),
        table("Findings", "finding", FINDINGS, findings(&summary.findings), MOST_UNFOLDED),
        table("Resolved", "resolved finding", FINDINGS, findings(&summary.resolved), 0),
        table("Notices", "notice", "", notices, 0),
    ];
    let limit = style.max_bytes.unwrap_or(USUAL_MAX_BYTES);
    let omission = fit(&mut tables, limit.saturating_sub(lead.len() + OMISSION_BYTES));
    [lead].into_iter().chain(tables.iter().map(Table::text)).chain(omission).collect()
}

/// The tables take a row each in turn, so that a long one does not crowd out the others.
fn fit(tables: &mut [Table], mut room: usize) -> Option<String> {
    let mut kept = vec![0; tables.len()];
    for turn in 0..tables.iter().map(|table| table.rows.len()).max()? {
        for (table, kept) in tables.iter().zip(&mut kept).filter(|(_, kept)| **kept == turn) {
            let frame = if turn == 0 { FRAME_BYTES } else { 0 };
            if let Some(left) =
                table.rows.get(turn).and_then(|row| room.checked_sub(row.len() + frame))
            {
                (room, *kept) = (left, turn + 1);
            }
        }
    }
    let left_out = tables.iter_mut().zip(kept).filter_map(|(table, kept)| {
        let number = table.rows.split_off(kept).len();
        (number > 0).then(|| words::count(number, table.noun))
    });
    let what = left_out.reduce(|all, part| format!("{all}, {part}"))?;
    Some(format!(
        "\n✂️ To fit the size limit, this leaves out {what}. `planlens summary --all` shows everything.\n"
    ))
}

impl Table {
    fn text(&self) -> String {
        let Self { title, noun, head, .. } = self;
        let (shown, folded) = self.rows.split_at(self.rows.len().min(self.unfolded));
        let mut text = String::new();
        if !shown.is_empty() {
            text += &format!("\n**{title}**\n\n{head}{}", shown.concat());
        }
        if !folded.is_empty() {
            let more = if shown.is_empty() { "" } else { "more " };
            let label = words::count(folded.len(), &format!("{more}{noun}"));
            let rows = folded.concat();
            text += &format!("\n<details><summary>{label}</summary>\n\n{head}{rows}\n</details>\n");
        }
        text
    }
}

fn name(job: &str) -> String {
    code(&clip_start(job, LONGEST_NAME))
}

fn job(job: &Job) -> String {
    let marks =
        phrases::marks(job).into_iter().map(|it| if it == "new" { "**new**".into() } else { it });
    let status = Vec::from_iter([job.status.as_str().into()].into_iter().chain(marks)).join(", ");
    let icon = icon(phrases::look_of(job.status));
    format!(
        "| {icon} | {} | {status} | {} |\n",
        cell(&name(&job.name)),
        cell(&short_prose(&job.message))
    )
}

fn finding(finding: &SharedFinding) -> String {
    format!(
        "| {} {} | {} | {}{} | {} |\n",
        phrases::label(finding),
        cell(&name(&finding.rule)),
        phrases::spread(finding),
        cell(&short_prose(&finding.message)),
        phrases::and_the_like(finding),
        cell(&phrases::jobs_of(finding, MOST_NAMES, &name)),
    )
}
