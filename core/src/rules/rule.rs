//! What a rule is, and its page in the manual.

use super::RULES;
use crate::catalog::{Catalog, TypeFacts};
use crate::finding::Hazard;
use crate::query::Context;
use crate::terms::Severity;

/// One rule, with the text that both `planlens explain` and `docs/rules` show.
#[derive(Debug)]
pub struct Rule {
    /// Its id, such as `in-use-delete`.
    pub id: &'static str,
    /// The severity that its findings usually have.
    pub severity: Severity,
    /// What it finds, in one line.
    pub summary: &'static str,
    /// When it fires.
    pub what: &'static str,
    /// Why that matters.
    pub why: &'static str,
    /// HCL that sets it off.
    pub example: &'static str,
    /// What to do instead.
    pub fix: &'static str,
    /// Whether it applies to a type with these facts; `None` if it needs no catalog entry.
    pub(super) covers: Option<fn(&TypeFacts) -> bool>,
    /// Finds its hazard in a plan.
    pub(super) check: fn(&Context<'_>) -> Vec<Hazard>,
}

impl Rule {
    /// The types and patterns that it covers, or `None` if it works for every type.
    pub fn types<'a>(&self, catalog: &'a Catalog) -> Option<Vec<&'a str>> {
        let covers = self.covers?;
        let covered = catalog.all().filter(|(_, facts)| covers(facts));
        let mut types: Vec<_> = covered.map(|(name, _)| name).collect();
        types.sort_unstable();
        types.dedup();
        Some(types)
    }

    /// Its page in Markdown.
    pub fn to_markdown(&self, catalog: &Catalog) -> String {
        let Self { id, summary, what, why, example, fix, .. } = self;
        format!(
            "# {id}\n\n{summary} Usual severity: {}.\n\n## What it finds\n\n{what}\n\n\
             ## Why it matters\n\n{why}\n\n## Example\n\n```hcl\n{example}\n```\n\n\
             ## Fix\n\n{fix}\n\n## Types covered\n\n{}\n",
            self.severity.as_str(),
            self.coverage(catalog, "`"),
        )
    }

    /// Its page for a terminal.
    pub fn to_text(&self, catalog: &Catalog) -> String {
        let example =
            self.example.lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n");
        let sections = [
            ("What it finds", indented(self.what)),
            ("Why it matters", indented(self.why)),
            ("Example", example.collect()),
            ("Fix", indented(self.fix)),
            ("Types covered", indented(&self.coverage(catalog, ""))),
        ];
        let title = format!("{}[{}]: {}\n", self.severity.as_str(), self.id, self.summary);
        sections.iter().fold(title, |page, (heading, body)| format!("{page}\n{heading}\n{body}"))
    }

    fn coverage(&self, catalog: &Catalog, quote: &str) -> String {
        let Some(types) = self.types(catalog) else {
            return "Every type of every provider.".into();
        };
        types.iter().map(|name| format!("{quote}{name}{quote}")).collect::<Vec<_>>().join(", ")
    }
}

/// The table of all rules, in Markdown.
pub fn index_markdown() -> String {
    let rows = RULES.iter().map(|rule| {
        format!("| [`{0}`]({0}.md) | {1} | {2} |\n", rule.id, rule.severity.as_str(), rule.summary)
    });
    format!(
        "# Rules\n\n\
         An **error** means that the apply will probably fail, never settle or destroy data; a \
         **warning** means that it may.\nA rule that cannot see a deciding value gives a warning \
         that says what to check. `planlens explain RULE` prints these pages.\n\n\
         | Rule | Usual severity | Fires when |\n|---|---|---|\n{}",
        rows.collect::<String>()
    )
}

/// A paragraph, indented and wrapped to 80 columns.
fn indented(paragraph: &str) -> String {
    let mut lines = vec![String::from(" ")];
    for word in paragraph.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < 80 => line.extend([" ", word]),
            _ => lines.push(format!("  {word}")),
        }
    }
    lines.join("\n") + "\n"
}
