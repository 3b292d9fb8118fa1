//! Two resources manage one thing.

use std::collections::BTreeMap;

use super::Rule;
use super::support::elements;
use super::support::fixes::in_words;
use super::support::wording::verb;
use super::support::{Context, Draft, keys};
use crate::catalog::sections::{Exclusive, Inline};
use crate::catalog::{Entry, Subject, Truth};
use crate::plan::{Action, ResourceId, Value};
use crate::report::{Fix, Op, Severity};

pub const RULE: Rule = Rule {
    id: "dual-ownership",
    severity: Severity::Error,
    summary: "Two resources manage one thing.",
    what: "A resource has an inline block for something that a separate resource manages too, or \
        two resources each take sole charge of one thing. The rule fires on the first apply, \
        before the conflict shows.",
    why: "Each apply undoes what the other owner did, so the plan never settles. If the block \
        cannot change in place, its host is replaced every time.",
    example: r#"resource "aws_instance" "db" {
  ebs_block_device {
    device_name = "/dev/sdf"
  }
}

resource "aws_volume_attachment" "data" {
  device_name = "/dev/sdg"
  instance_id = aws_instance.db.id
}"#,
    fix: "Keep one owner: move the inline elements to separate resources, or add the block to \
        `ignore_changes`.",
    covers: Some(|facts| !facts.inline.is_empty() || !facts.exclusive.is_empty()),
    check,
};

fn check(cx: &Context<'_>) -> Vec<Draft> {
    let inline = cx.entries(|facts| &facts.inline);
    let mut drafts: Vec<_> =
        inline.filter_map(|(id, entry)| inline_conflict(cx, id, entry)).collect();
    for ids in cx.managed_by_type() {
        for entry in
            ids.first().into_iter().flat_map(|&id| cx.entries_of(id, |facts| &facts.exclusive))
        {
            drafts.extend(exclusive_conflicts(cx, ids, entry));
        }
    }
    drafts
}

fn inline_conflict<'a>(
    cx: &Context<'a>,
    id: ResourceId,
    entry: &'a Entry<Inline>,
) -> Option<Draft> {
    let resource = cx.resource(id);
    let attribute = entry.detail.attribute.as_str();
    let ignored = cx
        .block(id)
        .iter()
        .flat_map(|block| &block.lifecycle.ignore_changes)
        .any(|path| path == attribute || path == "all");
    if ignored || resource.planned().is_blank() {
        return None;
    }
    let owners = cx.separate_owners(id, entry);
    let (new, existing): (Vec<_>, Vec<_>) =
        owners.iter().partition(|owner| cx.resource(owner.id).action == Action::Create);
    let undone = cx.undone_owners(id, entry, &existing);
    let is_fresh = resource.is_created() && !cx.is_fixed_at_launch(id, attribute)
        || resource.action == Action::Create;
    let (owners, is_under_way) = match () {
        () if !undone.is_empty() => (undone, true),
        () if is_fresh && claims(cx, id, entry) => (owners, false),
        // Owners that exist and are left alone show that `ignore_changes` is at work.
        () if existing.is_empty() && claims(cx, id, entry) => (new, false),
        () => return None,
    };
    let first = owners.first()?;
    let other = cx.resource(first.id).planned();
    let op = if resource.action == Action::Replace { Op::Delete } else { cx.write_op(id) };
    let draft = cx.draft_with(id, op, entry, &Subject { other, ..cx.subject(id) })?;
    let related: Vec<_> = owners.iter().map(|owner| owner.id).collect();
    let (address, names) = (cx.address(id), cx.addresses(&related));
    let draft = Draft {
        message: format!("{attribute} on {address} conflicts with {names}"),
        why: match is_under_way {
            true => format!(
                "{attribute} is taken as the whole list, so this plan removes what {names} added{}",
                if cx.is_forced_by(id, attribute) { ", which forces a replacement" } else { "" }
            ),
            false => format!(
                "{attribute} is taken as the whole list, so the next plan will remove what {names} {}",
                verb("add", related.len())
            ),
        },
        expect: Some(
            entry.effect.clone().unwrap_or_else(|| "each apply undoes the one before".into()),
        ),
        fix: Some(inline_fix(cx, id, entry, first.id)),
        attribute: Some(attribute.to_owned()),
        op: draft.op.filter(|_| is_under_way),
        related,
        ..draft
    };
    let draft = draft.hedged_if_unseen(first.holds, || {
        format!("whether {} on {} points at it", first.path, cx.address(first.id))
    });
    let sees_lifecycle = cx.plan.config.as_ref().is_some_and(|config| config.from_source);
    let unless =
        format!("it is safe if ignore_changes lists {attribute}, which only the saved plan shows");
    Some(match () {
        () if is_under_way || sees_lifecycle => draft,
        // Such a pair cannot work without `ignore_changes`, so most configurations have it.
        () if entry.detail.even_unset => draft.hedged(unless),
        () => Draft { check: draft.check.clone().or(Some(unless)), ..draft.likely() },
    })
}

