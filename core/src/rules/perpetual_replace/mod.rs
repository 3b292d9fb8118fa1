//! A replacement will come back on the next plan.

mod same_meaning;

use rustc_hash::FxHashSet;

use super::Rule;
use crate::catalog::Entry;
use crate::catalog::sections::{LaunchOnly, Perpetual};
use crate::condition::{Subject, Truth};
use crate::diff::Difference;
use crate::finding::Hazard;
use crate::glob::matches_name;
use crate::plan::{Action, ResourceId, Value};
use crate::query::Context;
use crate::query::elements::{self, Elements};
use crate::remedy::{Ignoring, Remedy, Settle};
use crate::sorting::Sorting;
use crate::terms::{InputForm, Op, Severity};
use crate::wording::{and_then, list};

pub const RULE: Rule = Rule {
    id: "perpetual-replace",
    severity: Severity::Error,
    summary: "A replacement will come back on the next plan.",
    what: "The attribute that forces a replacement is not really changing: the cloud reads it \
        back in another form, or it comes from a lookup that keeps moving. With no catalog entry, \
        two spellings of one value are a warning.",
    why: "Applying does not settle it. The object is destroyed again on every apply.",
    example: r#"resource "aws_instance" "web" {
  security_groups = [aws_security_group.web.id] # takes names, not ids
}"#,
    fix: "Write the value as the cloud reports it, use the argument meant for it, or add it to \
        `ignore_changes`.",
    covers: None,
    check,
};

const RECURS: &str = "the same replacement in the next plan";

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let known =
        cx.entries(|facts| &facts.perpetual).filter_map(|(id, entry)| known_cause(cx, id, entry));
    let unchanged = cx
        .entries(|facts| &facts.launch_only)
        .filter_map(|(id, entry)| same_elements(cx, id, entry));
    let replaced =
        (0..cx.plan.resources.len()).filter(|&id| cx.resource(id).action == Action::Replace);
    // Only what is created, read or updated can pass on an unknown value.
    let mut sources = (0..cx.plan.resources.len()).filter(|&id| cx.order.write_step(id).is_some());
    let first = sources.next().map(|id| cx.index.block_of(id));
    let is_alone = sources.all(|id| Some(cx.index.block_of(id)) == first);
    let impure = replaced.clone().filter_map(|id| impure(cx, id, is_alone));
    let mut hazards: Vec<_> = known.chain(unchanged).chain(impure).collect();
    let explained: FxHashSet<_> = hazards.iter().map(|hazard| hazard.about).collect();
    let unexplained = replaced.filter(|&id| !explained.contains(&id.into()));
    hazards.extend(unexplained.filter_map(|id| same_meaning::check(cx, id)));
    hazards.order_by_key(|hazard| hazard.about);
    hazards.dedup_by(|a, b| (a.about, &a.attribute) == (b.about, &b.attribute));
    hazards
}

/// A forcing attribute has the signature that the catalog describes.
fn known_cause<'a>(
    cx: &Context<'a>,
    id: ResourceId,
    entry: &'a Entry<Perpetual>,
) -> Option<Hazard> {
    let Perpetual { attribute, looked_up, settles, .. } = &entry.detail;
    let is_meant = |part: &&Difference<'_>| {
        let is_named = part.is_at(|dotted| matches_name(attribute, dotted))
            || matches_name(attribute, part.attribute());
        // A signature cannot be read from a value that the plan does not hold.
        is_named
            && *part.after != Value::Unknown
            && (entry.when.is_none() || !part.after.is_unseen())
    };
    let part = cx.causes.of(id).forcing.iter().find(is_meant)?;
    let mut sources = cx
        .links
        .dependencies(id)
        .filter(|link| part.is_at(|dotted| link.feeds(dotted)))
        .map(|link| link.dependency);
    let lookup = sources.find(|&source| {
        !cx.resource(source).is_managed() && looked_up.iter().any(|name| name == cx.type_of(source))
    });
    if lookup.is_none() && !looked_up.is_empty() {
        return None;
    }
    let holders =
        cx.holders(id, &entry.with).into_iter().map(|holder| &cx.resource(holder.id).before);
    let mut others = holders.chain(entry.with.is_empty().then_some(&Value::Hidden));
    let subject = |other| Subject { other, ..cx.subject(id) };
    let other = others.find(|other| entry.holds(&subject(other)) != Truth::False)?;
    let hazard = cx.hazard_with(id, Op::Delete, entry, &subject(other))?.likely();
    let named = if attribute.contains('.') { &part.dotted } else { part.attribute() };
    let address = cx.address(id);
    let hazard = Hazard {
        message: if *settles {
            format!("{address} is replaced only because of {}", part.dotted)
        } else {
            format!("{address} is replaced on every apply because of {}", part.dotted)
        },
        why: cx.why(id) + &and_then("; ", entry.effect.as_deref()),
        expect: (!settles).then(|| RECURS.into()),
        remedy: Some(remedy(id, named.into(), entry)),
        attribute: Some(part.dotted.clone()),
        related: lookup.into_iter().collect(),
        ..hazard.explaining_if(cx.forcing_attributes(id).len() == 1)
    };
    Some(if *settles { hazard.at_most(Severity::Warning) } else { hazard })
}

