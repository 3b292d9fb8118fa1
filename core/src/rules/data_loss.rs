//! Stored data is destroyed.

use super::Rule;
use crate::catalog::Entry;
use crate::catalog::sections::{Data, GuardKind};
use crate::condition::{Condition, Truth};
use crate::finding::{Group, Hazard};
use crate::plan::{Action, Reason, ResourceId};
use crate::query::Context;
use crate::query::stores::Store;
use crate::remedy::{Keep, Precaution, Remedy, WayOut};
use crate::sorting::Sorting;
use crate::terms::{Certainty, Op, Severity};
use crate::wording::{and_then, list};

pub const RULE: Rule = Rule {
    id: "data-loss",
    severity: Severity::Error,
    summary: "Stored data is destroyed.",
    what: "The apply destroys an object that holds data, or an update drops or expires some of \
        it. The finding says what, how much, and whether a copy remains. With a copy it is a \
        warning, as it is for an expiry rule that is new. An instance's root disk is a note.",
    why: "The replacement starts empty, whichever is created first. Whether a copy is kept \
        depends on the old state, not on this plan's values.",
    example: r#"resource "aws_db_instance" "main" {
  storage_encrypted   = true # changed
  skip_final_snapshot = true
}"#,
    fix: "Undo the edit that forces the replacement, or copy the data first. To stop managing an \
        object without destroying it, use a `removed` block.",
    covers: Some(|facts| !facts.data.is_empty()),
    check,
};

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let losses = cx.entries(|facts| &facts.data).filter_map(|(id, entry)| {
        let store = match entry.detail.on_update {
            true => cx.lost_in_update(id, entry),
            false => cx.is_deleted(id).then(|| cx.store(id, entry))?,
        };
        store.map_or_else(|| once_emptied(cx, id, entry), |store| loss(cx, id, &store))
    });
    let hazards = Hazard::worst_of_each(losses);
    if !cx.is_teardown() {
        return hazards;
    }
    let (gone, due) = hazards.into_iter().partition(|hazard| hazard.has_happened(cx));
    [gone, summarised(cx, due)].concat()
}

fn loss(cx: &Context<'_>, id: ResourceId, store: &Store<'_>) -> Option<Hazard> {
    let (entry, address) = (store.entry, cx.address(id));
    let Data { copy_when, copy, on_update, .. } = &entry.detail;
    let subject = *store.items.iter().max_by_key(|subject| entry.holds(subject))?;
    let has_copy = copy_when.as_ref().map_or(Truth::False, |when| when.evaluate(&subject));
    let copy = copy.as_deref().unwrap_or("a copy");
    let remains = match has_copy {
        Truth::True => format!("what remains: {copy}"),
        Truth::Unseen => format!("what may remain: {copy}"),
        Truth::False => "the delete keeps no copy".into(),
    };
    let (op, cause) = match cx.resource(id).action {
        Action::Update => (Op::Update, "updating"),
        Action::Create => (Op::Create, "creating"),
        Action::Replace => (if *on_update { Op::Create } else { Op::Delete }, "replacing"),
        _ => (Op::Delete, "deleting"),
    };
    let is_gone = op == Op::Delete && cx.log.is_done(id, op);
    let is_blocked = !on_update && !is_gone && is_blocked(cx, id);

    let hazard = Hazard {
        message: format!(
            "{cause} {address} {} {store}{}",
            if is_gone { "destroyed" } else { "destroys" },
            if is_blocked { ", once its guard is lifted" } else { "" }
        ),
        why: if op == Op::Create {
            "it applies to what is stored already".into()
        } else {
            cx.why(id)
        } + &and_then(", and ", entry.effect.as_deref()),
        expect: Some(remains).filter(|_| !on_update),
        remedy: Some(match is_gone {
            true => restore(entry, has_copy, copy),
            false => Remedy::Keep(keep(cx, id, entry, has_copy)),
        }),
        ..cx.hazard_with(id, op, entry, &subject)?
    };
    let hidden = |when: &Condition| {
        list(when.paths_that_are(Truth::Unseen, &subject).iter().map(|(_, path)| path))
    };
    let mut kept_when =
        cx.facts(id).iter().filter(|_| !on_update).filter_map(|facts| facts.kept_when.as_ref());
    // Once it is gone, a copy that may have been kept makes the loss no less certain.
    let copy_when = copy_when.iter().filter(|_| !is_gone);
    let deciding: Vec<_> =
        copy_when.chain(kept_when.clone()).map(hidden).filter(|paths| !paths.is_empty()).collect();
    let is_milder = is_blocked || has_copy == Truth::True || store.is_meant;
    let hazard = if is_milder { hazard.at_most(Severity::Warning) } else { hazard };
    let hazard = match deciding.as_slice() {
        [] => hazard,
        _ => hazard.hidden(cx, format!("{} in the state, which can keep the data", list(deciding))),
    };
    // A delete that is done took the data, unless a setting that is not shown made an exception.
    let is_lost_by_default = is_gone
        && entry.when.as_ref().is_none_or(|when| !when.needs_unseen_value(&subject))
        && kept_when
            .all(|it| it.evaluate(&subject) == Truth::False || it.needs_unseen_value(&subject));
    Some(match is_lost_by_default {
        true => Hazard {
            severity: hazard.at_worst(),
            if_shown: None,
            certainty: hazard.certainty.max(Certainty::Likely),
            ..hazard
        },
        false => hazard,
    })
}

