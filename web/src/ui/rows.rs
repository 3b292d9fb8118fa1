//! The rows that name one thing in a plan, and select it when clicked.

use planlens_core::compare::{ChangeDifference, FindingDifference, Status};
use planlens_core::report::{ChangeAction, OriginKind, Recovery, Severity, StepStatus};
use yew::prelude::*;

use super::comparing;
use super::context::Context;
use super::icon::{self, Icon};
use super::widgets::flag;
use crate::model::comparison::{self, Comparison};
use crate::model::index::ResourceId;
use crate::model::selection::{Selection, Target};
use crate::model::state::Action;
use crate::model::{gist, words};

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
        .map(|(n, part)| html! { if n % 2 == 1 { <code>{ part }</code> } else { { wrapping(part) } } })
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
                    { comparing::mark(context.index.compared_finding(finding)) }
                    if finding.waived.is_some() { <span class="chip">{ "waived" }</span> }
                    if finding.blocks { <span class="chip error">{ "blocks" }</span> }
                </span>
                <span class="message">{ wrapping(&finding.message) }</span>
            </span>
        </button>
    }
}

pub fn recovery(context: &Context, recovery: &Recovery) -> Html {
    let counts = [(recovery.broken.len(), "broken now"), (recovery.commands.len(), "to do")];
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    let counts: Vec<_> =
        counts.map(|(count, what)| format!("{} {what}", words::number(*count))).collect();
    let look = words::apply_look(recovery.outcome);
    let entry = Entry {
        class: "recovery-row",
        icon: html! { <span class={look.as_str()}>{ Icon::of(look) }</span> },
        name: words::apply_outcome(recovery.outcome),
        remark: &counts.join(" · "),
        badge: Html::default(),
    };
    entry.row(context, Target::Recovery, Selection::Recovery)
}

pub fn comparison(context: &Context, comparison: &Comparison) -> Html {
    let (result, look) = (&comparison.result, comparing::look(comparison.result.outcome));
    let changes = words::count(result.changes.len(), "change");
    let entry = Entry {
        class: "comparison-row",
        icon: html! { <span class={look.as_str()}>{ Icon::of(look) }</span> },
        name: "Differences",
        remark: &format!("{changes} · {}", words::count(result.findings.len(), "finding")),
        badge: Html::default(),
    };
    entry.row(context, Target::Comparison, Selection::Comparison)
}

/// A change that is not as in the other plan. It is a link if this plan has a page for it.
pub fn changed_since(context: &Context, change: &ChangeDifference) -> Html {
    let (index, key) = (&context.index, comparison::key(change));
    let selection = match key.strip_prefix("output.") {
        Some(name) => Selection::Output(name.into()),
        None => Selection::Resource(key.clone()),
    };
    let entry = Entry {
        class: "difference-row",
        icon: icon::action(change.current.or(change.reviewed)),
        name: &key,
        remark: &change.message,
        badge: comparing::mark(Some(change.status)),
    };
    entry.link(context, selection.resolve(index, &[]).map(|target| (target, selection)))
}

/// The same for a finding.
pub fn found_since(context: &Context, difference: &FindingDifference) -> Html {
    let index = &context.index;
    let mut here = index.findings_about(&difference.address).iter().copied();
    let here = here.find(|&n| index.plan().findings[n].rule == difference.rule);
    let here = here.filter(|_| difference.status != Status::Gone);
    let entry = Entry {
        class: "difference-row",
        icon: severity_badge(Some(difference.severity)),
        name: &difference.message,
        remark: &difference.rule,
        badge: comparing::mark(Some(difference.status)),
    };
    entry.link(context, here.map(|n| (Target::Finding(n), Selection::finding(index, n))))
}

pub fn status(status: Option<StepStatus>) -> Html {
    html! { if let Some(status) = status { <span class={classes!("chip", words::status_tone(status))}>{ status.words() }</span> } }
}

