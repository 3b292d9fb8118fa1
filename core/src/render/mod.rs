//! Writes a report for people and for other programs, one file per format.

mod annotation;
mod atlantis;
mod cascade;
mod escape;
mod github;
mod gitlab;
mod html;
mod json;
mod junit;
mod markdown;
mod sarif;
mod text;
mod words;

use std::io::{self, Write};
use std::str::FromStr;

pub use escape::visible;
pub use html::REPORT_PLACEHOLDER;
pub use json::{write_error, write_json};
pub use markdown::markdown;
pub use text::{Order, Why, rule_list};

use crate::Report;
use crate::policy::Baseline;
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
    Html "html" "One page with the viewer, which opens offline",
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

/// Details of how a report is written. Each format uses those that concern it.
#[derive(Debug, Clone, Default)]
pub struct Style {
    /// Whether text is coloured.
    pub color: bool,
    /// The column at which text wraps.
    pub width: Option<usize>,
    /// Whether text lists everything, however long.
    pub uncapped: bool,
    /// The root module's folder, from the repository's root. By default it is the plan's folder.
    pub root: Option<String>,
    /// The file to annotate for a finding with no known line. By default it is the plan.
    pub anchor: Option<String>,
    /// The most bytes of Markdown that the code host accepts.
    pub max_bytes: Option<usize>,
    /// The built viewer as a single page, which [`Format::Html`] needs.
    pub page_template: Option<String>,
}

/// Writes `report` to `out`, which should be buffered.
pub fn write(
    report: &Report,
    format: Format,
    style: &Style,
    out: &mut impl Write,
) -> io::Result<()> {
    match format {
        Format::Text => out.write_all(text::check(report, style).as_bytes()),
        Format::Json => write_json(report, out),
        Format::Markdown => out.write_all(markdown::comment(report, style).as_bytes()),
        Format::Html => html::write(report, style.page_template.as_deref(), out),
        Format::Sarif => write_json(&sarif::log(report, style), out),
        Format::Github => out.write_all(github::annotations(report, style).as_bytes()),
        Format::Gitlab => write_json(&gitlab::code_quality(report, style), out),
        Format::GitlabTerraform => write_json(&gitlab::terraform(report), out),
        Format::Junit => out.write_all(junit::suites(report).as_bytes()),
        Format::Atlantis => out.write_all(atlantis::policy_check(report).as_bytes()),
        Format::Baseline => json::write_indented(&Baseline::of(report), out),
    }
}
