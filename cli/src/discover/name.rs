//! What a file's name leads one to expect. It never decides that a file is a plan: it decides
//! whether it is an error if the file is none, and whether plan text in it is only a quotation.

use std::path::Path;

/// What a plan may end in.
const PLAN_ENDINGS: [&str; 13] = [
    "", "tfplan", "plan", "json", "jsonl", "ndjson", "out", "bin", "binary", "cache", "txt", "log",
    "stdout",
];
const PACKED: [&str; 7] = ["b64", "base64", "gz", "xz", "zst", "bz2", "lz4"];
const ENCRYPTED: [&str; 4] = ["age", "gpg", "asc", "enc"];

/// The endings of manuals, programs and their settings.
const WRITTEN_BY_HAND: &str = "md markdown mdx rst adoc asciidoc org tex html htm xml svg ipynb \
    tf tofu tfvars hcl tftpl tpl tmpl j2 rego sentinel yml yaml toml feature diff patch snap \
    sh bash zsh ps1 bat py rb go rs js mjs cjs jsx ts tsx map java kt groovy cs c h cpp php pl lua";

pub struct Name {
    /// The parts between its dots, in lower case and without the ending of a packed file.
    parts: Vec<String>,
}

impl Name {
    pub fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut parts: Vec<String> = name.split('.').map(str::to_owned).collect();
        parts.pop_if(|ending| PACKED.contains(&ending.as_str()));
        Self { parts }
    }

    fn ending(&self) -> &str {
        self.parts.get(1..).and_then(<[_]>::last).map_or("", String::as_str)
    }

    pub fn is_json(&self) -> bool {
        self.ending() == "json"
    }

    /// Whether it ends as a command's output may.
    pub fn has_plan_ending(&self) -> bool {
        !self.ending().is_empty() && PLAN_ENDINGS.contains(&self.ending())
    }

    /// Whether it has the word `plan` or `tfplan`, and the ending of a plan.
    pub fn promises_a_plan(&self) -> bool {
        let mut words = self.parts.iter().flat_map(|part| part.split(|c: char| !c.is_alphabetic()));
        let has_ending =
            PLAN_ENDINGS.contains(&self.ending()) || ENCRYPTED.contains(&self.ending());
        has_ending && words.any(is_plan_word)
    }

    /// Whether it is `report.json`, `planlens-report.json`, or such as `app.report.json`.
    pub fn promises_a_report(&self) -> bool {
        matches!(self.parts.as_slice(), [.., stem, _] if matches!(stem.as_str(), "report" | "planlens-report"))
            && self.is_json()
    }

    /// Whether `plan` or `tfplan` stands between its dots, as in `tfplan.prod`.
    pub fn speaks_of_a_plan(&self) -> bool {
        self.parts.iter().any(|part| is_plan_word(part))
    }

    /// Whether it is a manual or a program. `plan.md` is rather a comment that holds the plan.
    pub fn may_quote_a_plan(&self) -> bool {
        let is_comment = self.ending() == "md" && self.speaks_of_a_plan();
        self.is_written_by_hand() && !is_comment
    }

    fn is_written_by_hand(&self) -> bool {
        WRITTEN_BY_HAND.split_whitespace().any(|ending| ending == self.ending())
    }

    /// What the forms of one plan share: `prod` for `prod.tfplan` and `prod-plan.json`, and
    /// nothing for `tfplan` and `plan.txt`.
    pub fn subject(&self) -> Vec<String> {
        let words = self.parts.iter().flat_map(|part| part.split(['-', '_']));
        words
            .filter(|word| !PLAN_ENDINGS.contains(word) && *word != "md")
            .map(str::to_owned)
            .collect()
    }
}

fn is_plan_word(word: &str) -> bool {
    matches!(word, "plan" | "tfplan")
}
