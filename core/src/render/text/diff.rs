//! A change's attributes, before and after.

use super::page::{Page, Tone};
use crate::plan::quote;
use crate::render::escape::clip;
use crate::report::{DiffKind, DiffRow, Shown};

const MOST_ROWS: usize = 40;
const LONGEST_VALUE: usize = 120;

/// Writes the rows that change, and counts those that only follow from the change.
pub(super) fn rows(page: &mut Page, rows: &[DiffRow]) {
    let mut lines = Vec::new();
    let mut computed = 0;
    flatten(rows, 0, page.is_uncapped(), &mut lines, &mut computed);
    let most = page.cap(MOST_ROWS);
    lines.iter().take(most).for_each(|&(depth, each)| row(page, each, depth));
    page.more(2, lines.len().saturating_sub(most), "line");
    page.more(2, computed, "computed attribute");
}

fn flatten<'a>(
    rows: &'a [DiffRow],
    depth: usize,
    with_computed: bool,
    lines: &mut Vec<(usize, &'a DiffRow)>,
    computed: &mut usize,
) {
    for row in rows {
        match row.kind {
            DiffKind::Unchanged if !row.forces => {}
            DiffKind::Computed if !row.forces && !with_computed => *computed += 1,
            _ => {
                lines.push((depth, row));
                flatten(&row.children, depth + 1, with_computed, lines, computed);
            }
        }
    }
}

fn row(page: &mut Page, row: &DiffRow, depth: usize) {
    let (tone, symbol) = match row.kind {
        DiffKind::Added => (Tone::Added, "+"),
        DiffKind::Removed => (Tone::Removed, "-"),
        DiffKind::Changed | DiffKind::Computed => (Tone::Changed, "~"),
        DiffKind::Unchanged => (Tone::Plain, " "),
    };
    page.indent(2 + 2 * depth).span(tone, symbol).plain(" ").plain(&row.name);
    let longest = page.cap(LONGEST_VALUE);
    let values: Vec<_> = row.before.iter().chain(&row.after).map(|v| value(v, longest)).collect();
    if !values.is_empty() {
        page.plain(" = ").plain(&values.join(" → "));
    }
    if row.forces && !row.children.iter().any(|child| child.forces) {
        page.span(Tone::Bad, "  # forces replacement");
    }
    page.end();
}

fn value(shown: &Shown, longest: usize) -> String {
    match shown {
        Shown::Text(text) => quote(&clip(text, longest)),
        Shown::Literal(text) => clip(text, longest),
        Shown::Unknown => "(known after apply)".into(),
        Shown::Sensitive => "(sensitive value)".into(),
        Shown::Hidden => "(not shown)".into(),
    }
}
