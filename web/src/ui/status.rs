//! A request that is under way, and what went wrong with one.

use planlens_core::report::InputError;
use yew::prelude::*;

use super::icon::Icon;
use super::rows::with_commands;
use super::widgets::paged;
use crate::{Adjustment, AppProps, Outcome, Request};

const FIRST_ERRORS: usize = 3;

pub fn loading(progress: &AttrValue) -> Html {
    html! {
        <div class="loading" role="status">
            <span>{ progress }</span>
            <progress role="progressbar" aria-label={progress} />
        </div>
    }
}

/// They cannot be dismissed, since they are part of the answer.
pub fn problems(props: &AppProps) -> Html {
    let Request { asked, outcome } = &props.request;
    let has_failed = matches!(outcome, Outcome::Failed(_));
    let waits_for_a_plan =
        *outcome == Outcome::Empty && asked.base.is_some() | asked.source.is_some();
    let waiting = waits_for_a_plan.then_some("The configuration is read. Drop its plan next.");
    html! {
        <>
            if !outcome.errors().is_empty() {
                <div class="alert" role="alert" tabindex="0">
                    { Icon::Blocked }
                    <div>
                        if has_failed { <h2>{ "No verdict" }</h2> }
                        { paged(outcome.errors().to_vec(), FIRST_ERRORS, error) }
                    </div>
                    if has_failed && asked.is_download {
                        <button class="button" onclick={props.adjust(Adjustment::DownloadAgain)}>{ "Try again" }</button>
                    }
                </div>
            }
            if let Some(remark) = asked.remark.as_deref().or(waiting) {
                <p class="aside" role="status">{ remark }</p>
            }
        </>
    }
}

fn error(input: &InputError) -> Html {
    html! {
        <p><strong>{ format!("Could not open {}: ", input.source) }</strong>{ with_commands(&input.error.message) }</p>
    }
}
