//! A layer's `[open]` table: what later layers and the flags may loosen.

use serde::Deserialize;
use toml::Spanned;

use crate::glob::matches_name;
use crate::policy::FailOn;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Open {
    severity: Vec<Spanned<String>>,
    waive: Vec<Spanned<String>>,
    allow: Vec<Spanned<String>>,
    baseline: Vec<Spanned<String>>,
    /// The types whose catalog entries may excuse them.
    pub catalog: Vec<Spanned<String>>,
    /// The loosest that may be chosen.
    pub fail_on: Option<FailOn>,
    pub today: bool,
    pub name: bool,
    pub repository: bool,
}

/// A way to loosen a rule or a caveat.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Way {
    Severity,
    Waive,
    Allow,
    Baseline,
}

impl Way {
    pub const ALL: [Self; 4] = [Self::Severity, Self::Waive, Self::Allow, Self::Baseline];

    /// Its key in the table.
    pub fn key(self) -> &'static str {
        match self {
            Self::Severity => "severity",
            Self::Waive => "waive",
            Self::Allow => "allow",
            Self::Baseline => "baseline",
        }
    }

    /// Whether it waives with no place for an owner, a ticket or an end.
    pub fn is_informal(self) -> bool {
        matches!(self, Self::Allow | Self::Baseline)
    }
}

impl Open {
    /// What may be switched off may be waived, and what may be waived may be so informally unless
    /// the layer has requirements for waivers.
    pub fn opens(&self, way: Way, id: &str, has_requirements: bool) -> bool {
        let lists = |way| any_matches(self.list(way), id);
        let is_implied = match way {
            Way::Severity => false,
            _ if way.is_informal() && has_requirements => false,
            _ => lists(Way::Severity) || lists(Way::Waive),
        };
        is_implied || lists(way)
    }

    /// `key` may be a pattern, whose stars only a star can match.
    pub fn opens_type(&self, key: &str) -> bool {
        any_matches(&self.catalog, key)
    }

    /// The rules and caveats that it names without a wildcard.
    pub fn names(&self) -> impl Iterator<Item = &Spanned<String>> {
        Way::ALL.iter().flat_map(|&way| self.list(way)).filter(|it| !it.get_ref().contains('*'))
    }

    fn list(&self, way: Way) -> &[Spanned<String>] {
        match way {
            Way::Severity => &self.severity,
            Way::Waive => &self.waive,
            Way::Allow => &self.allow,
            Way::Baseline => &self.baseline,
        }
    }
}

fn any_matches(patterns: &[Spanned<String>], name: &str) -> bool {
    patterns.iter().any(|pattern| matches_name(pattern.get_ref(), name))
}
