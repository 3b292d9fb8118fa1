//! Sorts a diff's rows by how much they matter, and compares multi-line text.

use planlens_core::report::{DiffKind, DiffRow, Shown};
use similar::algorithms::{Capture, Replace, myers};
use similar::{DiffTag, group_diff_ops};

const CONTEXT_LINES: usize = 2;
/// Comparing is quadratic at worst, so longer texts are shown whole, one after the other.
const MAX_COMPARED_LINES: usize = 3_000;

#[derive(Default)]
pub struct Groups<'a> {
    /// The rows that force a replacement, then the other changes.
    pub notable: Vec<&'a DiffRow>,
    pub computed: Vec<&'a DiffRow>,
    pub unchanged: Vec<&'a DiffRow>,
}

pub fn group(rows: &[DiffRow]) -> Groups<'_> {
    let mut groups = Groups::default();
    for row in rows {
        match row.kind {
            DiffKind::Computed if !row.forces => groups.computed.push(row),
            DiffKind::Unchanged if !row.forces => groups.unchanged.push(row),
            _ => groups.notable.push(row),
        }
    }
    groups.notable.sort_by_key(|row| !row.forces);
    groups
}

#[derive(Debug, Clone, PartialEq)]
pub enum Line {
    Same(String),
    Removed(String),
    Added(String),
    /// Unchanged lines that are left out.
    Gap,
}

/// The row's values compared line by line, if both are text and either has several lines.
pub fn lines(row: &DiffRow) -> Option<Vec<Line>> {
    fn split(value: Option<&Shown>) -> Option<Vec<&str>> {
        match value {
            Some(Shown::Text(text)) => Some(text.split_inclusive('\n').collect()),
            None => Some(Vec::new()),
            Some(_) => None,
        }
    }
    let (old, new) = (split(row.before.as_ref())?, split(row.after.as_ref())?);
    if old.len() < 2 && new.len() < 2 {
        return None;
    }
    let line = |make: fn(String) -> Line, text: &str| make(text.trim_end_matches('\n').to_owned());
    let all = |make, texts: &[&str]| texts.iter().map(|text| line(make, text)).collect::<Vec<_>>();
    if row.kind == DiffKind::Unchanged || old == new {
        return Some(all(Line::Same, &new));
    }
    if old.len() + new.len() > MAX_COMPARED_LINES {
        return Some([all(Line::Removed, &old), all(Line::Added, &new)].concat());
    }
    let mut operations = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut operations, &old, 0..old.len(), &new, 0..new.len());
    let (mut lines, mut shown_to) = (Vec::new(), 0);
    for operation in group_diff_ops(operations.into_inner().into_ops(), CONTEXT_LINES).concat() {
        let (tag, before, after) = operation.as_tag_tuple();
        lines.extend((before.start > shown_to).then_some(Line::Gap));
        shown_to = before.end;
        if tag == DiffTag::Equal {
            lines.extend(all(Line::Same, &new[after]));
        } else {
            lines
                .extend([all(Line::Removed, &old[before]), all(Line::Added, &new[after])].concat());
        }
    }
    lines.extend((shown_to < old.len()).then_some(Line::Gap));
    Some(lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(before: &str, after: &str) -> DiffRow {
        let text = |text: &str| Some(Shown::Text(text.into()));
        DiffRow {
            kind: DiffKind::Changed,
            before: text(before),
            after: text(after),
            ..DiffRow::default()
        }
    }

    #[test]
    fn a_forcing_row_is_never_folded_and_comes_first() {
        let row = |kind, forces| DiffRow { kind, forces, ..DiffRow::default() };
        let rows = [
            row(DiffKind::Changed, false),
            row(DiffKind::Computed, false),
            row(DiffKind::Computed, true),
        ];
        let groups = group(&rows);
        assert_eq!(groups.notable, [&rows[2], &rows[0]]);
        assert_eq!(groups.computed, [&rows[1]]);
    }

    #[test]
    fn multi_line_text_shows_the_changed_lines_in_context() {
        let lines = lines(&changed("1\n2\n3\n4\n5\n6\n7\n", "1\n2\n3\nfour\n5\n6\n7\n")).unwrap();
        let same = |text: &str| Line::Same(text.into());
        let (old, new) = (Line::Removed("4".into()), Line::Added("four".into()));
        assert_eq!(
            lines,
            [Line::Gap, same("2"), same("3"), old, new, same("5"), same("6"), Line::Gap]
        );
    }

    #[test]
    fn single_lines_and_masked_values_are_not_compared() {
        assert_eq!(lines(&changed("a", "b")), None);
        assert_eq!(lines(&DiffRow { after: Some(Shown::Sensitive), ..changed("a\nb", "") }), None);
    }
}
