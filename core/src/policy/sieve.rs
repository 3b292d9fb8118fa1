//! Finds the few patterns among many that may match a text, without trying each.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashMap;

use crate::glob::Glob;

/// Each pattern is filed under the rarest of its plain pieces, which a text must hold to match it.
#[derive(Debug, Clone, Default)]
pub(super) struct Sieve {
    pieces: Option<AhoCorasick>,
    /// For each piece, the owners of the patterns that are filed under it.
    filed: Vec<Vec<usize>>,
    /// The owners of the rest, which any text may match.
    unfiled: Vec<usize>,
}

impl Sieve {
    pub fn new(patterns: &[(usize, &Glob)]) -> Self {
        let mut counts = FxHashMap::<&str, usize>::default();
        for piece in patterns.iter().flat_map(|(_, glob)| glob.pieces()) {
            *counts.entry(piece).or_default() += 1;
        }
        let (mut by_piece, mut unfiled) = (FxHashMap::<&str, Vec<usize>>::default(), Vec::new());
        for &(owner, glob) in patterns {
            let pieces = glob.pieces().iter().map(String::as_str).filter(|piece| !piece.is_empty());
            match pieces.min_by_key(|piece| (counts[piece], usize::MAX - piece.len())) {
                Some(piece) => by_piece.entry(piece).or_default().push(owner),
                None => unfiled.push(owner),
            }
        }
        let (pieces, filed): (Vec<_>, Vec<_>) = by_piece.into_iter().unzip();
        match AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(pieces) {
            Ok(pieces) => Self { pieces: Some(pieces), filed, unfiled },
            Err(_) => Self { unfiled: [filed.concat(), unfiled].concat(), ..Self::default() },
        }
    }

    /// The owners of the patterns that may match this text, some more than once.
    pub fn candidates(&self, text: &str) -> impl Iterator<Item = usize> {
        let found = self.pieces.iter().flat_map(move |pieces| pieces.find_overlapping_iter(text));
        found.flat_map(|found| &self.filed[found.pattern()]).chain(&self.unfiled).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_patterns_that_share_a_rare_piece_with_the_text_are_tried() {
        let texts = (0..1000).map(|n| format!("module.shared_by_all.*.db_{n}_x"));
        let globs: Vec<_> = texts.chain(["*".into()]).map(|text| Glob::new(&text)).collect();
        let sieve = Sieve::new(&Vec::from_iter(globs.iter().enumerate()));
        let tried = Vec::from_iter(sieve.candidates("module.shared_by_all.acme_db.db_17_x"));
        assert_eq!(tried, [17, 1000]);
    }
}