/// Whether the configuration lays claim to the attribute. A computed one merely mirrors the others.
fn claims(cx: &Context<'_>, id: ResourceId, entry: &Entry<Inline>) -> bool {
    let (resource, attribute) = (cx.resource(id), entry.detail.attribute.as_str());
    let has_elements =
        elements::shown(resource.planned(), attribute).iter().any(|element| !element.is_blank());
    // What a new object is known to have can only come from its configuration.
    let is_written = resource.is_created() || cx.subject(id).sets(attribute) == Truth::True;
    entry.detail.even_unset || has_elements && is_written
}

fn inline_fix(cx: &Context<'_>, id: ResourceId, entry: &Entry<Inline>, owner: ResourceId) -> Fix {
    let (address, attribute) = (cx.address(id), &entry.detail.attribute);
    let separate = format!(
        "move every {attribute} of {address} to its own {}",
        cx.resource(owner).type_name()
    );
    if entry.detail.ignorable {
        let root = attribute.split('.').next().unwrap_or(attribute);
        return cx.ignore_changes(
            id,
            root,
            format!("add this to {address}, so that it leaves the others alone"),
        );
    }
    in_words(
        entry
            .advice
            .clone()
            .unwrap_or_else(|| format!("keep one owner: {separate}, and import those that exist")),
    )
}

/// What an exclusive resource takes charge of: a known value, or a resource that is not made yet.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Charge {
    Value(u64),
    Resource(ResourceId),
}

fn exclusive_conflicts<'a>(
    cx: &Context<'a>,
    ids: &[ResourceId],
    entry: &'a Entry<Exclusive>,
) -> Vec<Draft> {
    let rivals = entry.detail.rivals.iter().flat_map(|rival| cx.managed_of(rival));
    let own_type = ids.first().map(|&id| cx.type_of(id));
    let rivals = rivals.filter(|&id| Some(cx.type_of(id)) != own_type);
    let mut claimants: BTreeMap<Vec<Charge>, Vec<ResourceId>> = BTreeMap::new();
    for id in ids.iter().copied().chain(rivals) {
        if let Some(charge) = charge_of(cx, id, &entry.detail) {
            claimants.entry(charge).or_default().push(id);
        }
    }
    let conflicts = claimants.into_values().filter_map(|ids| {
        let (&id, others) =
            ids.split_first().filter(|(id, _)| Some(cx.type_of(**id)) == own_type)?;
        let related: Vec<_> =
            others.iter().copied().filter(|&other| cx.may_share_place(id, other)).collect();
        let is_written = |id: &ResourceId| cx.resource(*id).action != Action::NoOp;
        if related.is_empty() || !related.iter().chain([&id]).any(is_written) {
            return None;
        }
        let (address, key) =
            (cx.address(id), keys::describe(cx.resource(id).planned(), &entry.detail.key));
        Some(Draft {
            message: format!("{address} conflicts with {}", cx.addresses(&related)),
            why: format!("it takes sole charge of {key}, which they have in common"),
            expect: Some(
                entry.effect.clone().unwrap_or_else(|| "no error; the last write wins".into()),
            ),
            fix: Some(in_words(
                entry.advice.clone().unwrap_or_else(|| format!("merge them into {address}")),
            )),
            related,
            ..cx.draft(id, cx.write_op(id), entry)?.likely()
        })
    });
    conflicts.collect()
}

fn charge_of(cx: &Context<'_>, id: ResourceId, exclusive: &Exclusive) -> Option<Vec<Charge>> {
    let values = cx.resource(id).planned();
    let part = |path: &String| {
        if *values.get(path) != Value::Unknown {
            return keys::digest(values, [path.as_str()]).map(Charge::Value);
        }
        let mut sources =
            cx.links.dependencies(id).filter(|link| link.feeds(path)).map(|link| link.dependency);
        let only = sources.next().filter(|&only| sources.all(|other| other == only))?;
        // One resource can stand behind many values, as a module's map of names does.
        cx.resource(only).is_created().then_some(Charge::Resource(only))
    };
    let is_named =
        |path: &String| keys::is_shown(values, path) || *values.get(path) == Value::Unknown;
    let parts = exclusive.key.iter().chain(&exclusive.scope).map(part);
    exclusive.key.iter().all(is_named).then(|| parts.collect())?
}
