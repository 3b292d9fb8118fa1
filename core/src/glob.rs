//! Wildcards. `*` is the only special character, since addresses are full of the brackets and dots
//! that other pattern languages reserve.

use wildcard::WildcardBuilder;

/// Whether a name fits a pattern in which each `*` stands for any text.
pub fn matches_name(pattern: &str, name: &str) -> bool {
    let glob = WildcardBuilder::new(pattern.as_bytes()).without_one_metasymbol().without_escape();
    glob.build().is_ok_and(|glob| glob.is_match(name.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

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
