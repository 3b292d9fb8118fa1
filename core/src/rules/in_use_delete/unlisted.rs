//! Holders that no entry describes. What the service does about them is not known, so they warn.

use crate::catalog::{Holds, WhileInUse};
use crate::finding::Hazard;
use crate::plan::{Action, ResourceId};
use crate::query::{Context, Form, Mention, provider_of};
use crate::remedy::{Release, Remedy, Staged};
use crate::terms::{Op, Severity};
use crate::wording::verb;

pub fn check(cx: &Context<'_>, id: ResourceId) -> Option<Hazard> {
    if cx.types.of(id).while_in_use() == Some(WhileInUse::Lingers) {
        return None;
    }
    let is_unlisted = |it: &&Mention<'_>| it.is_use() && !cx.is_described(id, it.holder);
    let uses = cx.mentions_of(id).iter().filter(is_unlisted);
    // A child is lost with its parent, and is no obstacle.
    let uses: Vec<_> = uses.filter(|it| !cx.lives_inside(it, id)).collect();
    dangling(cx, id, &uses).or_else(|| refused(cx, id, &uses))
}

/// After the apply, something still points at an object that is gone.
fn dangling(cx: &Context<'_>, id: ResourceId, uses: &[&Mention<'_>]) -> Option<Hazard> {
    let (first, hazard) = start(cx, id, uses.iter().filter(|it| it.stays && !it.survives))?;
    let (holder, path) = (first.holder, first.attribute);
    let remedy = match cx.resource(id).action {
        Action::Replace => {
            Remedy::Release(Release::Follow { holder, path: path.into(), target: id })
        }
        _ => Remedy::Staged(Staged::TakeOff { id, holder: Some(holder) }),
    };
    let name = cx.address(holder);
    let hazard = Hazard {
        why: format!("{}. Nothing in the plan takes it out of {path} on {name}", cx.why(id)),
        expect: Some(format!("the delete is refused, or {name} is left pointing at nothing")),
        remedy: Some(remedy),
        ..hazard
    };
    Some(hazard.likely())
}

/// The holder is put right in the end, but still holds the object at its delete. Services refuse
/// that for the parts that others are built from, and hardly ever for what runs or stores.
fn refused(cx: &Context<'_>, id: ResourceId, uses: &[&Mention<'_>]) -> Option<Hazard> {
    let of_type = cx.types.of(id);
    let is_part = !of_type.serves && of_type.holds.is_none_or(|holds| holds == Holds::Nothing);
    let may_refuse = is_part && !of_type.provider.local && of_type.while_in_use().is_none();
    if !may_refuse || cx.creates_first(id) {
        return None;
    }
    let holds_on = |it: &&&Mention<'_>| {
        let is_late = || cx.precedes((id, Op::Delete), (it.holder, Op::Update));
        matches!(it.form, Form::Whole | Form::Name)
            && provider_of(cx.type_of(it.holder)) == provider_of(of_type.name)
            && (it.stays || is_late())
    };
    let (first, hazard) = start(cx, id, uses.iter().filter(holds_on))?;
    let (holder, name) = (Some(first.holder), cx.address(first.holder));
    let order = match first.stays {
        true => format!("The name stays, so {name} is left holding it in {}", first.attribute),
        false => format!("{name} lets go of it in {} only after the delete", first.attribute),
    };
    let remedy = match cx.resource(id).action {
        Action::Replace => Staged::AddSecond { id, holder },
        _ => Staged::TakeOff { id, holder },
    };
    let why = format!("{}. {order}", cx.why(id));
    let hazard = Hazard { why, remedy: Some(Remedy::Staged(remedy)), ..hazard.failing() };
    Some(hazard.hedged("whether the service deletes one that is in use"))
}

fn start<'m>(
    cx: &Context<'_>,
    id: ResourceId,
    uses: impl Iterator<Item = &'m &'m Mention<'m>>,
) -> Option<(&'m Mention<'m>, Hazard)> {
    let mut uses = uses.peekable();
    let first = **uses.peek()?;
    let mut related: Vec<_> = uses.map(|it| it.holder).collect();
    related.dedup();
    let (names, verb) = (cx.addresses(&related), verb("use", related.len()));
    let message = format!("{} is deleted while {names} still {verb} it", cx.address(id));
    Some((
        first,
        Hazard { message, related, op: Some(Op::Delete), ..Hazard::new(id, Severity::Warning) },
    ))
}