fn restore(entry: &Entry<Data>, has_copy: Truth, copy: &str) -> Remedy {
    Remedy::words(match has_copy {
        _ if entry.ceiling() == Severity::Note => "restore what you need from a backup".into(),
        Truth::True => format!("it is gone, so restore what it held from {copy}"),
        Truth::Unseen => format!("it is gone, so look for {copy} or an earlier backup to restore"),
        Truth::False => "it is gone, so restore what it held from an earlier backup".into(),
    })
}

/// The delete is refused while the object holds anything. The plan can then go through only at the
/// price of what it holds.
fn once_emptied(cx: &Context<'_>, id: ResourceId, entry: &Entry<Data>) -> Option<Hazard> {
    let when = entry.when.as_ref().filter(|_| !entry.detail.on_update && cx.is_deleted(id))?;
    cx.entries_of(id, |facts| &facts.guard).find(|guard| {
        guard.detail.kind == GuardKind::UnlessEmpty
            && !cx.log.is_done(id, Op::Delete)
            && when.paths().any(|(_, path)| guard.set.contains_key(path))
            && guard.holds(&cx.subject(id)) == Truth::True
    })?;
    let (address, fate) = (cx.address(id), cx.replaced_or_deleted(id));
    let hazard = Hazard {
        message: format!("{address} can be {fate} only by destroying {}", entry.detail.what),
        why: cx.why(id),
        op: Some(Op::Delete),
        remedy: Some(Remedy::Keep(keep(cx, id, entry, Truth::False))),
        ..Hazard::new(id, entry.ceiling())
    };
    Some(hazard.hedged("whether it holds anything"))
}

fn is_blocked(cx: &Context<'_>, id: ResourceId) -> bool {
    cx.entries_of(id, |facts| &facts.guard).any(|guard| {
        guard.detail.kind != GuardKind::UnlessEmpty
            && guard.ceiling() == Severity::Error
            && guard.holds(&cx.subject(id)) == Truth::True
    })
}

fn keep(cx: &Context<'_>, id: ResourceId, entry: &Entry<Data>, has_copy: Truth) -> Keep {
    let precaution = match &entry.advice {
        _ if has_copy == Truth::True => Precaution::CheckCopy,
        Some(advice) => Precaution::Advised(advice.clone()),
        None if !entry.set.is_empty() => Precaution::ApplyFirst(entry.set.clone()),
        None => Precaution::BackUp,
    };
    if entry.ceiling() == Severity::Note {
        return Keep::Copy(precaution);
    }
    let way_out = match (cx.resource(id).action, cx.resource(id).reason) {
        _ if cx.resource(id).deposed.is_some() => WayOut::Deposed,
        _ if entry.detail.on_update => WayOut::UndoUpdate,
        (_, Some(Reason::Tainted)) => WayOut::Untaint,
        (_, Some(Reason::Requested)) => WayOut::DropRequest,
        (Action::Replace, _) => WayOut::UndoReplacement,
        (_, Some(Reason::NoResourceConfig)) if !cx.is_teardown() => WayOut::ForgetBlock,
        _ => WayOut::ForgetObject,
    };
    Keep::Data { id, way_out, precaution }
}

/// A destroy is meant to delete everything, so its losses of one severity make one finding.
fn summarised(cx: &Context<'_>, mut hazards: Vec<Hazard>) -> Vec<Hazard> {
    let level = Hazard::gravity;
    hazards.order_by_key(level);
    for alike in hazards.chunk_by_mut(|a, b| level(a) == level(b)).filter(|alike| alike.len() > 1) {
        let stores = alike.iter().filter_map(|hazard| cx.stores(hazard.about.resource()?).next());
        let why = format!("this is a destroy plan, and it takes {}", list(stores));
        let message = format!("this destroy deletes the data of {} resources", alike.len());
        let remedy = Some(Remedy::Keep(Keep::FromTeardown));
        let group = Group::Cause(format!("{:?}", level(&alike[0])));
        alike.iter_mut().for_each(|hazard| hazard.group = group.clone());
        alike[0] = Hazard { message, why, expect: None, remedy, ..alike[0].clone() };
    }
    hazards
}
