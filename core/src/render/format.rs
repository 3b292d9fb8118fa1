//! The formats, by name.

use std::str::FromStr;

use crate::suggest::hint;

/// Makes [`Format`] and its table from one list, so that neither can miss a format.
macro_rules! formats {
    ($($variant:ident $name:literal $purpose:literal,)*) => {
        /// A way to write a report. [`str::parse`] finds one by its name.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Format {
            $(#[doc = concat!("`", $name, "`: ", $purpose, ".")] $variant,)*
        }

        impl Format {
            /// Every format, with its name and what it is for.
            pub const ALL: &[(Self, &str, &str)] = &[$((Self::$variant, $name, $purpose),)*];
        }
    };
}

formats! {
    Text "text" "For a terminal",
    Json "json" "The full report",
    Markdown "markdown" "A pull request comment",
    Html "html" "One page that opens offline",
    Sarif "sarif" "SARIF 2.1.0, for code scanning",
    Github "github" "GitHub Actions annotations",
    Gitlab "gitlab" "GitLab's code quality report",
    GitlabTerraform "gitlab-terraform" "GitLab's Terraform report",
    Junit "junit" "JUnit XML",
    Atlantis "atlantis" "An Atlantis custom policy check",
    Baseline "baseline" "A baseline that accepts today's findings",
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|(_, known, _)| *known == name);
        found.map(|(format, ..)| *format).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|(_, name, _)| *name).collect();
            format!("unknown format `{name}`; {}", hint(name, &names))
        })
    }
}
