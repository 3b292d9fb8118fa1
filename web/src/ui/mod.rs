//! The Yew components.

use yew::prelude::*;

use crate::AppProps;

/// The viewer.
#[component]
pub fn App(props: &AppProps) -> Html {
    let plans = props.report.iter().flat_map(|report| &report.plans);
    html! {
        <div class="app">
            for error in &props.errors { <p role="alert">{ &error.error.message }</p> }
            for plan in plans { <p class="headline">{ &plan.headline }</p> }
        </div>
    }
}
