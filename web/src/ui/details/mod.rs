//! The right pane: all that is known about the selection.

mod diff;
mod finding;
mod link;
mod resource;
mod step;

use planlens_core::report::Location;
use yew::prelude::*;

use super::context::Context;
use super::widgets::paged;
use super::{icon, rows};
use crate::model::fold::Unit;
use crate::model::index::ResourceId;
use crate::model::selection::Target;
use crate::model::state::Action;
use crate::model::words;

/// How many rows a list of links starts with.
const FIRST_LINKS: usize = 6;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub context: Context,
}

#[component]
pub fn Details(Props { context }: &Props) -> Html {
    let body = match &context.focus.target {
        None => html! { <p class="muted">{ "There is nothing to look into." }</p> },
        Some(Target::Finding(position)) => finding::page(context, *position),
        Some(Target::Resource(id)) => resource::page(context, *id),
        Some(Target::Step(position)) => step::page(context, *position),
        Some(Target::Group(unit)) => group(context, unit),
        Some(Target::Link(link)) => link::page(context, *link),
        Some(
            target @ (Target::Origin(_) | Target::Output(_) | Target::Drift(_) | Target::Alike(_)),
        ) => resources(context, "Resources", target.resources(&context.index)),
    };
    // A new key for each selection resets the scroll position and what was unfolded.
    let key = format!("{} {:?}", context.index.plan().source, context.state.bookmark.selection);
    html! {
        <section class="details" aria-label="Details" tabindex="-1">
            <div class="scroller" {key} tabindex="0">{ body }</div>
        </section>
    }
}

fn part(title: &str, body: Html) -> Html {
    html! { <div class="part"><h3>{ title }</h3>{ body }</div> }
}

/// A titled list, or nothing if it is empty.
fn list<T: 'static>(
    context: &Context,
    title: &str,
    items: Vec<T>,
    row: fn(&Context, &T) -> Html,
) -> Html {
    if items.is_empty() {
        return Html::default();
    }
    let context = context.clone();
    part(title, paged(items, FIRST_LINKS, move |item| row(&context, item)))
}

fn resources(context: &Context, title: &str, ids: Vec<ResourceId>) -> Html {
    list(context, title, ids, |context, &id| rows::resource(context, id, ""))
}

fn location(location: Option<&Location>) -> Html {
    html! { if let Some(Location { file, line }) = location { <p class="location">{ format!("{file}:{line}") }</p> } }
}

fn group(context: &Context, unit: &Unit) -> Html {
    let size = words::count(unit.members.len(), "resource");
    let kind =
        if unit.is_module() { format!("A module with {size}") } else { format!("{size}, stacked") };
    let members = unit.members.iter().map(|&id| &context.index.resources[id]);
    let mut findings: Vec<usize> =
        members.flat_map(|resource| &resource.findings).copied().collect();
    findings.sort_unstable();
    findings.dedup();
    html! {
        <>
            <p class="kicker">{ icon::action(unit.action) }{ kind }</p>
            <h2 class="address">{ rows::wrapping(&unit.address()) }</h2>
            if let Some(fold) = &unit.fold {
                <button class="button" onclick={context.send(Action::Unfold(fold.clone()))}>{ "Unfold" }</button>
            }
            { list(context, "Findings", findings, |context, &n| rows::finding(context, n)) }
            { resources(context, "Resources", unit.members.clone()) }
        </>
    }
}
