//! The strip under the Order view: step through the apply, and see how far to trust the order.

use planlens_core::report::{OrderQuality, StepStatus};
use yew::prelude::*;

use crate::model::index::Index;
use crate::model::outcome::Outcome;
use crate::model::words;
use crate::scene::Outage;
use crate::scene::progress::{self, Progress};
use crate::ui::context::Context;
use crate::ui::icon::Icon;
use crate::ui::widgets::{disclosure, icon_button};

pub fn strip(context: &Context) -> Html {
    let step = |forwards| {
        context.step_action(forwards).map(|action| context.send(action)).unwrap_or_default()
    };
    let story = happened(&context.index).or_else(|| supposed(context)).or_else(|| outage(context));
    let story = story.unwrap_or_else(|| {
        html! { <span class="muted">{ "Pick a step to see what a failure there leaves behind." }</span> }
    });
    html! {
        <div class="stepper">
            { icon_button(Icon::Previous, "Previous step (p)", step(false)) }
            { icon_button(Icon::Next, "Next step (n)", step(true)) }
            <div class="story" role="status">{ story }</div>
            { quality(context) }
        </div>
    }
}

fn chip(class: &'static str, count: usize, word: &str) -> Html {
    html! { <span class={classes!("chip", class)}>{ format!("{} {word}", words::number(count)) }</span> }
}

/// What the log of the apply shows. One without its plan knows nothing of what never started.
fn happened(index: &Index) -> Option<Html> {
    Progress::of(index, &index.operations)?;
    let counts = StepStatus::ALL.map(|it| (it, progress::count(index, &index.operations, it)));
    let without_plan = index.plan().recovery.as_ref().is_some_and(|it| it.without_plan);
    Some(html! {
        <>
            <strong>{ "In the log:" }</strong>
            for (status, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
                { chip(progress::class(status), count, status.words()) }
            }
            if without_plan { <span class="muted">{ "Only the plan can show what never started." }</span> }
        </>
    })
}

/// What a failure of the selected step leaves behind.
fn supposed(Context { index, focus, .. }: &Context) -> Option<Html> {
    let (failed, outcomes) = (focus.target.as_ref()?.failure(index)?, focus.outcomes.as_ref()?);
    let count = |outcome: Outcome| outcome.steps(index, outcomes).len();
    let others = count(Outcome::Fails).saturating_sub(1);
    Some(html! {
        <>
            <strong>{ format!("If this fails at step {} of {}:", index.plan().steps[failed].wave, index.waves()) }</strong>
            for outcome in Outcome::SPLIT { { chip(outcome.class(), count(outcome), outcome.word()) } }
            if others > 0 { { chip("failed", others, if others == 1 { "fails too" } else { "fail too" }) } }
        </>
    })
}

fn outage(Context { index, focus, .. }: &Context) -> Option<Html> {
    let outage = Outage::in_focus(index, focus)?;
    Some(html! {
        <><span class="chip warning">{ format!("Down {}", outage.span()) }</span>{ outage.subject(index) }</>
    })
}

fn quality(context: &Context) -> Html {
    if context.index.plan().order == OrderQuality::Exact {
        return html! { <span class="muted" title="Nothing had to be assumed">{ "Exact order" }</span> };
    }
    let index = context.index.clone();
    disclosure("Inferred order".into(), false, move || {
        html! {
            <>
                <p>{ "This input hides something that could change the order." }</p>
                for assumption in &index.plan().order_assumptions { <p>{ assumption }</p> }
            </>
        }
    })
}
