//! A `count` list moved by a place.

use rustc_hash::FxHashMap;

use super::Rule;
use super::support::fixes::{in_words, moved, with_code};
use super::support::shifts::Shift;
use super::support::{Context, Draft, Group};
use crate::plan::{Action, Key, ResourceId};
use crate::report::{Edit, Fix, Op, Severity};

pub const RULE: Rule = Rule {
    id: "index-shift",
    severity: Severity::Warning,
    summary: "A `count` list moved by a place.",
    what: "An instance of a `count` block takes over the identity that another index had. It is \
        an error when the objects hold data or their names are unique.",
    why: "Adding or removing an item in the middle of a list renumbers all later ones, and each \
        is rebuilt or relabelled as its neighbour.",
    example: r#"resource "aws_ecr_repository" "service" {
  count = length(var.names) # the first name was removed
  name  = var.names[count.index]
}"#,
    fix: "Use `for_each`, with a `moved` block for each instance that stays. The finding prints \
        them.",
    covers: None,
    check,
};

fn check(cx: &Context<'_>) -> Vec<Draft> {
    cx.shifts().iter().filter_map(|shift| draft(cx, shift)).collect()
}

fn draft(cx: &Context<'_>, shift: &Shift<'_>) -> Option<Draft> {
    let is_rewritten =
        |id: &ResourceId| matches!(cx.resource(*id).action, Action::Update | Action::Replace);
    let id = shift.members.iter().copied().filter(|&id| cx.is_shifted(id)).find(is_rewritten)?;
    let &(from, to) = shift.moves.first()?;
    let address = &cx.resource(id).address;
    let list = match shift.module {
        Some(at) => address.module[..=at]
            .iter()
            .map(|step| format!("module.{}", step.name))
            .collect::<Vec<_>>()
            .join("."),
        None => address.block(),
    };
    let is_rebuilt = cx.resource(id).action == Action::Replace;
    let item = cx
        .resource(from)
        .before
        .select(shift.attribute)
        .first()
        .map(ToString::to_string)
        .unwrap_or_default();
    Some(Draft {
        message: format!(
            "the list behind {list} has shifted, so {} that only moved {} {}",
            if shift.moves.len() == 1 {
                "an item".into()
            } else {
                format!("{} items", shift.moves.len())
            },
            if shift.moves.len() == 1 { "is" } else { "are" },
            if is_rebuilt { "rebuilt" } else { "rewritten" },
        ),
        why: format!(
            "count goes by position: {} {item} moves from {} to {}",
            shift.attribute,
            cx.address(from),
            cx.address(to)
        ),
        op: Some(if is_rebuilt { Op::Delete } else { Op::Update }),
        expect: cx.cost_of_rebuilding(from, to).or_else(|| {
            (!is_rebuilt).then(|| "no error; live objects take over each other's settings".into())
        }),
        fix: Some(fix(cx, shift, &list)),
        related: shift.members.iter().copied().filter(|&id| cx.resource(id).is_change()).collect(),
        group: match shift.module {
            Some(_) => Group::Cause(list),
            None => Group::Block,
        },
        ..Draft::new(id, cx.severity_of_rebuilding(id))
    })
}

/// Moving from one index to the next would form a chain, which Terraform refuses. So each object
/// that stays moves to a key.
fn fix(cx: &Context<'_>, shift: &Shift<'_>, list: &str) -> Fix {
    let summary = format!("use for_each on {list}, keyed by {}", shift.attribute);
    let successors: FxHashMap<_, _> = shift.moves.iter().copied().collect();
    let item = |id| cx.resource(id).before.select(shift.attribute).first().copied();
    let stays = |id: &ResourceId| {
        let planned = cx.resource(*id).planned().select(shift.attribute).first().copied();
        successors.contains_key(id) || item(*id).is_some() && item(*id) == planned
    };
    let blocks = shift.members.iter().copied().filter(stays).map(|id| {
        let key = Some(Key::Name(item(id)?.as_str()?.into()));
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
