//! A `count` list moved by a place.

use rustc_hash::FxHashMap;

use super::Rule;
use crate::finding::{Group, Hazard};
use crate::plan::{Action, Key};
use crate::query::shifts::Shift;
use crate::query::{Context, keys};
use crate::remedy::fixes::{in_words, moved, with_code};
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

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    cx.shifts().lists.iter().filter_map(|shift| hazard(cx, shift)).collect()
}

fn hazard(cx: &Context<'_>, shift: &Shift<'_>) -> Option<Hazard> {
    let &(from, to) = shift.moves.first()?;
    let id = if cx.resource(to).action == Action::Create { from } else { to };
    let address = &cx.resource(id).address;
    let calls = shift
        .module
        .map(|at| address.module[..=at].iter().map(|step| format!("module.{}", step.name)));
    let list = calls.map_or_else(|| address.block(), |calls| calls.collect::<Vec<_>>().join("."));
    let (op, fate) = if cx.resource(id).is_destroyed() {
        (Op::Delete, "rebuilt")
    } else {
        (Op::Update, "rewritten")
    };
    let items = match shift.moves.len() {
        1 => "an item that only moved is".to_owned(),
        count => format!("{count} items that only moved are"),
    };
    let item = keys::describe(&cx.resource(from).before, &[shift.attribute.to_owned()]);
    let relabelling = || {
        (op == Op::Update).then(|| "no error; live objects take over each other's settings".into())
    };
    Some(Hazard {
        message: format!("the list behind {list} has shifted, so {items} {fate}"),
        why: format!(
            "count goes by position, and {item} moves from {} to {}",
            cx.address(from),
            cx.address(to)
        ),
        op: Some(op),
        expect: cx.cost_of_rebuilding(from, to).or_else(relabelling),
        fix: Some(fix(cx, shift, &list)),
        related: shift.members.iter().copied().filter(|&id| cx.resource(id).is_change()).collect(),
        group: Group::Cause(list),
        ..Hazard::new(id, cx.severity_of_rebuilding(from, to))
    })
}

/// Moving from one index to the next would form a chain, which Terraform refuses. So each object
/// that stays moves to a key.
fn fix(cx: &Context<'_>, shift: &Shift<'_>, list: &str) -> Fix {
    let summary = format!("use for_each on {list}, keyed by {}", shift.attribute);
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
