//! Protection, contents or a missing snapshot name stops a delete.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rule;
use crate::catalog::Entry;
use crate::catalog::sections::{Guard, GuardKind};
use crate::condition::{Root, Subject, Truth};
use crate::finding::{Group, Hazard};
use crate::plan::{Action, Resource, ResourceId};
use crate::query::Context;
use crate::remedy::{Keep, Remedy, Staged};
use crate::sorting::Sorting;
use crate::terms::{InputForm, Op, Severity};
use crate::wording::{and_then, list};

pub const RULE: Rule = Rule {
    id: "delete-blocked",
    severity: Severity::Error,
    summary: "Protection, contents or a missing snapshot name stops a delete.",
    what: "The state of an object being destroyed has a guard that makes the delete fail. Where \
        that depends on its being empty, which a plan does not show, it is a warning. So is a \
        protection flag on a type that has no catalog entry for it.",
    why: "Everything that depends on the object is destroyed first, so the failure leaves it \
        standing but stripped. A guard that is lifted in the same plan still fires, because a \
        delete reads the old state.",
    example: r#"resource "aws_dynamodb_table" "carts" {
  hash_key                    = "user" # changed
  deletion_protection_enabled = false  # was true
}"#,
    fix: "If the delete is meant, lift the guard in an apply of its own, then destroy. `planlens \
        fix` never lifts a guard for you.",
    covers: None,
    check,
};

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let guarded =
        cx.deleted_entries(|facts| &facts.guard).filter_map(|(id, entry)| guarded(cx, id, entry));
    // Each guard that is on has to be lifted, but of those that may be, one mention is enough.
    let (guessed, mut hazards): (Vec<_>, Vec<_>) =
        guarded.partition(|hazard| hazard.check.is_some() && !hazard.is_logged());
    let certain: FxHashSet<_> = hazards.iter().map(|hazard| hazard.about).collect();
    hazards.extend(
        Hazard::worst_of_each(guessed)
            .into_iter()
            .filter(|hazard| !certain.contains(&hazard.about)),
    );
    hazards.extend(locked(cx));
    hazards.extend((0..cx.plan.resources.len()).filter_map(|id| prevented(cx, id)));
    hazards
}

fn guarded(cx: &Context<'_>, id: ResourceId, entry: &Entry<Guard>) -> Option<Hazard> {
    let hazard = cx.hazard(id, Op::Delete, entry)?.failing();
    let (kind, address) = (entry.detail.kind, cx.address(id));
    let is_hidden = entry.holds(&cx.subject(id)) == Truth::Unseen && !hazard.is_logged();
    let is_lifted_late = !is_hidden && is_lifted_in_this_plan(cx, id, entry);
    // Whoever lifts that guard evidently has contents.
    let may_be_empty = kind == GuardKind::UnlessEmpty && !is_lifted_late && !hazard.is_logged();
    // Most objects have no guard, so a hidden one is worth a warning only on a store of data.
    let is_store = || {
        cx.stores(id).any(|store| {
            store.entry.detail.each.is_none() && store.entry.ceiling() > Severity::Note
        })
    };
    let has_no_sign = is_hidden && !is_store();
    // Where nothing at all is shown, the input as a whole cannot tell.
    let is_moot = hazard.if_shown != Some(Severity::Error) || cx.plan.input != InputForm::Text;
    if is_hidden && may_be_empty || has_no_sign && is_moot {
        return None;
    }
    let obstacle = entry.effect.as_deref().unwrap_or(match kind {
        GuardKind::Protection => "deletion protection is on",
        GuardKind::Snapshot => "its final snapshot cannot be taken",
        GuardKind::Contents | GuardKind::UnlessEmpty => "it is not empty",
    });
    let message = if may_be_empty && entry.effect.is_some() {
        format!("{address} may refuse to be deleted: {obstacle}")
    } else if may_be_empty {
        format!("{address} cannot be deleted unless it is empty")
    } else if is_hidden {
        format!("{address} may refuse to be deleted")
    } else {
        format!("{address} cannot be deleted: {obstacle}")
    };
    let too_late = is_lifted_late.then_some("Lifting that in this plan does not help");
    let hazard = Hazard {
        message,
        why: cx.why(id) + &in_state(cx, id, entry) + &and_then(". ", too_late),
        remedy: Some(remedy(id, entry)),
        attribute: entry.set.keys().next().cloned(),
        ..hazard
    };
    Some(match kind {
        _ if may_be_empty => {
            hazard.hedged("whether it holds anything that this plan does not delete")
        }
        _ if has_no_sign => {
            let remedy = Some(Remedy::words("nothing, unless the state has that guard on"));
            Hazard { remedy, expect: None, ..hazard.without_a_sign() }
        }
        GuardKind::UnlessEmpty => hazard.likely(),
        _ => hazard,
    })
}

