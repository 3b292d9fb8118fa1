//! An origin: what was edited, what that leads to, and by which way.

use planlens_core::report::{Hop, OriginCertainty, OriginKind};
use rustc_hash::FxHashSet;
use yew::prelude::*;

use super::{FIRST_LINKS, group, list, part};
use crate::model::selection::Target;
use crate::model::words;
use crate::ui::context::Context;
use crate::ui::icon::Icon;
use crate::ui::rows;
use crate::ui::widgets::paged;

pub fn page(context: &Context, position: usize) -> Html {
    let (index, plan) = (&context.index, context.index.plan());
    let origin = &plan.origins[position];
    let changes = Target::Origin(position).resources(index);
    let reached: FxHashSet<&str> = origin.outputs.iter().map(String::as_str).collect();
    let outputs = (0..plan.changed_outputs.len())
        .filter(|&n| reached.contains(plan.changed_outputs[n].as_str()));
    let is_drift = origin.kind == OriginKind::Drift;
    let drift = (0..plan.drift.len()).filter(|&n| is_drift && plan.drift[n].undone);
    let is_inferred = origin.certainty == OriginCertainty::Inferred;
    // The chain ends in the changes, which are listed anyway.
    let mut leads_on = vec![false; origin.chain.len()];
    for from in origin.chain.iter().filter_map(|hop| hop.from) {
        leads_on.get_mut(from).into_iter().for_each(|it| *it = true);
    }
    let passed =
        origin.chain.iter().zip(leads_on).filter(|(hop, leads_on)| *leads_on && hop.from.is_some());
    let passed: Vec<&Hop> = passed.map(|(hop, _)| hop).collect();
    html! {
        <>
            <p class="kicker">
                { if is_drift { Icon::Undo } else { Icon::Edit } }
                <strong>{ words::origin_kind(origin.kind) }</strong>
                <span class="chip" title="How sure planlens is">{ if is_inferred { "inferred" } else { "certain" } }</span>
            </p>
            <h2>{ rows::with_commands(&origin.message) }</h2>
            if let Some(location) = &origin.location {
                <p class="location">{ words::place(location) }if origin.in_base { { ", before it was removed" } }</p>
            }
            if is_inferred {
                <p class="muted">{ "This would explain the changes. With the base configuration, planlens can be certain." }</p>
            }
            { group::findings_of(context, &changes) }
            { list(context, "Undone", drift.collect(), |context, &n| rows::drift(context, n)) }
            { group::changes(context, &format!("Leads to {}", words::count(changes.len(), "change")), changes) }
            if origin.more_changes { <p class="muted">{ "It leads to more changes than the report lists." }</p> }
            { list(context, "Outputs", outputs.collect(), |context, &n| rows::output(context, n)) }
            if !passed.is_empty() { { part("Passes through", hops(passed, "passed")) } }
        </>
    }
}

/// Each origin of the change at this address, with the way from it.
pub fn ways_to(context: &Context, address: &str) -> Html {
    let plan = context.index.plan();
    let leads_there = |changes: &[String]| changes.iter().any(|it| it == address);
    let origins = plan.origins.iter().enumerate();
    let origins = origins.filter(|(_, it)| leads_there(&it.changes) && !it.only_restates());
    let way = |(position, _): (usize, _)| {
        let way = plan.origins[position].way_to(address).unwrap_or_default();
        html! { <>{ rows::origin(context, position) }{ hops(way.into_iter().skip(1).collect(), "way") }</> }
    };
    let unexplained = plan.unexplained.iter().filter(|it| leads_there(&it.changes));
    let remarks =
        unexplained.map(|it| html! { <p class="cause">{ rows::with_commands(&it.message) }</p> });
    let all: Vec<Html> = origins.map(way).chain(remarks).collect();
    html! { if !all.is_empty() { { part("Origin", all.into_iter().collect()) } } }
}

fn hops(hops: Vec<&Hop>, class: &'static str) -> Html {
    let hop = |hop: &Hop| {
        let name = hop.attribute.iter().fold(hop.name.clone(), |name, it| format!("{name}.{it}"));
        html! {
            <p class="hop">
                <span>{ rows::wrapping(&name) }</span>
                if let Some(location) = &hop.location { <span class="muted">{ words::place(location) }</span> }
            </p>
        }
    };
    html! { <div {class}>{ paged(hops.into_iter().cloned().collect(), FIRST_LINKS, hop) }</div> }
}
