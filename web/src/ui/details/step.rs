//! A step of the apply, and what a failure there leaves behind.

use planlens_core::report::{Op, StepStatus};
use yew::prelude::*;

use super::{FIRST_LINKS, diff, part, recovery, resource, resources};
use crate::model::outcome::Outcome;
use crate::model::words;
use crate::ui::context::Context;
use crate::ui::widgets::{disclosure, paged};
use crate::ui::{icon, rows};

pub fn page(context: &Context, position: usize) -> Html {
    let step = &context.index.plan().steps[position];
    let title = match step.status {
        None => Some("If it fails"),
        Some(StepStatus::Failed | StepStatus::Interrupted) => Some("The other steps"),
        Some(StepStatus::Done | StepStatus::NeverStarted) => None,
    };
    html! {
        <>
            <p class="kicker">
                { icon::action(words::op_action(step.op)) }{ format!("Step {} of {}", step.wave, context.index.waves()) }
                { rows::status(step.status) }
            </p>
            <h2 class="address">{ rows::wrapping(&step.id) }</h2>
            if let Some(error) = &step.error { { part("Error", recovery::quote(error)) } }
            if let Some(id) = context.focus.main { { resource::findings(context, id) } }
            if let Some(title) = title { { part(title, split(context, true)) } }
            if let Some(id) = context.focus.main {
                { resources(context, "Resource", vec![id]) }
                { diff::attributes(context, id) }
            }
        </>
    }
}

/// The other steps in groups, if a failure is being played out.
pub fn split(context: &Context, open: bool) -> Html {
    let Some(outcomes) = &context.focus.outcomes else { return Html::default() };
    let failed = context.focus.target.as_ref().and_then(|target| target.failure(&context.index));
    let without_plan = context.index.plan().recovery.as_ref().is_some_and(|it| it.without_plan);
    let group = |outcome: Outcome| {
        let mut steps = outcome.steps(&context.index, outcomes);
        steps.retain(|&step| Some(step) != failed);
        let (class, word) = match outcome {
            Outcome::Fails => ("error", if steps.len() == 1 { "fails too" } else { "fail too" }),
            _ => (outcome.class(), outcome.word()),
        };
        let deletes =
            steps.iter().filter(|&&n| context.index.plan().steps[n].op == Op::Delete).count();
        let summary = html! {
            <>
                <span class={classes!("chip", class)}>{ format!("{} {word}", words::number(steps.len())) }</span>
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
            if context.index.operations.len() == 1 && !without_plan { <p class="muted">{ "The apply has no other step." }</p> }
            { Outcome::SPLIT.into_iter().chain([Outcome::Fails]).map(group).collect::<Html>() }
            if without_plan { { recovery::without_plan() } }
        </div>
    }
}
