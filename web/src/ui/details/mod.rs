//! The right pane: all that is known about the selection.

mod comparison;
mod diff;
mod finding;
mod group;
mod link;
mod origin;
mod recovery;
mod resource;
mod step;
mod surroundings;
mod values;

use planlens_core::report::Location;
use web_sys::Element;
use yew::prelude::*;

use super::context::Context;
use super::icon::Icon;
use super::widgets::{flag, paged};
use super::{browser, keys, rows};
use crate::model::index::ResourceId;
use crate::model::selection::Target;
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
        Some(Target::Group(unit)) => group::stack(context, unit),
        Some(Target::Link(link)) => link::page(context, *link),
        Some(Target::Recovery) => {
            context.index.plan().recovery.iter().map(|it| recovery::page(context, it)).collect()
        }
        Some(Target::Comparison) => {
            context.index.comparison.iter().map(|it| comparison::page(context, it)).collect()
        }
        Some(Target::Alike(position)) => group::alike(context, *position),
        Some(Target::Origin(position)) => origin::page(context, *position),
        Some(Target::Output(position)) => surroundings::output(context, *position),
        Some(Target::Drift(position)) => surroundings::drift(context, *position),
    };
    // A new key for each selection resets the scroll position and what was unfolded.
    let key = format!("{} {:?}", context.index.plan().source, context.state.bookmark.selection);
    let pane = use_node_ref();
    use_lasting_focus(&pane, key.clone());
    let wide = use_state(|| false);
    let is_wide = *wide;
    html! {
        <section class={classes!("details", is_wide.then_some("wide"))} ref={pane} aria-label="Details" tabindex="-1" onkeydown={keys::leave_details}>
            <div class="walker">
                { walk(context, false, Icon::Up, "Previous", "k") }
                { walk(context, true, Icon::Down, "Next", "j") }
                <span class="progress-count" role="status">{ progress(context) }</span>
                <button class="button quiet square widen" title="Widen the details" aria-label="Widen the details"
                    aria-pressed={flag(is_wide)} onclick={move |_| wide.set(!is_wide)}>{ Icon::Widen }</button>
            </div>
            <><div class="scroller" {key} tabindex="0">{ body }</div></>
        </section>
    }
}

/// A slow render can replace a page that has just been given the focus. The new page then takes it.
#[hook]
fn use_lasting_focus(pane: &NodeRef, key: String) {
    let pane = pane.clone();
    let find = move |selector| pane.cast::<Element>()?.query_selector(selector).ok()?;
    let had_focus = find(".scroller:focus").is_some();
    use_effect_with(key, move |_| {
        find(".scroller").filter(|_| had_focus).iter().for_each(browser::focus);
    });
}

/// At an end it is not `disabled`, which would take the focus away from it.
fn walk(
    context: &Context,
    forwards: bool,
    icon: Icon,
    label: &'static str,
    key: &'static str,
) -> Html {
    let action = context.review_action(forwards);
    let is_at_end = flag(action.is_none());
    let onclick: Callback<MouseEvent> = action.map(|it| context.send(it)).unwrap_or_default();
    html! {
        <button class="button" title={format!("{label} in the list ({key})")} aria-keyshortcuts={key} aria-disabled={is_at_end} {onclick}>
            { icon }{ label }
        </button>
    }
}

fn progress(context: &Context) -> String {
    let length = words::number(context.review.length());
    match context.review.position(&context.focus) {
        Some(position) => format!("{} of {length}", words::number(position + 1)),
        None => format!("{length} to review"),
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

fn findings(context: &Context, positions: Vec<usize>) -> Html {
    list(context, "Findings", positions, |context, &n| rows::finding(context, n))
}

fn location(location: Option<&Location>) -> Html {
    html! { if let Some(location) = location { <p class="location">{ words::place(location) }</p> } }
}
