//! The cloud rejects an in-place update.

use super::Rule;
use crate::catalog::Entry;
use crate::catalog::sections::Update;
use crate::condition::{Truth, changes};
use crate::finding::Hazard;
use crate::plan::{Action, ResourceId};
use crate::query::Context;
use crate::remedy::{Keep, Remedy, Settle};
use crate::terms::{Op, Severity};
use crate::wording::and_then;

pub const RULE: Rule = Rule {
    id: "update-refused",
    severity: Severity::Error,
    summary: "The cloud rejects an in-place update.",
    what: "An attribute changes in place in a way that the provider plans but the cloud refuses. \
        An update that goes through with downtime is a note.",
    why: "The plan looks harmless, and the apply stops halfway.",
    example: r#"resource "aws_ebs_volume" "data" {
  size = 50 # was 100
}"#,
    fix: "Keep the old value, or set the flag that allows the change. An update reads the new \
        values, so one apply is enough.",
    covers: Some(|facts| !facts.update.is_empty()),
    check,
};

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let updated = cx
        .entries(|facts| &facts.update)
        .filter(|(id, _)| cx.resource(*id).action == Action::Update);
    Hazard::worst_of_each(updated.filter_map(|(id, entry)| refused(cx, id, entry)))
}

fn refused(cx: &Context<'_>, id: ResourceId, entry: &Entry<Update>) -> Option<Hazard> {
    let (resource, Update { attributes, interrupts }) = (cx.resource(id), &entry.detail);
    let changed = attributes.iter().find(|path| changes(resource, path) == Truth::True);
    let attribute = changed
        .or_else(|| attributes.first().filter(|_| cx.log.confirms(id, Op::Update, entry)))?;
    let [old, new] = [&resource.before, &resource.after].map(|values| values.select(attribute));
    let values = match (old.as_slice(), new.as_slice()) {
        ([old], [new])
            if [old, new]
                .iter()
                .all(|value| value.shown_text().is_some_and(|text| text.len() < 40)) =>
        {
            format!(" ({} → {})", old.redacted(), new.redacted())
        }
        _ => String::new(),
    };
    let address = cx.address(id);
    let remedy = if entry.set.is_empty() {
        let undo = Remedy::Keep(Keep::Value { id, attribute: attribute.clone() });
        undo.unless_advised(entry.advice.as_ref())
    } else {
        let (settings, advice) = (entry.set.clone(), entry.advice.clone());
        Remedy::Settle(Settle::AllowUpdate { id, settings, advice })
    };
    let hazard = Hazard {
        message: if *interrupts {
            format!("changing {attribute} interrupts {address}")
        } else {
            format!("{address} cannot take this change to {attribute}")
        },
        why: format!("{attribute} changes{values}{}", and_then("; ", entry.effect.as_deref())),
        remedy: Some(remedy),
        attribute: Some(attribute.clone()),
        ..cx.hazard(id, Op::Update, entry)?
    };
    Some(if *interrupts { hazard.at_most(Severity::Note) } else { hazard.failing() })
}