/// Whether the guard would be off, if only the delete read the planned values.
fn is_lifted_in_this_plan(cx: &Context<'_>, id: ResourceId, entry: &Entry<Guard>) -> bool {
    let resource = cx.resource(id);
    let changes = |name: &String| resource.before.select(name) != resource.after.select(name);
    resource.action == Action::Replace && entry.set.keys().any(changes) && {
        let as_planned = Resource { before: resource.after.clone(), ..resource.clone() };
        entry.holds(&Subject { resource: &as_planned, ..cx.subject(id) }) == Truth::False
    }
}

/// The sentence that quotes the values behind a guard.
fn in_state(cx: &Context<'_>, id: ResourceId, entry: &Entry<Guard>) -> String {
    let subject = cx.subject(id);
    let paths = entry.when.iter().flat_map(|when| when.paths_that_are(Truth::True, &subject));
    let values = paths.filter(|(root, _)| *root == Root::Old).filter_map(|(_, path)| {
        let value =
            cx.resource(id).before.select(path).first().copied().filter(|value| !value.is_blank());
        value.map(|value| format!("{path} = {}", value.redacted()))
    });
    Some(list(values))
        .filter(|values| !values.is_empty())
        .map(|values| format!(". The state has {values}"))
        .unwrap_or_default()
}

fn remedy(id: ResourceId, entry: &Entry<Guard>) -> Remedy {
    if entry.set.is_empty() {
        let advice =
            entry.advice.as_deref().unwrap_or("remove the obstacle outside Terraform, then apply");
        return Remedy::words(format!("if the delete is meant, {advice}"));
    }
    let guards_contents = matches!(entry.detail.kind, GuardKind::Contents | GuardKind::UnlessEmpty);
    Remedy::Staged(Staged::LiftGuard { id, settings: entry.set.clone(), guards_contents })
}

/// Objects under a lock that is still there when they are deleted.
fn locked(cx: &Context<'_>) -> Vec<Hazard> {
    let mut locks = FxHashMap::<_, Vec<_>>::default();
    for (lock, entry) in cx.entries(|facts| &facts.lock) {
        if let Some(scope) = cx.resource(lock).before.get(&entry.detail.scope).content() {
            let key = cx.types.of(lock).provider.id_form().fingerprint(scope);
            locks.entry(key).or_default().push((lock, entry));
        }
    }
    // Of several locks on one scope, one that stays decides.
    locks.values_mut().for_each(|alike| alike.order_by_key(|&(lock, _)| cx.is_deleted(lock)));
    let deleted = (0..cx.plan.resources.len()).filter(|&id| !locks.is_empty() && cx.is_deleted(id));
    let hazards = deleted
        .filter(|&id| cx.facts(id).iter().all(|facts| facts.lock.is_empty()))
        .filter_map(|id| {
            let path = cx.resource(id).before.get("id").content()?;
            let scopes = cx.types.of(id).provider.id_form().enclosing(path);
            let around = scopes.iter().filter_map(|scope| locks.get(scope));
            let is_in_force = |lock| !cx.precedes((lock, Op::Delete), (id, Op::Delete));
            let in_force = around.filter_map(|alike| {
                cx.effort.meter(id, alike.iter()).find(|(lock, _)| is_in_force(*lock))
            });
            let &(lock, entry) = in_force.min_by_key(|(lock, _)| cx.is_deleted(*lock))?;
            let (address, name) = (cx.address(id), cx.address(lock));
            let hazard = Hazard {
                about: id.into(),
                message: format!("{address} cannot be deleted while {name} locks it"),
                why: cx.why(id),
                remedy: Some(Remedy::Staged(Staged::Unlock { lock })),
                related: vec![lock],
                group: Group::Cause(name.clone()),
                evidence: cx.log.evidence(id, Op::Delete, entry),
                ..cx.hazard(lock, Op::Delete, entry)?.failing()
            };
            if !cx.is_deleted(lock) {
                return Some(hazard);
            }
            let why = format!("{}. The lock goes too, but nothing waits for that", hazard.why);
            Some(Hazard { why, ..hazard.at_most(Severity::Warning).likely() })
        });
    hazards.collect()
}

fn prevented(cx: &Context<'_>, id: ResourceId) -> Option<Hazard> {
    let resource = cx.resource(id);
    (resource.is_destroyed()
        && resource.deposed.is_none()
        && (resource.is_protected || cx.block(id)?.lifecycle.prevent_destroy))
        .then(|| Hazard {
            message: format!("{} cannot be deleted: it has prevent_destroy", cx.address(id)),
            why: cx.why(id),
            expect: Some("Instance cannot be destroyed".into()),
            remedy: Some(Remedy::Keep(Keep::Protected { id })),
            ..Hazard::new(id, Severity::Error)
        })
}
