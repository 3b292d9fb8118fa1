//! Choosing a plan to compare with, and the strip that says how the two differ.

use planlens_core::Report;
use planlens_core::compare::{Depth, Outcome, Status};
use planlens_core::report::Look;
use yew::prelude::*;

use super::context::{Context, Store};
use super::icon::Icon;
use super::intake::{Pick, picker};
use super::widgets::{flag, icon_button, menu};
use crate::model::state::{Action, Bookmark, LAST_OPENED};
use crate::{AppProps, Open};

/// A menu of the other plans, or else a way to open one.
pub fn chooser(props: &AppProps, state: &Store, report: &Report, shown: usize) -> Html {
    let (plan, dispatcher) = (report.plans[shown].source.clone(), state.dispatcher());
    let compare = Callback::from(move |against| {
        dispatcher.dispatch(Action::Compare { plan: plan.clone(), against });
    });
    if report.plans.len() == 1 {
        let on_pick = props.on_open.reform(move |files| {
            compare.emit(Some(LAST_OPENED.into()));
            Open::More(files)
        });
        let label = html! { <>{ Icon::Swap }<span class="optional-label">{ "Compare" }</span></> };
        return html! {
            <span title="Open an earlier plan or report, to see how this one differs">
                { picker(label, "quiet", Pick::Files, &on_pick) }
            </span>
        };
    }
    let mut options = vec![("Compare…".to_owned(), None)];
    let others = report.plans.iter().enumerate().filter(|&(at, _)| at != shown);
    options.extend(others.map(|(_, plan)| (plan.source.clone(), Some(plan.source.clone()))));
    menu("Compare with", options, 0, compare)
}

pub fn strip(context: &Context) -> Html {
    let Some(comparison) = &context.index.comparison else { return Html::default() };
    let (bookmark, plan) = (&context.state.bookmark, context.index.plan().source.clone());
    let look = look(comparison.result.outcome);
    let switch = |label: &'static str, title: &'static str, is_on: bool, action: Action| {
        html! {
            <button class="button quiet switch" role="switch" aria-checked={flag(is_on)} {title} onclick={context.send(action)}>{ label }</button>
        }
    };
    let is_shape = bookmark.depth == Depth::Shape;
    let depth = if is_shape { Depth::Values } else { Depth::Shape };
    let other_depth = Action::Return(Bookmark { depth, ..bookmark.clone() });
    let swap = Action::Compare { plan: comparison.reviewed.clone(), against: Some(plan.clone()) };
    html! {
        <div class={classes!("comparing", look.as_str())}>
            { Icon::of(look) }
            <p role="status"><span class="muted">{ format!("Against {}: ", comparison.reviewed) }</span>{ &comparison.headline }</p>
            <div class="terms">
                { switch("Only differences", "Hide what is the same in both plans", context.state.filter.only_differences, Action::ToggleDifferences) }
                { switch("Shape", "Compare only addresses and actions, as for one environment against another", is_shape, other_depth) }
                { icon_button(Icon::Swap, "Swap the two plans", context.send(swap)) }
                { icon_button(Icon::Close, "Stop comparing", context.send(Action::Compare { plan, against: None })) }
            </div>
        </div>
    }
}

pub fn look(outcome: Outcome) -> Look {
    match outcome {
        Outcome::Same | Outcome::Less => Look::Clean,
        Outcome::Unsure => Look::Warnings,
        Outcome::Different => Look::Blocked,
    }
}

pub fn mark(status: Option<Status>) -> Html {
    html! { if let Some(status) = status { <span class={classes!("chip", "compared", status.as_str())}>{ status.as_str() }</span> } }
}
