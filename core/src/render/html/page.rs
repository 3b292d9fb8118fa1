//! The report as a page with no script. It leaves nothing out, and folds what is long.

use std::io::{self, Write};

use super::markup::{Prose, Text};
use super::{change, finding};
use crate::render::words;
use crate::report::{PlanReport, Report, Verdict};

/// Findings and replacements after this many start folded.
const MOST_UNFOLDED: usize = 10;

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (verdict, outcome) = (words::verdict(report.verdict), words::outcome(report));
    let (outcome, style) = (Text(&outcome), include_str!("page.css"));
    writeln!(
        out,
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>planlens {verdict}: {outcome}</title>
<link rel="icon" href="data:,">
<style>
{style}</style>
</head>
<body>
<header class="{verdict}"><h1><strong>planlens {verdict}:</strong> {outcome}</h1></header>
<main>"#
    )?;
    for failure in &report.errors {
        remark(out, "error", "not analysed", &failure.source, &failure.error.message)?;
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
    writeln!(out, "</main>\n</body>\n</html>")
}

fn plan(out: &mut dyn Write, plan: &PlanReport, is_alone: bool) -> io::Result<()> {
    let has_remarks = !plan.findings.is_empty() || !plan.caveats.is_empty();
    let open = unfolded(is_alone || has_remarks || plan.verdict == Verdict::Blocked);
    let verdict = words::verdict(plan.verdict);
    let tool = plan.tool.as_ref().map(|tool| format!(" ({tool})")).unwrap_or_default();
    writeln!(
        out,
        r#"<details class="plan"{open}><summary><h2>{}</h2> <span class="badge {verdict}">{verdict}</span> <span class="faint">{}</span></summary>"#,
        Text(&plan.source),
        Text(&(words::plan_summary(plan) + &tool)),
    )?;
    writeln!(out, r#"<p class="headline">{}</p>"#, Prose(&plan.headline))?;
    for caveat in &plan.caveats {
        let (tone, label) = if caveat.blocks { ("error", "blocks") } else { ("note", "caveat") };
        remark(out, tone, label, caveat.code.as_str(), &caveat.message)?;
    }

    heading(out, "Findings", plan.findings.len())?;
    for (position, each) in plan.findings.iter().enumerate() {
        finding::write(out, each, unfolded(position < MOST_UNFOLDED && each.waived.is_none()))?;
    }

    heading(out, "Changes", plan.changes.len())?;
    let mut changes: Vec<_> = plan.changes.iter().collect();
    changes.sort_by_key(|each| each.action);
    for (position, each) in changes.into_iter().enumerate() {
        change::write(out, each, unfolded(position < MOST_UNFOLDED && !each.forced_by.is_empty()))?;
    }

    heading(out, "Changed outputs", plan.changed_outputs.len())?;
    for name in &plan.changed_outputs {
        writeln!(out, r#"<p class="row"><code>{}</code></p>"#, Text(name))?;
    }
    writeln!(out, "</details>")
}

fn unfolded(is_unfolded: bool) -> &'static str {
    if is_unfolded { " open" } else { "" }
}

fn heading(out: &mut dyn Write, title: &str, count: usize) -> io::Result<()> {
    match count {
        0 => Ok(()),
        _ => writeln!(out, r#"<h3>{title} <span class="faint">{count}</span></h3>"#),
    }
}

fn remark(out: &mut dyn Write, tone: &str, label: &str, name: &str, text: &str) -> io::Result<()> {
    write!(out, r#"<p class="card remark {tone}"><span class="badge">{label}</span> "#)?;
    if !name.is_empty() {
        write!(out, "<code>{}</code>: ", Text(name))?;
    }
    writeln!(out, "{}</p>", Prose(text))
}
