//! A value that is merely unknown forces a replacement.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rule;
use crate::causes::Cause;
use crate::diff::Difference;
use crate::finding::Hazard;
use crate::plan::{Action, Reason, ResourceId, Value};
use crate::query::Context;
use crate::remedy::{Remedy, Settle};
use crate::terms::{CauseKind, Op, Severity};

pub const RULE: Rule = Rule {
    id: "unknown-replace",
    severity: Severity::Warning,
    summary: "A value that is merely unknown forces a replacement.",
    what: "A data source is read only during the apply and its result feeds an attribute that \
        cannot change in place; or something that holds data is replaced only because such an \
        attribute is not known yet.",
    why: "Terraform must assume that an unknown value differs, and it goes through with the \
        replacement even when the value turns out the same. A tag edit can so destroy a \
        volume.",
    example: r#"module "store" {
  source     = "./store" # reads its zone from a data source
  depends_on = [aws_vpc.main] # has a pending change
}"#,
    fix: "Drop the `depends_on` that defers the read, or take the value from something that is \
        known when planning.",
    covers: None,
    check,
};

/// For each deferred read, the one that holds it up needlessly, if any.
type Waiting = FxHashMap<ResourceId, Option<ResourceId>>;

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let replaced =
        (0..cx.plan.resources.len()).filter(|&id| cx.resource(id).action == Action::Replace);
    let mut known = Waiting::default();
    replaced.filter_map(|id| merely_unknown(cx, id, &mut known)).collect()
}

fn merely_unknown(cx: &Context<'_>, id: ResourceId, known: &mut Waiting) -> Option<Hazard> {
    let why = cx.causes.of(id);
    let part = why.forcing.first()?;
    let is_unknown = |cause: &Cause| matches!(cause.kind, CauseKind::Upstream | CauseKind::Unknown);
    let sources = sources(cx, id);
    let is_needless = why.forcing.iter().all(|part| *part.after == Value::Unknown)
        && why.direct.iter().all(is_unknown)
        && !sources
            .iter()
            .any(|&source| why.forcing.iter().any(|part| really_changes(cx, source, part)));
    if !is_needless {
        return None;
    }
    let read = sources.iter().copied().find(|&source| cx.resource(source).action == Action::Read);
    let waiting = read.and_then(|read| needlessly_deferred(cx, read, known));
    let holds_data = cx.is_deleted(id) && cx.holds_data(id);
    if waiting.is_none() && !holds_data {
        return None;
    }
    let hazard = Hazard {
        message: format!(
            "{} is replaced only because {} is not known yet",
            cx.address(id),
            part.path
        ),
        why: cx.why(id),
        op: Some(Op::Delete),
        expect: Some("no error; it is replaced even if the value turns out the same".into()),
        remedy: Some(Remedy::Settle(
            waiting.map_or_else(|| pin(id, part), |read| Settle::ReadEarlier { read }),
        )),
        attribute: Some(part.dotted.clone()),
        related: sources.clone(),
        ..Hazard::new(id, if holds_data { Severity::Error } else { Severity::Warning })
            .likely()
            .explaining_if(true)
    };
    let is_unexplained =
        sources.is_empty() || waiting.is_some_and(|read| cx.resource(read).reason.is_none());
    Some(if is_unexplained {
        hazard.hidden(cx, format!("whether {} will really change", part.path))
    } else {
        hazard
    })
}

/// The changes that feed what forces the replacement. The list of causes may be cut short.
fn sources(cx: &Context<'_>, id: ResourceId) -> Vec<ResourceId> {
    let why = cx.causes.of(id);
    if !why.is_cut {
        return why.direct.iter().filter_map(|cause| cause.from).collect();
    }
    let forcing: FxHashSet<_> = cx.forcing_attributes(id).into_iter().collect();
    let feeding = cx
        .links
        .dependencies(id)
        .filter(|link| link.attribute().is_some_and(|it| forcing.contains(it)));
    feeding
        .map(|link| link.dependency)
        .filter(|&it| cx.resource(it).action != Action::NoOp)
        .collect()
}

/// What holds the id of a replaced object, or a value that is made up anew, has to change.
fn really_changes(cx: &Context<'_>, source: ResourceId, part: &Difference<'_>) -> bool {
    let is_generated = cx.types.of(source).provider.generates;
    match cx.resource(source).action {
        Action::Create => true,
        Action::Replace => is_generated || cx.mentions(part.before, source),
        _ => false,
    }
}

/// The read, this one or one behind it, whose arguments are known and that only waits its turn.
fn needlessly_deferred(
    cx: &Context<'_>,
    read: ResourceId,
    known: &mut Waiting,
) -> Option<ResourceId> {
    let behind = |&id: &ResourceId| {
        let mut sources = cx.causes.of(id).direct.iter().filter_map(|cause| cause.from);
        sources.find(|&source| cx.resource(source).action == Action::Read)
    };
    let mut passed = Vec::new();
    let found = std::iter::successors(Some(read), behind).find_map(|id| {
        if matches!(cx.resource(id).reason, None | Some(Reason::DependencyPending)) {
            return Some(Some(id));
        }
        passed.push(id);
        // A read that was passed before ends the search, in a circle too.
        known.insert(id, None)
    });
    known.extend(passed.into_iter().map(|id| (id, found.flatten())));
    found.flatten()
}

fn pin(id: ResourceId, part: &Difference<'_>) -> Settle {
    let is_plain = part.before.content().is_some() && part.path == part.attribute();
    Settle::Pin { id, path: part.path.clone(), present: part.before.literal().filter(|_| is_plain) }
}
