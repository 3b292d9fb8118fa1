//! The rows that name a finding, a resource or a step, and select it when clicked.

use planlens_core::report::Severity;
use yew::prelude::*;

use super::context::Context;
use super::icon;
use super::widgets::flag;
use crate::model::index::ResourceId;
use crate::model::selection::{Selection, Target};
use crate::model::state::Action;
use crate::model::words;

/// Text whose addresses wrap between modules, which are dimmed so that the resource stands out.
pub fn wrapping(text: &str) -> Html {
    let piece = |(text, is_module): (&str, bool)| {
        html! { if is_module { <span class="muted">{ text }</span><wbr /> } else { { text } } }
    };
    words::module_steps(text).into_iter().map(piece).collect()
}

/// A message whose commands are in backticks.
pub fn with_commands(message: &str) -> Html {
    let is_balanced = message.matches('`').count().is_multiple_of(2);
    let parts = message.split(|c| c == '`' && is_balanced).enumerate();
    parts
        .map(|(n, part)| html! { if n % 2 == 1 { <code>{ part }</code> } else { { part } } })
        .collect()
}

pub fn severity_badge(severity: Option<Severity>) -> Html {
    html! {
        if let Some(severity) = severity {
            { icon::severity(severity) }<span class="unseen">{ severity.as_str() }</span>
        }
    }
}

pub fn finding(context: &Context, position: usize) -> Html {
    let finding = &context.index.plan().findings[position];
    let selected = context.focus.target == Some(Target::Finding(position));
    let is_related = context.focus.chosen
        && context
            .focus
            .main
            .is_some_and(|id| context.index.resources[id].findings.contains(&position));
    let class =
        classes!("row", "finding-row", selected.then_some("selected"), is_related.then_some("lit"));
    let onclick = context.send(Action::Inspect(Selection::finding(&context.index, position)));
    html! {
        <button {class} aria-current={flag(selected)} {onclick}>
            { severity_badge(Some(finding.severity)) }
            <span class="text">
                <span class="rule">
                    <strong>{ &finding.rule }</strong>
                    if !finding.instances.is_empty() {
                        <span class="chip">{ format!("×{}", words::number(finding.instances.len() + 1)) }</span>
                    }
                    if finding.waived.is_some() { <span class="chip">{ "waived" }</span> }
                    if finding.blocks { <span class="chip error">{ "blocks" }</span> }
                </span>
                <span class="message">{ wrapping(&finding.message) }</span>
            </span>
        </button>
    }
}

/// A link to a resource, with an optional remark below it.
pub fn resource(context: &Context, id: ResourceId, remark: &str) -> Html {
    let resource = &context.index.resources[id];
    let onclick = context.send(Action::Inspect(Selection::resource(&context.index, id)));
    html! {
        <button class="row link-row" {onclick}>
            { icon::action(resource.action) }<span class="unseen">{ words::action_class(resource.action) }</span>
            <span class="text">
                <span class="address">{ wrapping(&resource.key) }</span>
                if !remark.is_empty() { <span class="muted">{ wrapping(remark) }</span> }
            </span>
        </button>
    }
}

pub fn step(context: &Context, position: usize) -> Html {
    let index = &context.index;
    let step = &index.plan().steps[position];
    let resource = index.steps[position].resource.map(|id| &index.resources[id]);
    let name = resource.map_or("", |resource| &resource.local);
    let module = resource.map_or("", |resource| &index.modules[resource.module].address);
    let onclick = context.send(Action::ShowInOrder(Selection::step(&context.index, position)));
    html! {
        <button class="row link-row" {onclick}>
            { icon::action(words::op_action(step.op)) }
            <span class="text">
                <span class="address">{ step.op.as_str() }{ " " }{ wrapping(name) }</span>
                <span class="muted">{ wrapping(module) }</span>
            </span>
            <span class="chip">{ format!("step {}", step.wave) }</span>
        </button>
    }
}
