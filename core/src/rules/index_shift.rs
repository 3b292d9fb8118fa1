//! A `count` list moved by a place.

use super::Rule;
use crate::finding::{Group, Hazard};
use crate::plan::Action;
use crate::query::{Context, Shift, keys};
use crate::remedy::{Move, Remedy};
use crate::terms::{Op, Severity};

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
    cx.shifts().lists.iter().enumerate().filter_map(|(at, shift)| hazard(cx, at, shift)).collect()
}

fn hazard(cx: &Context<'_>, at: usize, shift: &Shift<'_>) -> Option<Hazard> {
    let &(from, to) = shift.moves.first()?;
    let id = if cx.resource(to).action == Action::Create { from } else { to };
    let list = &shift.name;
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
        remedy: Some(Remedy::Move(Move::ToKeys { shift: at })),
        explains: shift.moves.iter().map(|&(giver, _)| giver).collect(),
        related: shift.members.iter().copied().filter(|&id| cx.resource(id).is_change()).collect(),
        group: Group::Cause(list.clone()),
        ..Hazard::new(id, cx.severity_of_rebuilding(from, to))
    })
}
