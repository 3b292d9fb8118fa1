//! The top bar: the open plans, and what can be done with them.

use planlens_core::Report;
use planlens_core::render;
use planlens_core::report::{PlanReport, Verdict};
use yew::prelude::*;

use super::context::{Store, send};
use super::icon::Icon;
use super::intake::{Pick, picker};
use super::widgets::{flag, forward_some, icon_button, menu};
use super::{browser, comparing, terms};
use crate::model::state::{Action, Bookmark};
use crate::model::words;
use crate::{Adjustment, AppProps, Open, Shared};

/// With more plans than this, the switcher is a menu.
const MAX_PLAN_BUTTONS: usize = 4;

pub fn bar(props: &AppProps, state: &Store, shown: Option<usize>) -> Html {
    let open = props.request.outcome.report().zip(shown);
    let on_pick = props.on_open.reform(Open::Files);
    html! {
        <div class="topbar">
            <span class="brand">{ Icon::Logo }<span>{ "planlens" }</span></span>
            <div class="plans">
                if let Some((report, shown)) = open { { switcher(report, shown, state) } }
            </div>
            { terms::chips(props) }
            <div class="actions">
                if let Some((report, shown)) = open {
                    <span class="optional">{ examples(props) }</span>
                    { picker(html! { <>{ Icon::Open }{ "Open" }</> }, "quiet", Pick::Files, &on_pick) }
                    if props.request.asked.has_plans {
                        <span class="optional" title="Add the configuration, from before or after the change">
                            { picker(html! { <>{ Icon::Plus }{ "Folder" }</> }, "quiet", Pick::Folder, &on_pick) }
                        </span>
                    }
                    { comparing::chooser(props, state, report, shown) }
                    { export(report.clone()) }
                }
                if props.owns_page {
                    { icon_button(Icon::Theme, "Switch theme", props.adjust(Adjustment::SwitchTheme)) }
                }
            </div>
        </div>
    }
}

fn switcher(report: &Report, shown: usize, state: &Store) -> Html {
    let go_to = |plan: &PlanReport| {
        Action::GoTo(Bookmark {
            plan: Some(plan.source.clone()),
            view: state.bookmark.view,
            ..Bookmark::default()
        })
    };
    let labelled = |plan: &PlanReport| {
        format!("{} ({})", plan.source, words::look(plan.look()).to_lowercase())
    };
    let sources: Vec<&str> = report.plans.iter().map(|plan| plan.source.as_str()).collect();
    let names = words::distinct_paths(&sources);
    match report.plans.as_slice() {
        [plan] => html! { <><span class="source">{ &plan.source }</span>{ origin(plan) }</> },
        plans if plans.len() <= MAX_PLAN_BUTTONS => html! {
            for (position, plan) in plans.iter().enumerate() {
                <button
                    class={classes!("button", "quiet", "plan", plan.look().as_str())}
                    aria-pressed={flag(position == shown)}
                    aria-label={labelled(plan)}
                    onclick={send(state, go_to(plan))}
                >
                    { Icon::of(plan.look()) }<span class="source" title={plan.source.clone()}>{ names[position] }</span>
                </button>
            }
        },
        plans => {
            let options = plans.iter().map(|plan| (labelled(plan), go_to(plan))).collect();
            let blocked = plans.iter().filter(|plan| plan.verdict == Verdict::Blocked).count();
            let dispatcher = state.dispatcher();
            html! {
                <>
                    { menu("Plan", options, shown, Callback::from(move |action| dispatcher.dispatch(action))) }
                    <span class="muted">{ format!("{blocked} of {} blocked", plans.len()) }</span>
                </>
            }
        }
    }
}

fn origin(plan: &PlanReport) -> Html {
    let parts: Vec<&str> =
        plan.tool.as_deref().into_iter().chain([words::input_form(plan.input)]).collect();
    html! { <span class="muted optional">{ parts.join(" · ") }</span> }
}

fn examples(props: &AppProps) -> Html {
    if props.examples.is_empty() {
        return Html::default();
    }
    let examples =
        props.examples.iter().map(|example| (example.title.to_string(), Some(example.id.clone())));
    let options = std::iter::once(("Examples".to_owned(), None)).chain(examples).collect();
    menu(
        "Open an example",
        options,
        0,
        forward_some(&props.on_open, |id: Option<AttrValue>| id.map(Open::Example)),
    )
}

fn export(report: Shared<Report>) -> Html {
    let onclick =
        move |_| browser::download("planlens.md", "text/markdown", &render::markdown(&report));
    html! {
        <button class="button quiet" aria-label="Export as Markdown" title="Export as Markdown" {onclick}>
            { Icon::Download }<span class="optional">{ "Markdown" }</span>
        </button>
    }
}
