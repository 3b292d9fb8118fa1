//! The rules' pages, for the manual and for `planlens explain`.

use super::{RULES, Rule};

const COLUMNS: usize = 80;

impl Rule {
    /// Its page in Markdown.
    pub fn to_markdown(&self) -> String {
        let Self { id, summary, what, why, example, fix, .. } = self;
        format!(
            "# {id}\n\n{summary} Usual severity: {}.\n\n## What it finds\n\n{what}\n\n\
             ## Why it matters\n\n{why}\n\n## Example\n\n```hcl\n{example}\n```\n\n\
             ## Fix\n\n{fix}\n\n## Types covered\n\n{}\n",
            self.severity.as_str(),
            self.coverage(),
        )
    }

    /// Its page for a terminal.
    pub fn to_text(&self) -> String {
        let example =
            self.example.lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n");
        let sections = [
            ("What it finds", indented(self.what)),
            ("Why it matters", indented(self.why)),
            ("Example", example.collect()),
            ("Fix", indented(self.fix)),
            ("Types covered", indented(self.coverage())),
        ];
        let title = format!("{}[{}]: {}\n", self.severity.as_str(), self.id, self.summary);
        sections.iter().fold(title, |page, (heading, body)| format!("{page}\n{heading}\n{body}"))
    }

    fn coverage(&self) -> &'static str {
        match self.covers {
            Some(_) => {
                "Those that the catalog describes for it. `planlens explain TYPE` shows what it \
                 knows of one."
            }
            None => "Every type of every provider.",
        }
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
         **warning** means that it may.\nA rule that cannot see a deciding value says what to check. If only the input's form \
         hides it, the plan [does not pass](../inputs.md#when-a-form-cannot-tell). `planlens explain RULE` prints these pages.\n\n\
         | Rule | Usual severity | Fires when |\n|---|---|---|\n{}",
        rows.collect::<String>()
    )
}

fn indented(paragraph: &str) -> String {
    let options = textwrap::Options::new(COLUMNS)
        .initial_indent("  ")
        .subsequent_indent("  ")
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(paragraph, options) + "\n"
}