fn remedy(id: ResourceId, attribute: String, entry: &Entry<Perpetual>) -> Remedy {
    let advice = entry.advice.as_ref();
    match entry.detail.rename_to.clone() {
        Some(to) => Remedy::Settle(Settle::RenameArgument { id, from: attribute, to }),
        None if entry.detail.ignorable => {
            let because = Ignoring::Known(advice.cloned());
            Remedy::Settle(Settle::Ignore { id, attribute, because })
        }
        None => Remedy::Settle(Settle::AsReported { id, attribute }).unless_advised(advice),
    }
}

/// A block forces the replacement, though its elements are the same before and after.
fn same_elements(cx: &Context<'_>, id: ResourceId, entry: &Entry<LaunchOnly>) -> Option<Hazard> {
    let (resource, block) = (cx.resource(id), &entry.detail.block);
    let key = cx.types.of(id).element_key(block);
    let is_own_doing = cx.root_causes(id).all(|root| root == id);
    if !is_own_doing || cx.forcing_attributes(id) != [block] {
        return None;
    }
    let elements = Elements::of(resource, block, key);
    let names = list(elements.kept.iter().map(|(old, _)| elements::label(old, key)));
    let address = cx.address(id);
    let hazard = Hazard {
        message: format!("{address} is replaced on every apply because of {block}"),
        why: format!(
            "the plan removes {names} and adds it again: it reads back \
                 with other settings than it is written with"
        ),
        expect: Some(RECURS.into()),
        remedy: Some(Remedy::Settle(Settle::Ignore {
            id,
            attribute: block.clone(),
            because: Ignoring::ElementsReadBack,
        })),
        attribute: Some(block.clone()),
        ..cx.hazard(id, Op::Delete, entry)
            .filter(|_| elements.look_alike())?
            .likely()
            .explaining_if(true)
    };
    let hides_old = |(old, new): &(&Value, &Value)| {
        new.members().any(|(name, value)| !value.is_unseen() && *old.get(name) == Value::Hidden)
    };
    Some(if elements.kept.iter().any(hides_old) {
        hazard.hidden(cx, format!("whether {block} was edited; this input hides its old settings"))
    } else {
        hazard
    })
}

/// Whether the attribute exists to force replacements.
fn is_trigger(part: &Difference<'_>) -> bool {
    part.is_at(|dotted| dotted.contains("trigger")) || part.attribute() == "keepers"
}

/// A forcing argument refers to nothing, yet is unknown: it calls `timestamp()` or `uuid()`. Text
/// shows no arguments, so there the sign is that its block `is_alone` in changing.
fn impure(cx: &Context<'_>, id: ResourceId, is_alone: bool) -> Option<Hazard> {
    let arguments = cx.block(id).map(|block| &block.arguments);
    let is_suspect = is_alone && arguments.is_none() && cx.plan.input == InputForm::Text;
    let part = cx.causes.of(id).forcing.iter().find(|part| {
        let written = arguments.into_iter().flatten().find(|it| it.path == part.attribute());
        *part.after == Value::Unknown
            && written.map_or(is_suspect, |argument| {
                argument.expression.constant.is_none() && argument.expression.references.is_empty()
            })
    })?;
    // A clock in a trigger means "run every time".
    let is_meant = is_trigger(part);
    let hazard = Hazard {
        message: format!("{} is replaced on every apply because of {}", cx.address(id), part.path),
        why: "it refers to nothing and is still unknown, so it calls \
             a function such as timestamp() or uuid()"
            .into(),
        op: Some(Op::Delete),
        expect: Some(RECURS.into()),
        remedy: Some(Remedy::words(
            "derive the value from what should set off a \
             replacement, such as a hash of the content",
        )),
        attribute: Some(part.dotted.clone()),
        ..Hazard::new(id, if is_meant { Severity::Note } else { Severity::Error })
            .likely()
            .explaining_if(cx.forcing_attributes(id).len() == 1)
    };
    if !is_suspect {
        return Some(hazard);
    }
    let why =
        "it is unknown though nothing else changes, as if it called timestamp() or uuid()".into();
    let check = format!("how {} is written, which this input does not show", part.attribute());
    (!is_meant).then(|| Hazard { why, ..hazard }.hidden(cx, check))
}
