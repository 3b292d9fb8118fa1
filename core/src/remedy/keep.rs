//! Keeping what the plan destroys or changes.

use super::spelling::{Safety, Settings, in_words, shell_word, with_code};
use crate::plan::ResourceId;
use crate::query::Context;
use crate::report::Fix;
use crate::wording::list;

#[derive(Debug, Clone)]
pub enum Keep {
    /// Keep the object, or take a precaution if its loss is meant.
    Data { id: ResourceId, way_out: WayOut, precaution: Precaution },
    /// The loss is part of an ordinary replacement, and no reason to undo it.
    Copy(Precaution),
    /// What is still needed of all that a destroy plan takes.
    FromTeardown,
    /// An object that has `prevent_destroy`.
    Protected,
    /// An object whose data only a failing create still saves.
    BehindClash,
    /// A parent, for the data in its child.
    ParentOfData { parent: ResourceId, child: ResourceId },
    /// A parent, unless its child is to go too.
    Parent { parent: ResourceId, child: ResourceId },
    /// The value that an attribute has now.
    Value { attribute: String },
    /// A block that can be set only at launch.
    LaunchBlock { block: String },
}

/// How to keep an object whose data the plan destroys.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WayOut {
    UndoUpdate,
    Untaint,
    /// Undo the edits that start its replacement.
    UndoReplacement,
    /// Stop managing the whole block, with a `removed` block.
    ForgetBlock,
    /// Take the one object out of the state.
    ForgetObject,
}

/// What to do before a loss that is meant.
#[derive(Debug, Clone)]
pub enum Precaution {
    CheckCopy,
    Advised(String),
    /// Apply the settings that make the delete keep a copy.
    ApplyFirst(Settings),
    BackUp,
}

impl Keep {
    pub(super) fn safety(&self) -> Safety {
        match self {
            Self::Data { way_out: WayOut::ForgetBlock, .. } => Safety::NeedsDecision,
            _ => Safety::Words,
        }
    }

    pub(super) fn spell(&self, cx: &Context<'_>) -> Fix {
        in_words(match self {
            Self::Data { id, way_out, precaution } => return data(cx, *id, *way_out, precaution),
            Self::Copy(precaution) => precaution.spell(),
            Self::FromTeardown => {
                "back up what you need, or take it out of the state with terraform state rm".into()
            }
            Self::Protected => {
                "undo the change that destroys it; if the delete is meant, remove prevent_destroy"
                    .into()
            }
            Self::BehindClash => "undo the replacement: this clash is all that keeps the old \
                object's data from being deleted"
                .into(),
            Self::ParentOfData { parent, child } => format!(
                "keep {}: {} holds data that goes with it",
                cx.address(*parent),
                cx.address(*child)
            ),
            Self::Parent { parent, child } => {
                format!("remove {} too, or keep {}", cx.address(*child), cx.address(*parent))
            }
            Self::Value { attribute } => format!("undo the change to {attribute}"),
            Self::LaunchBlock { block } => {
                format!("undo the change to {block}, or add it to ignore_changes")
            }
        })
    }
}

impl Precaution {
    fn spell(&self) -> String {
        match self {
            Self::CheckCopy => "check that what remains is enough".into(),
            Self::Advised(advice) => advice.clone(),
            Self::ApplyFirst(settings) => {
                let settings = settings.iter().map(|(name, value)| format!("{name} = {value}"));
                format!("first apply {} on its own, to keep a copy", list(settings))
            }
            Self::BackUp => "back the data up first".into(),
        }
    }
}

fn data(cx: &Context<'_>, id: ResourceId, way_out: WayOut, precaution: &Precaution) -> Fix {
    let precaution = precaution.spell();
    let way_out = match way_out {
        WayOut::UndoUpdate => "undo the change".into(),
        WayOut::Untaint => format!("to keep it, run terraform untaint {}", shell_word(cx, id)),
        WayOut::UndoReplacement => cx
            .describe_edits(id, &cx.edits_behind(id))
            .map_or("avoid the replacement".into(), |edits| format!("undo {edits}")),
        WayOut::ForgetBlock => {
            let block = cx.resource(id).address.block();
            let code = format!(
                "removed {{\n  from = {block}\n  lifecycle {{\n    destroy = false\n  }}\n}}"
            );
            let summary = format!(
                "if the delete is meant, {precaution}. To keep it alive outside Terraform, add this"
            );
            return with_code(summary, code, Vec::new());
        }
        WayOut::ForgetObject => {
            format!("to keep it alive, run terraform state rm {}", shell_word(cx, id))
        }
    };
    in_words(format!("{way_out}. If the loss is meant, {precaution}"))
}
