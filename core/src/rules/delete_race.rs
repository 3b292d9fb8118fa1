//! The order is right, but the cloud lets go slowly.

use rustc_hash::FxHashMap;

use super::Rule;
use crate::catalog::Entry;
use crate::catalog::sections::Race;
use crate::finding::Hazard;
use crate::plan::{Action, ResourceId};
use crate::query::{Context, Grip};
use crate::remedy::Remedy;
use crate::terms::{Certainty, Op, Severity};

pub const RULE: Rule = Rule {
    id: "delete-race",
    severity: Severity::Note,
    summary: "The order is right, but the cloud lets go slowly.",
    what: "A step comes straight after the one that frees or provides what it needs, and the \
        cloud takes time to catch up.",
    why: "The step may be slow, or fail once and pass on the next apply.",
    example: r#"resource "aws_lambda_function" "worker" {
  vpc_config {
    security_group_ids = [aws_security_group.worker.id] # both are destroyed
  }
}"#,
    fix: "Allow for the wait, and apply again if the step fails.",
    covers: Some(|facts| !facts.race.is_empty()),
    check,
};

/// For each type or pattern, one of its objects that the plan deletes.
type Deleted<'a> = FxHashMap<&'a str, Option<ResourceId>>;

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let mut deleted = Deleted::default();
    let hazards = cx.entries(|facts| &facts.race).filter_map(|(id, entry)| {
        match entry.detail.needs_new.as_slice() {
            [] => cx.is_deleted(id).then(|| slow_release(cx, id, entry, &mut deleted))?,
            _ => cx.resource(id).is_created().then(|| slow_arrival(cx, id, entry))?,
        }
    });
    Hazard::worst_of_each(hazards)
}

fn slow_release<'a>(
    cx: &Context<'a>,
    id: ResourceId,
    entry: &'a Entry<Race>,
    deleted: &mut Deleted<'a>,
) -> Option<Hazard> {
    let mut in_use = cx.entries_of(id, |facts| &facts.in_use);
    let holders = cx.holders(id, &entry.with);
    let is_only_logged =
        holders.is_empty() && in_use.any(|in_use| cx.log.confirms(id, Op::Delete, in_use));
    let has_unlinked = entry.with.values().any(Vec::is_empty);
    let has_no_signal = holders.is_empty() && !has_unlinked && cx.plan.apply_log.is_none();
    if has_no_signal || is_only_logged {
        return None;
    }
    let released =
        holders.iter().filter(|holder| cx.grip(holder, id) != Grip::Kept).map(|holder| holder.id);
    let unlinked = entry.with.iter().filter(|(_, paths)| paths.is_empty());
    let alongside = unlinked.filter_map(|(types, _)| {
        *deleted.entry(types).or_insert_with(|| cx.managed_of(types).find(|&it| cx.is_deleted(it)))
    });
    let related: Vec<_> = released.chain(alongside).collect();
    let is_paused = cx.links.dependents(id).any(|link| is_pause(cx, link.dependent));
    let message = match related.as_slice() {
        [] => format!("{} is deleted before the cloud has let go of it", cx.address(id)),
        others => format!(
            "the delete of {} may be slow or fail once, after {}",
            cx.address(id),
            cx.addresses(others)
        ),
    };
    hazard(cx, (id, Op::Delete), entry, message, related).filter(|_| !is_paused)
}

fn slow_arrival(cx: &Context<'_>, id: ResourceId, entry: &Entry<Race>) -> Option<Hazard> {
    let links = cx.links.dependencies(id);
    let needed =
        links.clone().filter(|link| entry.detail.needs_new.iter().any(|path| link.feeds(path)));
    let mut related: Vec<_> = needed
        .map(|link| link.dependency)
        .filter(|&other| cx.resource(other).is_created())
        .collect();
    related.dedup();
    let is_paused = links.into_iter().any(|link| is_pause(cx, link.dependency));
    let message = format!(
        "the create of {} may fail once, so soon after {}",
        cx.address(id),
        cx.addresses(&related)
    );
    hazard(cx, (id, Op::Create), entry, message, related).filter(|_| !is_paused)
}

fn is_pause(cx: &Context<'_>, id: ResourceId) -> bool {
    cx.type_of(id) == "time_sleep" && cx.resource(id).action != Action::NoOp
}

fn hazard(
    cx: &Context<'_>,
    (id, op): (ResourceId, Op),
    entry: &Entry<Race>,
    message: String,
    related: Vec<ResourceId>,
) -> Option<Hazard> {
    if related.is_empty() && !cx.log.confirms(id, op, entry) {
        return None;
    }
    Some(Hazard {
        message,
        why: format!(
            "the order is right, but {}",
            entry.effect.as_deref().unwrap_or("the cloud takes time to catch up")
        ),
        remedy: Some(Remedy::words(entry.advice.as_deref().unwrap_or("apply again if it fails"))),
        certainty: Certainty::Possible,
        related,
        ..cx.hazard(id, op, entry)?.at_most(Severity::Note)
    })
}
