//! How far a remedy can be trusted, and the pieces that its text is made of.

use std::collections::BTreeMap;

use crate::plan::ResourceId;
use crate::query::Context;
use crate::report::{Edit, Fix, Stage};

/// Arguments with their values in HCL.
pub type Settings = BTreeMap<String, String>;

/// The most that may be done with a remedy. It offers less where the plan lacks a value it needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Safety {
    /// It loses nothing, so `planlens fix` may write it.
    Safe,
    /// It lifts a guard or accepts a cost. There is a snippet, but a person decides to use it.
    NeedsDecision,
    /// There is nothing to copy.
    Words,
}

impl Safety {
    /// Leaves out of a fix whatever goes further than this.
    pub(super) fn confine(self, mut fix: Fix) -> Fix {
        for stage in fix.stages.iter_mut().filter(|_| self != Self::Safe) {
            stage.edits.clear();
            stage.code.take_if(|_| self == Self::Words);
        }
        fix
    }
}

/// A fix that has nothing to copy.
pub fn in_words(summary: impl Into<String>) -> Fix {
    Fix { summary: summary.into(), stages: Vec::new() }
}

/// A fix that takes one apply.
pub fn with_code(summary: impl Into<String>, code: String, edits: Vec<Edit>) -> Fix {
    let stage = Stage { description: String::new(), code: Some(code), edits };
    Fix { summary: summary.into(), stages: vec![stage] }
}

/// The lines that add one setting to a block's `lifecycle`.
pub fn lifecycle(setting: &str) -> String {
    format!("+ lifecycle {{\n+   {setting}\n+ }}")
}

/// The lines that add settings to a block.
pub fn added_lines(settings: &Settings) -> String {
    let lines = settings.iter().map(|(name, value)| format!("+ {name} = {value}"));
    lines.collect::<Vec<_>>().join("\n")
}

/// The edits that set top-level arguments.
pub fn set_arguments(cx: &Context<'_>, id: ResourceId, settings: &Settings) -> Vec<Edit> {
    let top_level = settings.iter().filter(|(name, _)| !name.contains('.'));
    let edits = top_level.map(|(name, value)| Edit::SetArgument {
        address: cx.address(id),
        name: name.clone(),
        value: value.clone(),
    });
    edits.collect()
}

/// A resource's address as one word of a shell command.
pub fn shell_word(cx: &Context<'_>, id: ResourceId) -> String {
    // No command can be given a NUL, the one thing that cannot be quoted.
    shlex::try_quote(&cx.address(id)).map_or("ADDRESS".into(), Into::into)
}
