//! A change to a launch-only block replaces its whole host.

use rustc_hash::FxHashSet;

use super::Rule;
use crate::catalog::Entry;
use crate::catalog::sections::LaunchOnly;
use crate::finding::Hazard;
use crate::plan::{ResourceId, Value};
use crate::query::Context;
use crate::query::elements::{self, Elements};
use crate::remedy::{Keep, Migration, Remedy};
use crate::terms::{Op, Severity};
use crate::wording::list;

pub const RULE: Rule = Rule {
    id: "inline-block-replace",
    severity: Severity::Warning,
    summary: "A change to a launch-only block replaces its whole host.",
    what: "Adding, changing or dropping an element of a block that is set only at launch forces \
        the replacement of its host.",
    why: "The edit looks small, but it destroys the host and every disk that is deleted with it.",
    example: r#"resource "aws_instance" "app" {
  ebs_block_device {
    device_name = "/dev/sdf"
  }
  ebs_block_device { # added
    device_name = "/dev/sdh"
  }
}"#,
    fix: "Manage the disks as separate volumes and attachments, and import those that exist. The \
        finding gives the blocks with your ids.",
    covers: Some(|facts| !facts.launch_only.is_empty()),
    check,
};

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    cx.deleted_entries(|facts| &facts.launch_only)
        .filter_map(|(id, entry)| replaced(cx, id, entry))
        .collect()
}

fn replaced(cx: &Context<'_>, id: ResourceId, entry: &Entry<LaunchOnly>) -> Option<Hazard> {
    let (resource, block) = (cx.resource(id), &entry.detail.block);
    if !cx.is_forced_by(id, block) {
        return None;
    }
    let key = cx.types.of(id).element_key(block);
    let elements = Elements::of(resource, block, key);
    let edits = edits(cx, id, &elements, entry);
    // A block that merely reads back otherwise is not edited.
    if edits.is_empty() {
        return None;
    }
    let (address, forcing) = (cx.address(id), cx.forcing_attributes(id));
    let remedy = if entry.detail.ebs_disks {
        Remedy::MigrateDisks(Migration::of_all(id, block))
    } else {
        Remedy::Keep(Keep::Value { id, attribute: block.clone() })
            .unless_advised(entry.advice.as_ref())
    };
    let hazard = Hazard {
        message: format!("a change to {block} replaces the whole of {address}"),
        why: format!("{}, and {block} can be set only at launch", list(edits)),
        expect: entry.effect.clone(),
        remedy: Some(remedy),
        attribute: Some(block.clone()),
        ..cx.hazard(id, Op::Delete, entry)?.explaining_if(true)
    };
    // With a second cause, it would be replaced all the same.
    Some(hazard.at_most(if forcing.len() > 1 { Severity::Note } else { Severity::Warning }))
}

fn edits(
    cx: &Context<'_>,
    id: ResourceId,
    elements: &Elements<'_>,
    entry: &Entry<LaunchOnly>,
) -> Vec<String> {
    let (resource, block) = (cx.resource(id), &entry.detail.block);
    let key = cx.types.of(id).element_key(block);
    let label = |element: &Value| elements::label(element, key);
    let saved = resource
        .drifted_from
        .as_ref()
        .map(|saved| FxHashSet::from_iter(elements::shown(saved, block).into_iter().map(label)));
    let is_foreign = |name: &String| saved.as_ref().is_some_and(|saved| !saved.contains(name));
    let added = elements.added.iter().map(|element| format!("{} is added", label(element)));
    let removed = elements.removed.iter().map(|element| match label(element) {
        name if is_foreign(&name) => format!("{name} was attached outside Terraform"),
        name => format!("{name} is not in the configuration"),
    });
    let changed = elements.kept.iter().filter_map(|(old, new)| {
        let fields = elements::edited_fields(old, new);
        Some(list(fields))
            .filter(|fields| !fields.is_empty())
            .map(|fields| format!("{} gets another {fields}", label(new)))
    });
    added.chain(removed).chain(changed).collect()
}
