//! The provider versions that an entry holds for, in Terraform's constraint syntax.

use std::fmt::{self, Display, Formatter};

use serde::Deserialize;

/// Major, minor and patch.
pub type Release = [u32; 3];

/// Longer ones come first, as `>=` also starts with `>`.
const OPERATORS: [&str; 7] = [">=", "<=", "~>", "!=", ">", "<", "="];

/// A range such as `>= 4.22, < 6.0`. Any other text is a note to the reader, and rules out nothing.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(from = "String")]
pub struct Versions {
    text: String,
    bounds: Option<Vec<Bound>>,
}

#[derive(Debug, Clone, PartialEq)]
struct Bound {
    operator: &'static str,
    release: Release,
    /// How many of the numbers were written.
    length: usize,
}

impl From<String> for Versions {
    fn from(text: String) -> Self {
        Self { bounds: text.split(',').map(Bound::parse).collect(), text }
    }
}

impl Display for Versions {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Versions {
    /// Whether it is a range, and not words.
    pub fn is_range(&self) -> bool {
        self.bounds.is_some()
    }

    /// Whether it starts like a range, but is none.
    pub(super) fn is_malformed(&self) -> bool {
        !self.is_range() && self.text.trim_start().starts_with(['>', '<', '~', '!', '=', '^'])
    }

    pub(super) fn excludes(&self, release: Release) -> bool {
        self.bounds.iter().flatten().any(|bound| !bound.admits(release))
    }
}

impl Bound {
    fn parse(text: &str) -> Option<Self> {
        let operator = OPERATORS.into_iter().find(|operator| text.trim().starts_with(operator))?;
        let numbers = text.trim()[operator.len()..].trim();
        Some(Self { operator, release: release(numbers)?, length: numbers.split('.').count() })
    }

    fn admits(&self, release: Release) -> bool {
        let order = release.cmp(&self.release);
        match self.operator {
            ">=" => order.is_ge(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            "<" => order.is_lt(),
            "!=" => order.is_ne(),
            "=" => order.is_eq(),
            // `~>` lets the last number written grow, and never the major one.
            _ => order.is_ge() && release.starts_with(&self.release[..self.length.max(2) - 1]),
        }
    }
}

/// One to three numbers. A pre-release is none, as it may lie on either side of a change.
pub fn release(text: &str) -> Option<Release> {
    let mut release = [0; 3];
    for (at, number) in text.split('.').enumerate() {
        *release.get_mut(at)? = number.parse().ok()?;
    }
    Some(release)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_has_terraforms_meaning() {
        let table = [
            (">= 4.22, < 6", "4.22.0 5.100.3", "4.21.9 6.0.0"),
            ("> 5", "5.0.1", "5.0.0"),
            ("<=5.1", "5.1.0", "5.1.1"),
            ("= 5.1", "5.1.0", "5.1.1"),
            ("!= 5.1.2", "5.1.1", "5.1.2"),
            ("~> 5", "5.0.0 5.9.0", "4.9.0 6.0.0"),
            ("~> 5.2", "5.2.0 5.10.0", "5.1.9 6.0.0"),
            ("~> 5.2.1", "5.2.1 5.2.9", "5.2.0 5.3.0"),
        ];
        for (range, inside, outside) in table {
            let excludes = |text| Versions::from(range.to_owned()).excludes(release(text).unwrap());
            assert!(!inside.split(' ').any(excludes), "{range}");
            assert!(outside.split(' ').all(excludes), "{range}");
        }
    }

    #[test]
    fn words_rule_out_nothing() {
        for (text, is_malformed) in [
            ("6.x", false),
            ("5.64", false),
            ("", false),
            (">= 6 or so", true),
            ("< 1.2.3.4", true),
        ] {
            let versions = Versions::from(text.to_owned());
            assert!(!versions.is_range() && !versions.excludes([3, 0, 0]), "{text}");
            assert_eq!(versions.is_malformed(), is_malformed, "{text}");
        }
    }
}
