//! Something that limits the damage of a failure or a mistake is turned off or cut.

mod removed;
mod strength;

use std::cmp::Reverse;

use self::strength::{Fall, amount, fall, in_words, is_unlimited};
use super::Rule;
use crate::catalog::Entry;
use crate::catalog::sections::{Safeguard, SafeguardKind};
use crate::finding::{Group, Hazard};
use crate::plan::{Action, ResourceId, Value};
use crate::query::Context;
use crate::remedy::{Keep, Remedy};
use crate::sorting::Sorting;
use crate::terms::Severity;
use crate::wording::{and_then, list};

pub const RULE: Rule = Rule {
    id: "safeguard-lowered",
    severity: Severity::Warning,
    summary: "Backups, retention or another safeguard is turned off or cut.",
    what: "An update or a replacement lowers backups, retention, versioning, deletion protection, \
        encryption, redundancy or audit logs, or a resource that provides one is deleted while \
        what it guards stays. A new resource that never had them is no finding.",
    why: "Nothing fails, so it shows only on the day that the safeguard is needed. Shorter \
        retention also deletes what is older.",
    example: r#"resource "aws_db_instance" "orders" {
  backup_retention_period = 1 # was 14
}"#,
    fix: "Keep the old value. If the change is meant, copy what you need first, and waive the \
        finding.",
    covers: Some(|facts| !facts.safeguard.is_empty()),
    check,
};

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let is_rewritten = |id| matches!(cx.resource(id).action, Action::Update | Action::Replace);
    let mut found = removed::removed(cx);
    for (id, entry) in cx.entries(|facts| &facts.safeguard).filter(|(id, _)| is_rewritten(*id)) {
        found.extend(lowered(cx, id, &entry.detail, Some(entry)).map(|it| (entry.detail.kind, it)));
    }
    for ids in cx.managed_by_type() {
        let written = || cx.entries_of(ids[0], |facts| &facts.safeguard);
        let mut flags = cx.types.of(ids[0]).protection();
        flags.retain(|flag| written().all(|it| it.detail.attribute.as_deref() != Some(*flag)));
        for guard in flags.into_iter().map(Safeguard::protection) {
            let ids = ids.iter().filter(|&&id| is_rewritten(id));
            found.extend(ids.filter_map(|&id| Some((guard.kind, lowered(cx, id, &guard, None)?))));
        }
    }
    // Turning backups off often takes several attributes.
    found.order_by_key(|(kind, it)| (it.about, *kind, Reverse(it.gravity())));
    found.dedup_by_key(|(kind, it)| (it.about, *kind));
    found.into_iter().map(|(_, hazard)| hazard).collect()
}

fn lowered(
    cx: &Context<'_>,
    id: ResourceId,
    guard: &Safeguard,
    entry: Option<&Entry<Safeguard>>,
) -> Option<Hazard> {
    let (path, op) = (guard.attribute.as_ref()?, cx.write_op(id));
    let change = change(path, &fall(cx.resource(id), path, guard)?, guard);
    let hazard = match entry {
        Some(entry) => cx.hazard(id, op, entry)?.at_most(Severity::Warning),
        None => Hazard { op: Some(op), ..Hazard::new(id, Severity::Warning) },
    };
    let effect = entry.and_then(|entry| entry.effect.as_deref());
    let undo = Remedy::Keep(Keep::Value { id, attribute: path.clone() });
    Some(Hazard {
        message: format!("{} of {} {change}", noun(guard.kind), cx.address(id)),
        why: cx.describe_change(id, path) + &and_then("; ", effect),
        remedy: Some(undo.unless_advised(entry.and_then(|entry| entry.advice.as_ref()))),
        attribute: Some(path.clone()),
        group: Group::Cause(format!("{} {path} {change} {:?}", cx.type_of(id), hazard.gravity())),
        ..hazard
    })
}

/// What becomes of the safeguard, as the rest of a sentence that starts with its noun.
fn change(path: &str, fall: &Fall<'_>, guard: &Safeguard) -> String {
    let is_plural = matches!(guard.kind, SafeguardKind::Backups | SafeguardKind::AuditLogs);
    let (is, drops) = if is_plural { ("are", "drop") } else { ("is", "drops") };
    let is_all_of_it =
        matches!(guard.kind, SafeguardKind::DeletionProtection | SafeguardKind::Versioning);
    let how = match *fall {
        Fall::From(old, new) if is_graded(old, guard) && !guard.inverted => {
            let is_first_number = is_unlimited(old, guard);
            let (old, new) = (in_words(old, guard, true), in_words(new, guard, is_first_number));
            return format!("{drops} from {old} to {new}");
        }
        Fall::From(old, new) if is_graded(old, guard) => {
            format!("goes from {} to {}", in_words(old, guard, true), in_words(new, guard, false))
        }
        Fall::From(..) if is_all_of_it && !guard.inverted => return format!("{is} turned off"),
        Fall::From(_, new) if guard.inverted && new.as_bool().is_some() => "is turned on".into(),
        Fall::From(..) if guard.inverted => "is set".into(),
        Fall::From(old, _) if old.as_bool().is_some() => "is turned off".into(),
        Fall::From(..) => "is removed".into(),
        Fall::Elements(ref elements) => {
            let verb = if guard.inverted { "gains" } else { "loses" };
            match elements.as_slice() {
                [Value::Object(_)] => format!("{verb} a block"),
                [Value::Object(_), ..] => format!("{verb} {} blocks", elements.len()),
                _ => format!("{verb} {}", list(elements.iter().map(|it| it.redacted()))),
            }
        }
    };
    format!("{is} lowered: {path} {how}")
}

/// Whether a setting has more degrees than on and off.
fn is_graded(old: &Value, guard: &Safeguard) -> bool {
    !guard.levels.is_empty() || guard.unlimited.is_some() || amount(old).is_some()
}

fn noun(kind: SafeguardKind) -> &'static str {
    match kind {
        SafeguardKind::Backups => "backups",
        SafeguardKind::Retention => "retention",
        SafeguardKind::Versioning => "versioning",
        SafeguardKind::DeletionProtection => "deletion protection",
        SafeguardKind::Encryption => "encryption",
        SafeguardKind::Redundancy => "redundancy",
        SafeguardKind::AuditLogs => "audit logs",
    }
}
