//! The delete of an old object that a failed apply left behind.

use crate::finding::Hazard;
use crate::plan::ResourceId;
use crate::query::{Context, Grip};
use crate::remedy::{Release, Remedy};
use crate::terms::{Op, Severity};
use crate::wording::verb;

pub fn check(cx: &Context<'_>) -> impl Iterator<Item = Hazard> {
    (0..cx.plan.resources.len()).filter_map(|id| deposed(cx, id))
}

fn deposed(cx: &Context<'_>, id: ResourceId) -> Option<Hazard> {
    let key = cx.resource(id).deposed.as_ref().filter(|_| cx.resource(id).is_destroyed())?;
    let address = cx.address(id);
    let why = "an earlier apply created its successor, then stopped before deleting it".to_owned();
    let held = cx.entries_of(id, |facts| &facts.in_use).find_map(|entry| {
        let blockers =
            cx.blockers(id, entry).into_iter().filter(|(grip, _)| *grip > Grip::Unordered);
        let related: Vec<_> = blockers.map(|(_, holder)| holder.id).collect();
        let is_held = !related.is_empty() || cx.log.confirms(id, Op::Delete, entry);
        Some((related, cx.hazard(id, Op::Delete, entry).filter(|_| is_held)?))
    });
    let Some((related, hazard)) = held else {
        return Some(Hazard {
            message: format!("an old object of {address} (deposed {key}) is deleted"),
            why,
            op: Some(Op::Delete),
            remedy: Some(Remedy::words(
                "nothing, unless something outside this state still uses the old object",
            )),
            ..Hazard::new(id, Severity::Note)
        });
    };
    let names = Some(cx.addresses(&related))
        .filter(|names| !names.is_empty())
        .unwrap_or("something".into());
    Some(Hazard {
        message: format!(
            "an old object of {address} (deposed {key}) is deleted while {names} still {} it",
            verb("use", related.len().max(1))
        ),
        why,
        remedy: Some(Remedy::Release(Release::PointAtCurrent {
            holders: related.clone(),
            deposed: id,
        })),
        related,
        ..hazard.failing().explaining_if(true)
    })
}
