//! The words of a search, and the text that they are looked for in.

use planlens_core::report::{Finding, Leaf, Shown};

use super::index::{Index, ResourceId};

/// Words that must all appear, in any case.
#[derive(Clone, Default)]
pub struct Search(Vec<String>);

impl Search {
    pub fn new(typed: &str) -> Self {
        Self(typed.split_whitespace().map(str::to_lowercase).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text is made only if there is something to look for.
    pub fn finds(&self, text: impl FnOnce() -> Text) -> bool {
        self.is_empty() || self.is_in(&text())
    }

    pub fn is_in(&self, text: &Text) -> bool {
        self.0.iter().all(|word| text.0.contains(word))
    }

    /// How many of the words are in one edit.
    pub fn hits(&self, edit: &Leaf<'_>) -> usize {
        let text = Text::default().with_edits(std::slice::from_ref(edit));
        self.0.iter().filter(|word| text.0.contains(*word)).count()
    }
}

/// Lines in lower case.
#[derive(Default)]
pub struct Text(String);

impl Text {
    pub fn of(line: &str) -> Self {
        Self::default().with(line)
    }

    /// Its addresses, and the attributes and values that change.
    pub fn of_resource(index: &Index, id: ResourceId) -> Self {
        let text = Self::of(&index.resources[id].key);
        let Some(change) = index.change(id) else { return text };
        let names = change.forced_by.iter().chain(&change.previous_address);
        let rewritten = change.diff.iter().filter(|row| row.same_meaning).map(|row| &row.name);
        names.chain(rewritten).fold(text, |text, it| text.with(it)).with_edits(&change.edits())
    }

    pub fn of_finding(finding: &Finding) -> Self {
        let own = [&finding.rule, &finding.address, &finding.message].into_iter();
        own.chain(&finding.instances).fold(Self::default(), |text, it| text.with(it))
    }

    pub fn with(mut self, line: &str) -> Self {
        self.0.push_str(&line.to_lowercase());
        self.0.push('\n');
        self
    }

    pub fn with_edits(mut self, edits: &[Leaf<'_>]) -> Self {
        for edit in edits {
            self = self.with(&edit.path);
            for side in [edit.before, edit.after] {
                if let Some(Shown::Text(value) | Shown::Literal(value)) = side {
                    self = self.with(value);
                }
            }
        }
        self
    }
}
