//! The report as a page with no script. It leaves nothing out, and folds what is long.

use std::io::{self, Write};

use super::markup::{Prose, Text};
use super::{change, finding, recovery};
use crate::render::annotation::FAILED_CHECK;
use crate::render::listing::{self, Item};
use crate::render::{origins, tally, words};
use crate::report::{ChangeAction, Look, PlanReport, Report};

/// Findings and replacements after this many start folded.
const MOST_UNFOLDED: usize = 10;

/// A page up to the start of its `<main>`. The title's parts are as in `blocked`, `: `, `1 error`.
pub(super) fn open(
    out: &mut dyn Write,
    look: Look,
    title: (&str, &str, &str),
    style: &str,
) -> io::Result<()> {
    let (look, verdict, gap, outcome) = (look.as_str(), title.0, title.1, Text(title.2));
    writeln!(
        out,
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>planlens {verdict}{gap}{outcome}</title>
<link rel="icon" href="data:,">
<style>
{style}</style>
</head>
<body>
<header class="{look}"><h1><strong>planlens {verdict}</strong>{gap}{outcome}</h1></header>
<main>"#
    )
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (verdict, gap) = tally::opening(report.look());
    open(out, report.look(), (verdict, gap, &tally::outcome(report)), include_str!("page.css"))?;
    for failure in &report.errors {
        remark(out, "error", words::absence(failure), &failure.source, &failure.error.message)?;
    }
    for notice in &report.notices {
        remark(out, "warning", "notice", "", notice)?;
    }
    for each in words::worst_first(&report.plans) {
        plan(out, each, report.plans.len() == 1)?;
    }
    for (role, name) in [("Policy", &report.policy), ("Baseline", &report.baseline)] {
        if let Some(name) = name {
            writeln!(out, r#"<p class="faint">{role}: <code>{}</code></p>"#, Text(name))?;
        }
    }
    writeln!(out, r#"<p class="faint">Made by {}</p>"#, words::maker(report))?;
    writeln!(out, "</main>\n</body>\n</html>")
}

fn plan(out: &mut dyn Write, plan: &PlanReport, is_alone: bool) -> io::Result<()> {
    let has_remarks = !plan.findings.is_empty() || !plan.caveats.is_empty();
    let open = unfolded(is_alone || has_remarks || plan.look() != Look::Clean);
    let look = plan.look().as_str();
    let tool = plan.tool.as_ref().map(|tool| format!(" ({tool})")).unwrap_or_default();
    writeln!(
        out,
        r#"<details class="plan"{open}><summary><h2>{}</h2> <span class="badge {look}">{look}</span> <span class="faint">{}</span></summary>"#,
        Text(&plan.source),
        Text(&(words::plan_summary(plan) + &tool)),
    )?;
    content(out, plan)?;
    writeln!(out, "</details>")
}

/// All that there is to say of a plan, below its name.
pub(super) fn content(out: &mut dyn Write, plan: &PlanReport) -> io::Result<()> {
    writeln!(out, r#"<p class="headline">{}</p>"#, Prose(&plan.headline))?;
    // The headline has told of an only origin.
    let is_told = plan.origins.len() == 1 && plan.unexplained.is_empty();
    for reason in origins::reasons(plan).iter().filter(|_| !is_told) {
        remark(out, "note", reason.label(), "", &reason.text)?;
    }
    for caveat in &plan.caveats {
        let (tone, label) = match caveat.blocks {
            true => ("error", "blocks"),
            false => (if plan.is_doubted_by(caveat) { "warning" } else { "note" }, "caveat"),
        };
        remark(out, tone, label, caveat.code.as_str(), &caveat.message)?;
    }
    for check in plan.checks_without_finding() {
        remark(out, "warning", "warning", FAILED_CHECK, &check.message)?;
    }

    recovery::write(out, plan)?;
    heading(out, "Findings", plan.findings.len())?;
    for (position, each) in plan.findings.iter().enumerate() {
        finding::write(out, each, unfolded(position < MOST_UNFOLDED && each.waived.is_none()))?;
    }

    heading(out, "Changes", plan.changes.len())?;
    let sections = listing::sections(plan);
    let items = sections.iter().flat_map(|section| &section.items);
    for (position, item) in items.enumerate() {
        match item {
            Item::Change(first, alike) if alike.is_empty() => {
                change::write(out, first, unfolded(position < MOST_UNFOLDED && item.has_gist()))?;
            }
            Item::Change(first, _) => change::write_alike(out, item, first)?,
            // One that also changes has had its row.
            Item::Move(it) if it.action == ChangeAction::Move => change::write(out, it, "")?,
            Item::Import(it) if it.action == ChangeAction::Import => change::write(out, it, "")?,
            _ => {}
        }
    }

    heading(out, "Changed outputs", plan.changed_outputs.len())?;
    change::write_outputs(out, plan)?;
    heading(out, "Changed outside Terraform", plan.drift.len())?;
    for (position, drift) in plan.drift.iter().enumerate() {
        change::write_drift(out, drift, unfolded(position < MOST_UNFOLDED && !drift.incidental))?;
    }
    Ok(())
}

fn unfolded(is_unfolded: bool) -> &'static str {
    if is_unfolded { " open" } else { "" }
}

pub(super) fn heading(out: &mut dyn Write, title: &str, count: usize) -> io::Result<()> {
    match count {
        0 => Ok(()),
        _ => writeln!(out, r#"<h3>{title} <span class="faint">{count}</span></h3>"#),
    }
}

pub(super) fn remark(
    out: &mut dyn Write,
    tone: &str,
    label: &str,
    name: &str,
    text: &str,
) -> io::Result<()> {
    write!(out, r#"<p class="card remark {tone}"><span class="badge">{label}</span> "#)?;
    if !name.is_empty() {
        write!(out, "<code>{}</code>: ", Text(name))?;
    }
    writeln!(out, "{}</p>", Prose(text))
}
