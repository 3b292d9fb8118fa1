//! One change, with its causes and its attributes before and after.

use std::io::{self, Write};

use super::markup::{Lines, Prose, Text};
use crate::render::words;
use crate::report::{Change, DiffKind, DiffRow, Shown};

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
    for cause in &change.causes {
        writeln!(out, "<p>{}</p>", Prose(&cause.message))?;
    }
    if change.more_causes {
        writeln!(out, r#"<p class="faint">It has more causes than these.</p>"#)?;
    }

    let (changing, others): (Vec<_>, Vec<_>) = change.diff.iter().partition(|row| {
        row.forces || !matches!(row.kind, DiffKind::Unchanged | DiffKind::Computed)
    });
    rows(out, &changing)?;
    if !others.is_empty() {
        let count = words::count(others.len(), "unchanged or computed attribute");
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
    for (shown, separator) in row.before.iter().chain(&row.after).zip([" = ", " → "]) {
        write!(out, r#"<span class="faint">{separator}</span>"#)?;
        value(out, shown)?;
    }
    if row.forces && !row.children.iter().any(|child| child.forces) {
        write!(out, r#" <span class="badge replace">forces replacement</span>"#)?;
    }
    rows(out, &row.children.iter().collect::<Vec<_>>())?;
    writeln!(out, "</li>")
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
