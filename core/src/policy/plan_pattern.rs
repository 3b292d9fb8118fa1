//! Patterns for the paths of plans. A folder stands for all the plans in it, and a file for all its
//! units.

use super::pattern::Pattern;
use super::whereabouts::PlanPath;
use crate::file_path::is_absolute;
use crate::file_path::normalise_path;
use crate::glob::Glob;

#[derive(Debug, Clone)]
pub(super) struct PlanPattern {
    /// The path itself, what is in that folder, and the units of that file.
    globs: [Glob; 3],
    is_absolute: bool,
    /// It starts with `**/`, which may stand for no folder at all.
    starts_anywhere: bool,
}

impl Pattern for PlanPattern {
    fn new(text: &str) -> Self {
        let path = normalise_path(text);
        Self {
            globs: ["", "/*", "#*"].map(|rest| Glob::new(&format!("{path}{rest}"))),
            is_absolute: is_absolute(&path),
            starts_anywhere: path.starts_with("**/"),
        }
    }
}

impl PlanPattern {
    pub fn matches(&self, plan: &PlanPath) -> bool {
        self.fits(plan, Glob::matches)
    }

    pub fn matches_in_any_case(&self, plan: &PlanPath) -> bool {
        self.fits(plan, Glob::matches_in_any_case)
    }

    /// Whether it matches this one spelling.
    pub fn matches_path(&self, path: &str) -> bool {
        self.fits_path(path, Glob::matches)
    }

    pub fn glob(&self) -> &Glob {
        &self.globs[0]
    }

    fn fits_path(&self, path: &str, fits: fn(&Glob, &str) -> bool) -> bool {
        let path = if self.starts_anywhere { &format!("/{path}") } else { path };
        self.globs.iter().any(|glob| fits(glob, path))
    }

    fn fits(&self, plan: &PlanPath, fits: fn(&Glob, &str) -> bool) -> bool {
        let fits = |path: &str| self.fits_path(path, fits);
        if self.is_absolute {
            return plan.spellings().any(fits);
        }
        // `*/dev/*` does not mean every plan of a repository that was cloned into /home/dev.
        let is_by_luck = || {
            let top = plan.top.as_ref().filter(|_| is_absolute(&plan.given));
            top.is_some_and(|top| fits(&format!("{top}/")))
        };
        plan.relative.iter().any(|path| fits(path)) || (fits(&plan.given) && !is_by_luck())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Whereabouts;

    #[test]
    fn a_name_alone_is_matched_in_its_shortest_form() {
        for (pattern, name, unit, expected) in [
            ("envs/dev", "./envs/dev/db/tfplan.json", None, true),
            ("envs/dev/", "envs/dev2/tfplan.json", None, false),
            ("envs/dev/*", "envs/dev/../prod/tfplan.json", None, false),
            ("**/dev/**", "dev\\tfplan.json", None, true),
            (".\\envs\\*", "envs/dev/tfplan.json", None, true),
            ("all.log", "all.log", Some("dev"), true),
            ("all.log#prod", "all.log", Some("dev"), false),
        ] {
            let path = PlanPath::new(name, unit, &Whereabouts::default());
            assert_eq!(PlanPattern::new(pattern).matches(&path), expected, "{pattern} on {name}");
        }
    }

    #[test]
    fn the_folders_above_a_repository_have_no_say() {
        let file = "C:\\dev\\shop\\envs\\prod\\tfplan";
        let (paths, repository) = (vec![file.into()], Some("C:\\dev\\shop".into()));
        let path = PlanPath::new(file, None, &Whereabouts { paths, repository, folders: vec![] });
        for (pattern, expected) in [
            ("envs/prod", true),
            ("*/prod/*", true),
            ("*/shop/envs/prod", true),
            ("C:/dev/shop/envs", true),
            ("*/dev/*", false),
        ] {
            assert_eq!(PlanPattern::new(pattern).matches(&path), expected, "{pattern}");
        }
    }
}
