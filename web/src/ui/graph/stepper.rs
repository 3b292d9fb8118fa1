//! The strip under the Order view: step through the apply, and see how far to trust the order.

use planlens_core::report::OrderQuality;
use yew::prelude::*;

use crate::model::outcome::Outcome;
use crate::model::words;
use crate::scene::Outage;
use crate::ui::context::Context;
use crate::ui::icon::Icon;
use crate::ui::widgets::{disclosure, icon_button};

pub fn strip(context: &Context) -> Html {
    let (index, focus) = (&context.index, &context.focus);
    let step = |forwards| {
        context.step_action(forwards).map(|action| context.send(action)).unwrap_or_default()
    };
    let failed = focus.target.as_ref().and_then(|target| target.failure(index));
    let story = match failed.zip(focus.outcomes.as_ref()) {
        Some((failed, outcomes)) => html! {
            <>
                <strong>{ format!("If this fails at step {} of {}:", index.plan().steps[failed].wave, index.waves()) }</strong>
                for outcome in Outcome::SPLIT {
                    <span class={classes!("chip", outcome.class())}>
                        { format!("{} {}", words::number(outcome.steps(index, outcomes).len()), outcome.word()) }
                    </span>
                }
            </>
        },
        None => match Outage::in_focus(index, focus) {
            Some(outage) => html! {
                <><span class="chip warning">{ format!("Down {}", outage.span()) }</span>{ outage.subject(index) }</>
            },
            None => {
                html! { <span class="muted">{ "Pick a step to see what a failure there leaves behind." }</span> }
            }
        },
    };
    html! {
        <div class="stepper">
            { icon_button(Icon::Previous, "Previous step (p)", step(false)) }
            { icon_button(Icon::Next, "Next step (n)", step(true)) }
            <div class="story" role="status">{ story }</div>
            { quality(context) }
        </div>
    }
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
