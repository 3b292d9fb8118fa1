//! Telling Terraform that only an address changed.

use rustc_hash::FxHashMap;

use super::spelling::{in_words, with_code};
use crate::plan::{Key, ResourceId};
use crate::query::{Context, Shift};
use crate::report::{Edit, Fix};
use crate::source::snippets::moved_block;

#[derive(Debug, Clone)]
pub enum Move {
    /// One object gets another address.
    Object { from: ResourceId, to: ResourceId },
    /// A `count` list gets keys. `shift` is its position among the plan's shifted lists.
    ToKeys { shift: usize },
}

impl Move {
    pub(super) fn spell(&self, cx: &Context<'_>) -> Fix {
        match *self {
            Self::Object { from, to } => {
                let (code, edit) = moved(cx.address(from), cx.address(to));
                let summary = "add this to the root module, so that the object is kept";
                with_code(summary, code, vec![edit])
            }
            Self::ToKeys { shift } => to_keys(cx, &cx.shifts().lists[shift]),
        }
    }
}

fn moved(from: String, to: String) -> (String, Edit) {
    (moved_block(&from, &to), Edit::Moved { from, to })
}

/// Moving from one index to the next would form a chain, which Terraform refuses. So each object
/// that stays moves to a key.
fn to_keys(cx: &Context<'_>, shift: &Shift<'_>) -> Fix {
    let summary = format!("use for_each on {}, keyed by {}", shift.name, shift.attribute);
    let successors: FxHashMap<_, _> = shift.moves.iter().copied().collect();
    let item = |id| cx.resource(id).before.select(shift.attribute).first().copied();
    let stays = |id: &usize| {
        let planned = cx.resource(*id).planned().select(shift.attribute).first().copied();
        successors.contains_key(id) || item(*id).is_some() && item(*id) == planned
    };
    let blocks = shift.members.iter().copied().filter(stays).map(|id| {
        let key = Some(Key::Name(item(id)?.shown_text()?.into()));
        let (from, mut to) = (&cx.resource(id).address, cx.resource(id).address.clone());
        let Some(at) = shift.module else {
            to.key = key;
            return Some(moved(from.to_string(), to.to_string()));
        };
        let mut from = from.clone();
        to.module[at].key = key;
        [&mut from, &mut to].into_iter().for_each(|address| address.module.truncate(at + 1));
        Some(moved(from.module_address(), to.module_address()))
    });
    let Some((code, mut edits)) = blocks.collect::<Option<(Vec<_>, Vec<_>)>>() else {
        return in_words(format!("{summary}, with a moved block from each index to its key"));
    };
    match shift.members.first().filter(|_| shift.module.is_none() && !shift.attribute.contains('.'))
    {
        Some(&id) => edits
            .insert(0, Edit::KeyBy { address: cx.address(id), attribute: shift.attribute.into() }),
        // The moves are wrong until a person has made the change to `for_each`.
        None => edits.clear(),
    }
    with_code(format!("{summary}, and add these to the root module"), code.join("\n\n"), edits)
}
