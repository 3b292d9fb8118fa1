//! Sorts a diff's rows by how much they matter, and finds where two values differ.

use planlens_core::report::{DiffKind, DiffRow};

#[derive(Default)]
pub struct Groups<'a> {
    /// The rows that force a replacement, then the other changes.
    pub notable: Vec<&'a DiffRow>,
    pub computed: Vec<&'a DiffRow>,
    pub echoes: Vec<&'a DiffRow>,
    pub unchanged: Vec<&'a DiffRow>,
}

pub fn group(rows: &[DiffRow]) -> Groups<'_> {
    let mut groups = Groups::default();
    for row in rows {
        match row.kind {
            _ if row.forces || row.same_meaning => groups.notable.push(row),
            _ if row.echo => groups.echoes.push(row),
            DiffKind::Computed => groups.computed.push(row),
            DiffKind::Unchanged => groups.unchanged.push(row),
            _ => groups.notable.push(row),
        }
    }
    groups.notable.sort_by_key(|row| !row.forces);
    groups
}

/// How many bytes two texts share at the start and at the end, in whole words.
pub fn shared_ends(old: &str, new: &str) -> (usize, usize) {
    fn shared<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(word, _)| word.len()).sum()
    }
    let is_gap = |c: char| !c.is_alphanumeric();
    let head = shared(old.split_inclusive(is_gap).zip(new.split_inclusive(is_gap)));
    let (old, new) = (&old[head..], &new[head..]);
    let same_end = old.chars().rev().zip(new.chars().rev()).take_while(|(a, b)| a == b);
    let end = &old[old.len() - same_end.map(|(c, _)| c.len_utf8()).sum::<usize>()..];
    (head, end.len() - end.find(is_gap).unwrap_or(end.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_values_share_only_whole_words() {
        assert_eq!(shared_ends("db.t3.large.é", "db.t3.xlarge.é"), (6, 3));
        assert_eq!(shared_ends("a-a", "a-a-a"), (2, 0));
        assert_eq!(shared_ends("14", "1"), (0, 0));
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
}
