//! What changes, in a line short enough for a row of the list.

use planlens_core::render::visible;
use planlens_core::report::{Change, ChangeAction, DiffKind, DiffRow, Leaf, Shown, leaves};

use super::diff::shared_ends;
use super::search::Search;
use super::words;

/// In characters.
const LONGEST_VALUE: usize = 28;
const LONGEST_PATH: usize = 36;

/// Empty for an object that merely comes or goes, unless the search has found a value in it.
pub fn of_change(change: &Change, search: &Search) -> String {
    let has_edits = matches!(change.action, ChangeAction::Update | ChangeAction::Replace);
    let edits = if has_edits || !search.is_empty() { change.edits() } else { Vec::new() };
    let rewritten = change.diff.iter().find(|row| row.same_meaning);
    match (&change.previous_address, rewritten) {
        _ if has_edits && !edits.is_empty() || edits.iter().any(|it| search.hits(it) > 0) => {
            of_edits(&edits, search)
        }
        (Some(address), _) => format!("from {address}"),
        (_, Some(row)) => format!("{}: {}", visible(&row.name), words::SAME_MEANING),
        _ => String::new(),
    }
}

pub fn of_rows(rows: &[DiffRow], search: &Search) -> String {
    of_edits(&leaves(rows), search)
}

/// The edit that the search finds, or else the first that forces a replacement, or else the first.
fn of_edits(edits: &[Leaf<'_>], search: &Search) -> String {
    let rank =
        |edit: &&Leaf<'_>| (if search.is_empty() { 0 } else { search.hits(edit) }, edit.forces);
    let Some(edit) = edits.iter().rev().max_by_key(rank) else { return String::new() };
    let skipped = match (edit.before, edit.after) {
        (Some(Shown::Text(old)), Some(Shown::Text(new)))
            if old.len().max(new.len()) > LONGEST_VALUE =>
        {
            shared_ends(old, new).0
        }
        _ => 0,
    };
    let (path, side) = (end_of(&edit.path), |side| value(side, skipped));
    let text = match (edit.before, edit.after) {
        (_, Some(Shown::Unknown)) => format!("{path} known after apply"),
        (Some(old), Some(new)) => format!("{path} {} → {}", side(old), side(new)),
        (None, Some(new)) if edit.kind == DiffKind::Added => format!("+ {path} {}", side(new)),
        (None, Some(new)) => format!("{path} {}", side(new)),
        (Some(old), None) => format!("− {path} {}", side(old)),
        (None, None) => path,
    };
    match edits.len() - 1 {
        0 => text,
        more => format!("{text}, and {} more", words::number(more)),
    }
}

/// A long path keeps its last steps.
fn end_of(path: &str) -> String {
    let starts = || path.match_indices('.').map(|(at, _)| at + 1);
    let fitting = starts().find(|&start| path.len() - start < LONGEST_PATH);
    match fitting.or_else(|| starts().next_back()).filter(|_| path.len() > LONGEST_PATH) {
        Some(start) => format!("…{}", clip(&path[start..], LONGEST_PATH)),
        None => clip(path, LONGEST_PATH),
    }
}

/// A text without its first `skipped` bytes.
fn value(shown: &Shown, skipped: usize) -> String {
    match shown {
        Shown::Text(text) => {
            let gap = if skipped > 0 { "…" } else { "" };
            format!("\"{gap}{}\"", clip(text[skipped..].trim_end_matches('\n'), LONGEST_VALUE))
        }
        Shown::Literal(text) => clip(text, LONGEST_VALUE),
        _ => format!("({})", words::placeholder(shown)),
    }
}

fn clip(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => visible(&text[..end]) + "…",
        None => visible(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(name: &str, before: &str, after: &str) -> DiffRow {
        let [before, after] = [before, after].map(|text| Some(Shown::Text(text.into())));
        DiffRow { name: name.into(), kind: DiffKind::Changed, before, after, ..DiffRow::default() }
    }

    #[test]
    fn the_search_picks_the_edit_and_otherwise_the_forcing_one() {
        let rows = [row("a", "1", "2"), DiffRow { forces: true, ..row("b", "3", "4") }];
        assert_eq!(of_rows(&rows, &Search::default()), r#"b "3" → "4", and 1 more"#);
        assert_eq!(of_rows(&rows, &Search::new("2")), r#"a "1" → "2", and 1 more"#);
    }

    #[test]
    fn long_values_are_shown_from_where_they_differ() {
        let [old, new] =
            ["orders", "users"].map(|it| format!("arn:aws:s3:::a-long-bucket-name/{it}"));
        assert_eq!(
            of_rows(&[row("r", &old, &new)], &Search::default()),
            r#"r "…orders" → "…users""#
        );
    }
}
