//! A step of the apply, and what a failure there leaves behind.

use planlens_core::report::Op;
use yew::prelude::*;

use super::{FIRST_LINKS, diff, part, resource, resources};
use crate::model::outcome::Outcome;
use crate::model::words;
use crate::ui::context::Context;
use crate::ui::widgets::{disclosure, paged};
use crate::ui::{icon, rows};

pub fn page(context: &Context, position: usize) -> Html {
    let step = &context.index.plan().steps[position];
    html! {
        <>
            <p class="kicker">
                { icon::action(words::op_action(step.op)) }{ format!("Step {} of {}", step.wave, context.index.waves()) }
            </p>
            <h2 class="address">{ rows::wrapping(&step.id) }</h2>
            if let Some(id) = context.focus.main { { resource::findings(context, id) } }
            { part("If it fails", split(context, true)) }
            if let Some(id) = context.focus.main {
                { resources(context, "Resource", vec![id]) }
                { diff::attributes(context, id) }
            }
        </>
    }
}

/// The other steps in three groups, if a failure is being played out.
pub fn split(context: &Context, open: bool) -> Html {
    let Some(outcomes) = &context.focus.outcomes else { return Html::default() };
    let group = |outcome: Outcome| {
        let steps = outcome.steps(&context.index, outcomes);
        let deletes =
            steps.iter().filter(|&&n| context.index.plan().steps[n].op == Op::Delete).count();
        let summary = html! {
            <>
                <span class={classes!("chip", outcome.class())}>{ format!("{} {}", words::number(steps.len()), outcome.word()) }</span>
                if deletes > 0 { <span class="muted">{ words::count(deletes, "delete") }</span> }
            </>
        };
        if steps.is_empty() {
            return Html::default();
        }
        let context = context.clone();
        disclosure(summary, open, move || {
            let context = context.clone();
            paged(steps.clone(), FIRST_LINKS, move |&step| rows::step(&context, step))
        })
    };
    html! {
        <div class="split">
            if context.index.operations.len() == 1 { <p class="muted">{ "The apply has no other step." }</p> }
            { Outcome::SPLIT.into_iter().map(group).collect::<Html>() }
        </div>
    }
}
