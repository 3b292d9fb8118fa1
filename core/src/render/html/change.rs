//! One change, with its causes and its attributes before and after.

use std::io::{self, Write};

use super::markup::{Lines, Prose, Text};
use crate::render::listing::Item;
use crate::render::words;
use crate::report::{Change, DiffKind, DiffRow, Drift, PlanReport, Shown, TextLine};

pub(super) fn write(out: &mut dyn Write, change: &Change, open: &str) -> io::Result<()> {
    let (action, object) = (change.action.as_str(), words::object(change));
    writeln!(
        out,
        r#"<details class="row"{open}><summary><span class="badge {action}">{action}</span> <code>{}</code></summary><div>"#,
        Text(&object),
    )?;
    let place = change.location.as_ref().map(|at| format!(" ({})", words::place(at)));
    let (phrase, place) = (words::action_phrase(change), place.unwrap_or_default());
    writeln!(out, r#"<p class="faint">It {phrase}{}.</p>"#, Text(&place))?;
    if let Some(address) = &change.previous_address {
        writeln!(out, "<p>It moves from <code>{}</code>.</p>", Text(address))?;
    }
    if let Some(id) = &change.import_id {
        write!(out, "<p>It is imported from ")?;
        value(out, id)?;
        writeln!(out, ".</p>")?;
    }
    for cause in change.causes.iter().filter(|cause| cause.is_telling()) {
        writeln!(out, "<p>{}</p>", Prose(&cause.message))?;
    }
    if change.more_causes {
        writeln!(out, r#"<p class="faint">It has more causes than these.</p>"#)?;
    }

    let (changing, others): (Vec<_>, Vec<_>) = change.diff.iter().partition(|row| {
        row.forces || row.same_meaning || (row.is_news() && row.kind != DiffKind::Computed)
    });
    rows(out, &changing)?;
    if !others.is_empty() {
        let count = words::count(others.len(), "other attribute");
        write!(out, r#"<details><summary class="faint">{count}</summary>"#)?;
        rows(out, &others)?;
        writeln!(out, "</details>")?;
    }
    if change.diff_folded > 0 {
        let count = words::count(change.diff_folded, "unchanged value");
        writeln!(out, r#"<p class="faint">{count} not shown, as in Terraform's own plan.</p>"#)?;
    }
    if change.diff_omitted > 0 {
        let count = words::count(change.diff_omitted, "attribute");
        writeln!(out, r#"<p class="faint">The report leaves out {count} of this change.</p>"#)?;
    }
    writeln!(out, "</div></details>")
}

/// One row for changes that are alike, which holds a row for each.
pub(super) fn write_alike(out: &mut dyn Write, group: &Item<'_>, first: &Change) -> io::Result<()> {
    let (action, line) =
        (first.action.as_str(), group.line(|text| format!("<code>{}</code>", Text(text))));
    writeln!(
        out,
        r#"<details class="row"><summary><span class="badge {action}">{action}</span> {line}</summary><div>"#
    )?;
    group.changes().try_for_each(|change| write(out, change, ""))?;
    writeln!(out, "</div></details>")
}

pub(super) fn write_outputs(out: &mut dyn Write, plan: &PlanReport) -> io::Result<()> {
    for output in &plan.outputs {
        write!(out, r#"<div class="row">"#)?;
        rows(out, &[output])?;
        writeln!(out, "</div>")?;
    }
    // A report of version 1.0 has only the names.
    let mut bare = plan.changed_outputs.iter().skip(plan.outputs.len());
    bare.try_for_each(|name| writeln!(out, r#"<p class="row"><code>{}</code></p>"#, Text(name)))
}

pub(super) fn write_drift(out: &mut dyn Write, drift: &Drift, open: &str) -> io::Result<()> {
    let (address, phrase) = (Text(&drift.address), words::drift_remark(drift).unwrap_or_default());
    writeln!(
        out,
        r#"<details class="row"{open}><summary><code>{address}</code> <span class="faint">{phrase}</span></summary><div>"#
    )?;
    rows(out, &drift.diff.iter().filter(|row| row.is_news()).collect::<Vec<_>>())?;
    writeln!(out, "</div></details>")
}

fn rows(out: &mut dyn Write, all: &[&DiffRow]) -> io::Result<()> {
    if all.is_empty() {
        return Ok(());
    }
    writeln!(out, r#"<ul class="diff">"#)?;
    all.iter().try_for_each(|each| row(out, each))?;
    writeln!(out, "</ul>")
}

fn row(out: &mut dyn Write, row: &DiffRow) -> io::Result<()> {
    let (tone, symbol) = match row.kind {
        DiffKind::Added => ("added", "+"),
        DiffKind::Removed => ("removed", "-"),
        DiffKind::Changed | DiffKind::Computed => ("changed", "~"),
        DiffKind::Unchanged => ("faint", ""),
    };
    write!(out, r#"<li><b class="{tone}">{symbol}</b>{}"#, Text(&row.name))?;
    let compared = TextLine::compare(row.before.as_ref(), row.after.as_ref())
        .filter(|_| row.kind == DiffKind::Changed);
    let values = row.before.iter().chain(&row.after).filter(|_| compared.is_none());
    for (shown, separator) in values.zip([" = ", " → "]) {
        write!(out, r#"<span class="faint">{separator}</span>"#)?;
        value(out, shown)?;
    }
    if row.is_culprit() {
        write!(out, r#" <span class="badge replace">forces replacement</span>"#)?;
    }
    if row.same_meaning {
        write!(out, r#" <span class="faint">({})</span>"#, words::SAME_MEANING)?;
    }
    compared.iter().try_for_each(|lines| text_lines(out, lines))?;
    rows(out, &row.children.iter().collect::<Vec<_>>())?;
    writeln!(out, "</li>")
}

fn text_lines(out: &mut dyn Write, lines: &[TextLine]) -> io::Result<()> {
    write!(out, r#"<pre tabindex="0">"#)?;
    for line in lines {
        let (tone, sign, text) = match line {
            TextLine::Same(text) => ("faint", ' ', text.as_str()),
            TextLine::Removed(text) => ("removed", '-', text.as_str()),
            TextLine::Added(text) => ("added", '+', text.as_str()),
            TextLine::Gap => ("faint", ' ', "…"),
        };
        writeln!(out, r#"<span class="{tone}">{sign} {}</span>"#, Text(text))?;
    }
    write!(out, "</pre>")
}

fn value(out: &mut dyn Write, shown: &Shown) -> io::Result<()> {
    match shown {
        Shown::Text(text) => write!(out, r#"<samp>"{}"</samp>"#, Lines(text)),
        Shown::Literal(text) => write!(out, "<samp>{}</samp>", Lines(text)),
        Shown::Unknown => write!(out, "<i>(known after apply)</i>"),
        Shown::Sensitive => write!(out, "<i>(sensitive value)</i>"),
        Shown::Hidden => write!(out, "<i>(not shown)</i>"),
    }
}
