//! Wildcards. `*` is the only special character, since addresses are full of the brackets and dots
//! that other pattern languages reserve.

use wildcard::WildcardBuilder;

/// Whether a name fits a pattern in which each `*` stands for any text.
pub fn matches_name(pattern: &str, name: &str) -> bool {
    let glob = WildcardBuilder::new(pattern.as_bytes()).without_one_metasymbol().without_escape();
    glob.build().is_ok_and(|glob| glob.is_match(name.as_bytes()))
}

/// A pattern that a user wrote. `\*` is a plain star and `\\*` a backslash before any text; other
/// backslashes stand for themselves.
#[derive(Debug, Clone, PartialEq)]
pub struct Glob {
    /// The plain texts around the wildcards.
    pieces: Vec<String>,
    /// The pattern with every plain star and backslash escaped.
    escaped: String,
}

impl Glob {
    pub fn new(pattern: &str) -> Self {
        let (mut pieces, mut piece) = (Vec::new(), String::new());
        for part in pattern.split_inclusive('*') {
            let Some(part) = part.strip_suffix('*') else {
                piece += part;
                break;
            };
            let backslashes = trailing_backslashes(part);
            piece += &part[..part.len() - backslashes.div_ceil(2)];
            match backslashes % 2 {
                0 => pieces.push(std::mem::take(&mut piece)),
                _ => piece.push('*'),
            }
        }
        pieces.push(piece);
        let escape = |piece: &String| piece.replace('\\', "\\\\").replace('*', "\\*");
        Self { escaped: Vec::from_iter(pieces.iter().map(escape)).join("*"), pieces }
    }

    pub fn matches(&self, text: &str) -> bool {
        self.fits(text, false)
    }

    pub fn matches_in_any_case(&self, text: &str) -> bool {
        self.fits(text, true)
    }

    /// The plain texts, each of which is in all that it matches.
    pub fn pieces(&self) -> &[String] {
        &self.pieces
    }

    /// The one text that it matches, if it has no wildcard.
    pub fn plain(&self) -> Option<&str> {
        if let [only] = &self.pieces[..] { Some(only) } else { None }
    }

    fn fits(&self, text: &str, in_any_case: bool) -> bool {
        let glob = WildcardBuilder::new(self.escaped.as_bytes()).without_one_metasymbol();
        glob.case_insensitive(in_any_case).build().is_ok_and(|glob| glob.is_match(text.as_bytes()))
    }
}

pub fn trailing_backslashes(text: &str) -> usize {
    text.len() - text.trim_end_matches('\\').len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_is_special_only_before_a_star() {
        for (pattern, text, expected) in [
            (r"s3:\*", "s3:*", true),
            (r"s3:\*", "s3:Get", false),
            (r"*\*", "s3:*", true),
            (r"C:\\*", r"C:\logs", true),
            (r"C:\\*", "C:logs", false),
            (r"C:\logs\", r"C:\logs\", true),
            (r"\\host\a?", r"\\host\a?", true),
            ("", "", true),
        ] {
            assert_eq!(Glob::new(pattern).matches(text), expected, "{pattern} on {text}");
        }
    }

    #[test]
    fn only_the_star_is_special() {
        for (pattern, name, expected) in [
            ("*_ledger_*", "acme_ledger_table", true),
            ("*_ledger_*", "acme_ledger", false),
            ("a*a", "a", false),
            ("a.b[0]", "a.b[0]", true),
            ("a.b[0]", "a.b0", false),
            ("a?", "ab", false),
            ("a\\b", "a\\b", true),
        ] {
            assert_eq!(matches_name(pattern, name), expected, "{pattern} on {name}");
        }
    }
}