pub fn origin(context: &Context, position: usize) -> Html {
    let origin = &context.index.plan().origins[position];
    let icon = if origin.kind == OriginKind::Drift { Icon::Undo } else { Icon::Edit };
    let place = origin.location.as_ref().map(words::place);
    let reach = match origin.changes.len() {
        0 => words::count(origin.outputs.len(), "output"),
        changes => {
            words::count(changes, "change") + if origin.more_changes { " and more" } else { "" }
        }
    };
    let remark = place.map_or(reach.clone(), |place| format!("{place} · {reach}"));
    let look = Entry {
        class: "origin-row",
        icon: icon.into(),
        name: &origin.summary,
        remark: &remark,
        badge: Html::default(),
    };
    look.row(context, Target::Origin(position), Selection::origin(&context.index, position))
}

pub fn output(context: &Context, position: usize) -> Html {
    let plan = context.index.plan();
    let (name, rows) = (&plan.changed_outputs[position], plan.outputs.get(position..=position));
    let rows = rows.unwrap_or_default();
    let gist =
        gist::of_rows(rows, &context.review.matches.search).replacen(&format!("{name} "), "", 1);
    let icon = action(words::output_action(rows.first()));
    let badge = comparing::mark(context.index.compared(&format!("output.{name}")));
    let look = Entry { class: "output-row", icon, name, remark: &gist, badge };
    look.row(context, Target::Output(position), Selection::output(&context.index, position))
}

pub fn drift(context: &Context, position: usize) -> Html {
    let drift = &context.index.plan().drift[position];
    let (found, fate) = words::drift(drift);
    let gist = gist::of_rows(&drift.diff, &context.review.matches.search);
    let look = Entry {
        class: "drift-row",
        icon: action(if drift.deleted { ChangeAction::Delete } else { ChangeAction::Update }),
        name: &drift.address,
        remark: if gist.is_empty() { found } else { &gist },
        badge: html! { if !drift.incidental { <span class={classes!("chip", drift.undone.then_some("warning"))}>{ fate }</span> } },
    };
    look.row(context, Target::Drift(position), Selection::drift(&context.index, position))
}

fn action(action: ChangeAction) -> Html {
    html! { <>{ icon::action(Some(action)) }<span class="unseen">{ action.as_str() }</span></> }
}

/// What a row shows, unless it is a finding's or a change's.
struct Entry<'a> {
    class: &'static str,
    icon: Html,
    name: &'a str,
    remark: &'a str,
    badge: Html,
}

impl Entry<'_> {
    fn row(self, context: &Context, target: Target, selection: Selection) -> Html {
        self.link(context, Some((target, selection)))
    }

    fn link(self, context: &Context, to: Option<(Target, Selection)>) -> Html {
        let content = html! {
            <>{ self.icon }<span class="text"><span>{ wrapping(self.name) }</span>{ gist(self.remark) }{ self.badge }</span></>
        };
        let Some((target, selection)) = to else {
            return html! { <div class={classes!("row", self.class, "inert")}>{ content }</div> };
        };
        let selected = context.focus.target == Some(target);
        let class = classes!("row", self.class, selected.then_some("selected"));
        html! {
            <button {class} aria-current={flag(selected)} onclick={context.send(Action::Inspect(selection))}>{ content }</button>
        }
    }
}

/// A row's second line.
pub fn gist(text: &str) -> Html {
    // A sign must not be left alone on a line by a long path.
    let is_signed = text.starts_with(['+', '−']);
    let text = text.replacen(' ', "\u{a0}", is_signed.into());
    html! { if !text.is_empty() { <span class="gist">{ text }</span> } }
}

/// A link to a resource, with what changes in it.
pub fn change(context: &Context, id: ResourceId) -> Html {
    let search = &context.review.matches.search;
    let gist = context.index.change(id).map(|change| gist::of_change(change, search));
    resource(context, id, &gist.unwrap_or_default())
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
            if step.status.is_some() { { status(step.status) } } else { <span class="chip">{ format!("step {}", step.wave) }</span> }
        </button>
    }
}
