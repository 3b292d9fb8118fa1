//! Which repositories and plans a part of a policy is for.

use super::origin::Origin;
use super::pattern::Patterns;
use super::plan_pattern::PlanPattern;
use super::whereabouts::PlanPath;

/// What a part does to the plans that it is for. In doubt, an obligation holds and an exemption
/// does not.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stance {
    Obliges,
    Exempts,
}

impl Stance {
    /// Code hosts ignore the case of a repository's name.
    pub fn takes_repository(self, patterns: Option<&Patterns>, name: Option<&str>) -> bool {
        patterns.is_none_or(|patterns| match name {
            Some(name) => patterns.any(|glob| glob.matches_in_any_case(name)),
            None => self == Self::Obliges,
        })
    }

    /// A repository chooses the current folder and its own links, so a central layer trusts only
    /// the real path from the repository's top.
    pub fn takes_plan(
        self,
        patterns: Option<&Patterns<PlanPattern>>,
        origin: &Origin,
        path: &PlanPath,
    ) -> bool {
        let Some(patterns) = patterns else { return true };
        let by_any_path = || patterns.any(|it| it.matches(path));
        match (self, &path.from_top) {
            _ if !origin.is_central || !path.runs_in_repository => by_any_path(),
            (Self::Obliges, real) => real.is_none() || by_any_path(),
            (Self::Exempts, Some(real)) => patterns.any(|it| it.matches_path(real)),
            (Self::Exempts, None) => false,
        }
    }
}
