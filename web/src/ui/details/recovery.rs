//! After an apply: what is broken now, what to do, and what the next plan will show.

use planlens_core::report::{Broken, Certainty, NextChange, NextCommand, Recovery, StepStatus};
use yew::prelude::*;

use super::{FIRST_LINKS, list, part};
use crate::model::words;
use crate::ui::context::Context;
use crate::ui::icon::{self, Icon};
use crate::ui::{rows, widgets};

pub fn page(context: &Context, recovery: &Recovery) -> Html {
    let steps = &context.index.plan().steps;
    let has_failed =
        |&n: &usize| steps[n].error.is_some() || steps[n].status == Some(StepStatus::Failed);
    let with_errors = context.index.operations.iter().copied().filter(has_failed);
    let failure = |context: &Context, &step: &usize| {
        let error = context.index.plan().steps[step].error.as_deref();
        html! { <>{ rows::step(context, step) }{ error.map(quote).unwrap_or_default() }</> }
    };
    html! {
        <>
            <p class="kicker">
                { Icon::of(words::apply_look(recovery.outcome)) }<strong>{ "After the apply" }</strong>
                if let Some(log) = &recovery.log { { log } }
            </p>
            <h2>{ rows::with_commands(&recovery.summary) }</h2>
            { list(context, "Broken now", recovery.broken.clone(), broken) }
            if !recovery.commands.is_empty() {
                { part("What to do", html! { <ol class="commands">{ recovery.commands.iter().map(command).collect::<Html>() }</ol> }) }
            }
            { list(context, "Errors", with_errors.collect(), failure) }
            { list(context, "Errors of no step", recovery.errors.clone(), |_, error| quote(error)) }
            { list(context, "The next plan will show", recovery.next_plan.clone(), next_change) }
            if recovery.without_plan { { without_plan() } }
        </>
    }
}

/// An error in the log's own words.
pub fn quote(error: &str) -> Html {
    let lines: Vec<String> = error.lines().map(planlens_core::render::visible).collect();
    html! { <p class="expect quoted">{ lines.join("\n") }</p> }
}

pub fn without_plan() -> Html {
    html! { <p class="muted untouched">{ "A log does not name the steps that never started. Open its plan with it to see them." }</p> }
}

fn broken(context: &Context, broken: &Broken) -> Html {
    let ids = broken.addresses.iter().filter_map(|it| context.index.resource_id(it)).collect();
    let context = context.clone();
    html! {
        <div class="broken">
            <p><span class="chip error">{ broken.kind.as_str().replace('-', " ") }</span>{ " " }{ doubt(broken.certainty) }</p>
            <p>{ rows::with_commands(&broken.message) }</p>
            { widgets::paged(ids, FIRST_LINKS, move |&id| rows::resource(&context, id, "")) }
        </div>
    }
}

fn command(next: &NextCommand) -> Html {
    html! {
        <li>
            <p>{ rows::with_commands(&next.description) }</p>
            if let Some(command) = &next.command { { widgets::code(command) } }
        </li>
    }
}

fn next_change(_: &Context, change: &NextChange) -> Html {
    let deposed = if change.deposed { " (deposed)" } else { "" };
    html! {
        <div class="row link-row inert">
            { icon::action(Some(change.action)) }
            <span class="text">
                <span class="address">{ change.action.as_str() }{ " " }{ rows::wrapping(&change.address) }{ deposed }</span>
                <span class="muted">{ rows::with_commands(&change.reason) }</span>
            </span>
            { doubt(change.certainty) }
        </div>
    }
}

fn doubt(certainty: Certainty) -> Html {
    html! { if certainty != Certainty::Certain { <span class="chip" title="How sure planlens is">{ certainty.as_str() }</span> } }
}
