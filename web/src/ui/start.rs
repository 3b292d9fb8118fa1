//! The page with no plan open.

use yew::prelude::*;

use super::icon::Icon;
use super::intake::{Pick, picker};
use super::widgets;
use crate::{AppProps, Example, Open};

const COMMANDS: &str = "terraform plan -out=tfplan\nterraform show -json tfplan > plan.json";

pub fn page(props: &AppProps) -> Html {
    let example = |example: &Example| {
        let id = example.id.clone();
        html! {
            <button class="example" onclick={props.on_open.reform(move |_| Open::Example(id.clone()))}>
                <strong>{ &example.title }</strong>
                <span>{ &example.description }</span>
            </button>
        }
    };
    let open = props.on_open.reform(Open::Files);
    html! {
        <div class="start">
            <div class="sheet">
                <h2>{ "Know what the apply will do, before you approve it" }</h2>
                <p class="lead">
                    { "Why each resource is replaced, in what order, where it will fail, what data goes with it, and how to fix it." }
                </p>
                <div class="ways">
                    <div class="dropzone">
                        <strong>{ "Drop a plan anywhere, or paste it" }</strong>
                        { picker(html! { <>{ Icon::Open }{ "Choose files" }</> }, "primary", Pick::Files, &open) }
                        <span class="muted">{ "Plan JSON, a saved plan or console text, from Terraform or OpenTofu. After a failed apply, add its log." }</span>
                        <span class="muted">{ "Drop the configuration's folders with it, from before and after the change, to see which edit does what." }</span>
                    </div>
                    <div class="recipe">
                        <h3>{ "Make a plan file" }</h3>
                        { widgets::code(COMMANDS) }
                        <p class="promise">{ Icon::Lock }{ "Nothing leaves your browser: the plan is analysed on this page." }</p>
                    </div>
                </div>
                if !props.examples.is_empty() {
                    <h3>{ "Or try a plan that goes wrong" }</h3>
                    <div class="examples">{ props.examples.iter().map(example).collect::<Html>() }</div>
                }
            </div>
        </div>
    }
}
