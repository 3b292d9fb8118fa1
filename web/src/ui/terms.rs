//! The terms of the request, in the top bar: its policy, its folders and whether values are shown.

use yew::prelude::*;

use super::icon::Icon;
use super::widgets::{flag, icon_button};
use crate::{Adjustment, AppProps, Asked};

pub fn chips(props: &AppProps) -> Html {
    let asked = &props.request.asked;
    let side = |role: &'static str, name: &Option<String>| {
        html! { if let Some(name) = name { <span class="muted">{ role }</span><span class="source">{ name }</span> } }
    };
    html! {
        <div class="terms">
            { policy(props) }
            if asked.base.is_some() || asked.source.is_some() {
                <span class="term folders" title="The configuration before the change, and as it was planned">
                    { side("Base ", &asked.base) }{ side("Source ", &asked.source) }
                    { icon_button(Icon::Swap, "Swap base and source", props.adjust(Adjustment::SwapFolders)) }
                    { icon_button(Icon::Close, "Remove the folders", props.adjust(Adjustment::RemoveFolders)) }
                </span>
            }
            if let Some(is_on) = asked.shows_values {
                <button
                    class="button quiet switch"
                    role="switch"
                    aria-checked={flag(is_on)}
                    title="Show unchanged values, and those that a saved plan may not mark as secret"
                    onclick={props.adjust(Adjustment::SwitchValues)}
                >
                    { "Show values" }
                </button>
            }
        </div>
    }
}

/// The policy that judges plans here, and the one that a report was made under if that is all there is.
fn policy(props: &AppProps) -> Html {
    let Asked { host_sets_policy, dropped_policy, has_plans, .. } = &props.request.asked;
    let report = props.request.outcome.report();
    let chip = |name: &str, title: &'static str, remove: Html| {
        html! { <span class="term policy" {title}>{ Icon::Lock }<span class="source">{ name }</span>{ remove }</span> }
    };
    let in_force = "The policy in force";
    html! {
        <>
            if let Some(report) = report.filter(|_| !has_plans) {
                { chip(
                    &format!("Report, judged by {}", report.policy.as_deref().unwrap_or("the default policy")),
                    "A report keeps its verdict. To judge it again or to show its values, open the plan.",
                    Html::default(),
                ) }
            } else if *host_sets_policy {
                { chip("This page's policy", in_force, Html::default()) }
            } else if *has_plans && dropped_policy.is_none() {
                { chip("Default policy", "The policy in force. Drop a planlens.toml to change it.", Html::default()) }
            }
            if let Some(name) = dropped_policy {
                { chip(name, in_force, icon_button(Icon::Close, "Remove the policy", props.adjust(Adjustment::RemovePolicy))) }
            }
        </>
    }
}
