//! How far a remedy can be trusted, and the pieces that its text is made of.

use std::collections::BTreeMap;

use crate::plan::ResourceId;
use crate::query::Context;
use crate::report::{Edit, Fix, Stage};
use crate::source::snippets::placeholders_in;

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
    /// Leaves out of a fix whatever goes further than this, and any snippet with a placeholder.
    pub(super) fn confine(self, mut fix: Fix) -> Fix {
        let mut snippets = fix.stages.iter().flat_map(|stage| &stage.code);
        let is_masked = snippets.any(|code| placeholders_in(code) > 0);
        if is_masked {
            fix.summary += ". No snippet is given, as it would hold a masked key";
        }
        let safety = if is_masked { Self::Words } else { self };
        for stage in fix.stages.iter_mut().filter(|_| safety != Self::Safe) {
            stage.edits.clear();
            stage.code.take_if(|_| safety == Self::Words);
        }
        fix.stages.retain(|stage| *stage != Stage::default());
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

/// A fix that `planlens fix` can make from the source, though the plan gives no snippet for it.
pub fn with_edits(summary: impl Into<String>, edits: Vec<Edit>) -> Fix {
    Fix { summary: summary.into(), stages: vec![Stage { edits, ..Stage::default() }] }
}

/// The lines that add one setting to a block's `lifecycle`.
pub fn lifecycle(setting: &str) -> String {
    format!("+ lifecycle {{\n+   {setting}\n+ }}")
}

/// The lines that add settings to a block. A nested one stands inside the blocks that lead to it.
pub fn added_lines(settings: &Settings) -> String {
    let lines = settings.iter().map(|(path, value)| {
        let mut names = path.rsplit('.');
        let depth = path.matches('.').count();
        let line = format!("+ {}{} = {value}", "  ".repeat(depth), names.next().unwrap_or(path));
        names.zip((1..=depth).rev()).fold(line, |inner, (block, depth)| {
            format!("{0}{block} {{\n{inner}\n{0}}}", "  ".repeat(depth))
        })
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Whether a block has no other instance, which a literal in it would reach too.
pub fn is_only_instance(cx: &Context<'_>, id: ResourceId) -> bool {
    let address = &cx.resource(id).address;
    address.key.is_none() && address.module.iter().all(|step| step.key.is_none())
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
