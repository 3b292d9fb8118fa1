//! The name stays taken after the delete.

use rustc_hash::FxHashMap;

use super::Rule;
use crate::catalog::Entry;
use crate::catalog::sections::Reserved;
use crate::condition::{Subject, Truth};
use crate::finding::Hazard;
use crate::plan::{Action, Resource, ResourceId, Value};
use crate::query::{Context, Namesakes, keys};
use crate::remedy::{Remedy, Staged};
use crate::terms::{Op, Severity};

pub const RULE: Rule = Rule {
    id: "name-reserved",
    severity: Severity::Error,
    summary: "The name stays taken after the delete.",
    what: "An object is deleted and another is created under its name, but the cloud holds the \
        name back for a time.",
    why: "The delete succeeds and the create fails, which leaves neither object.",
    example: r#"resource "aws_secretsmanager_secret" "api" {
  name = "api-key" # replaced, with a 30-day recovery window
}"#,
    fix: "Give the new object another name, or shorten the hold in an apply of its own first.",
    covers: Some(|facts| !facts.reserved.is_empty()),
    check,
};

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let key_of = |id, values, entry: &Entry<Reserved>| {
        Some((cx.type_of(id), keys::identity(values, &entry.detail.key, &entry.detail.scope)?))
    };
    let created =
        || cx.entries(|facts| &facts.reserved).filter(|(id, _)| cx.resource(*id).is_created());
    let mut claims: FxHashMap<_, Namesakes> = FxHashMap::default();
    for (id, entry) in created() {
        if let Some(key) = key_of(id, &cx.resource(id).after, entry) {
            claims.entry(key).or_default().push(id);
        }
    }
    let deleted = cx.deleted_entries(|facts| &facts.reserved).filter_map(|(id, entry)| {
        let claimants = key_of(id, &cx.resource(id).before, entry).and_then(|key| claims.get(&key));
        let other = claimants.and_then(|all| cx.near(id, all).find(|&other| other != id));
        reserved(cx, id, other.or_else(|| cx.renames().get(&id).map(|rename| rename.to)), entry)
    });
    let logged = created().filter_map(|(id, entry)| refused_in_log(cx, id, entry));
    Hazard::worst_of_each(deleted.chain(logged))
}

/// `other` is another resource that may be created under the name of `id`.
fn reserved(
    cx: &Context<'_>,
    id: ResourceId,
    other: Option<ResourceId>,
    entry: &Entry<Reserved>,
) -> Option<Hazard> {
    let Reserved { key, scope, hold, parent, restores } = &entry.detail;
    let resource = cx.resource(id);
    let is_replaced = resource.action == Action::Replace;
    let keeps_key = if is_replaced { cx.keeps_key(id, key, scope) } else { Truth::False };
    let name_of = |values| keys::identity(values, key, &[]);
    let other =
        other.filter(|&other| name_of(&cx.resource(other).after) == name_of(&resource.before));
    let successor = (keeps_key != Truth::False).then_some(id).or(other);
    // To the condition, `new.` is the object that takes the name, wherever that is.
    let handover = successor
        .map(|new| Resource { before: resource.before.clone(), ..cx.resource(new).clone() });
    let parent = parent.as_ref().and_then(|attribute| cx.target_of(id, attribute));
    let other = parent.map_or(&Value::Hidden, |parent| &cx.resource(parent).before);
    let subject =
        Subject { resource: handover.as_ref().unwrap_or(resource), other, ..cx.subject(id) };
    let (address, name) = (cx.address(id), keys::describe(&resource.before, key));
    let Some(successor) = successor else {
        return (!is_replaced && entry.holds(&subject) == Truth::True).then_some(Hazard {
            message: format!("after {address} is deleted, {name} stays reserved {hold}"),
            why: cx.why(id),
            expect: None,
            remedy: Some(Remedy::words("nothing, unless you mean to use the name again soon")),
            ..cx.hazard_with(id, Op::Delete, entry, &subject)?.at_most(Severity::Note)
        });
    };
    if *restores {
        return None;
    }
    let hazard = Hazard {
        message: format!(
            "{} cannot be created: {name} stays reserved {hold}",
            cx.address(successor)
        ),
        why: format!("{}. Deleting {address} does not free the name", cx.why(id)),
        remedy: Some(remedy(cx, id, entry)),
        follows: Some(id),
        related: vec![id],
        attribute: key.first().cloned(),
        ..cx.hazard_with(successor, Op::Create, entry, &subject)?.failing()
    };
    Some(
        hazard
            .hidden_if_unseen(cx, keeps_key, || format!("whether the new one has the same {name}")),
    )
}

/// The log shows the refusal, though the delete was part of some earlier apply.
fn refused_in_log(cx: &Context<'_>, id: ResourceId, entry: &Entry<Reserved>) -> Option<Hazard> {
    let hazard = cx
        .hazard(id, Op::Create, entry)
        .filter(|hazard| hazard.is_logged() && !cx.is_deleted(id))?;
    let name = keys::describe(&cx.resource(id).after, &entry.detail.key);
    Some(Hazard {
        message: format!("{} cannot be created: its {name} is still reserved", cx.address(id)),
        why: format!(
            "an object of that name was deleted, and the name stays taken {}",
            entry.detail.hold
        ),
        remedy: Some(Remedy::words("restore the old object and import it, or use another name")),
        ..hazard
    })
}

fn remedy(cx: &Context<'_>, id: ResourceId, entry: &Entry<Reserved>) -> Remedy {
    let advice = entry.advice.as_deref().unwrap_or("give the new object another name");
    if cx.log.is_done(id, Op::Delete) {
        return Remedy::words(
            "the old object is deleted already: restore and import it, or use another name",
        );
    }
    if entry.set.is_empty() {
        return Remedy::words(advice);
    }
    Remedy::Staged(Staged::ShortenHold { id, settings: entry.set.clone(), advice: advice.into() })
}
