//! The left pane: search and filters, then all that there is to review.

mod changes;
mod filters;

use web_sys::Element;
use yew::prelude::*;

use super::context::Context;
use super::icon::Icon;
use super::widgets::{copy_button, disclosure, paged_to};
use super::{banner, browser, keys, rows};
use crate::model::selection::Target;
use crate::model::words;

/// How many findings of one rule are listed before the rest are folded.
const FIRST_FINDINGS: usize = 3;
const FIRST_ORIGINS: usize = 3;
/// The same for outputs and for drift.
const FIRST_OTHERS: usize = 10;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub context: Context,
    pub search: NodeRef,
}

#[component]
pub fn Sidebar(Props { context, search }: &Props) -> Html {
    let scroller = use_node_ref();
    let node = scroller.clone();
    use_effect_with(context.focus.clone(), move |focus| {
        if let Some(scroller) = node.cast::<Element>().filter(|_| focus.chosen) {
            browser::reveal(&scroller, ".selected");
        }
    });
    let (plan, review) = (context.index.plan(), &context.review);
    let caveats = plan.caveats.iter().filter(|it| !banner::is_pressing(it));
    let notices = &context.index.report().notices;
    html! {
        <section class="sidebar" aria-label="Findings and changes" tabindex="-1">
            { filters::filters(context, search) }
            <div class="scroller" ref={scroller} onkeydown={move_between_rows}>
                if let Some(comparison) = &context.index.comparison { { rows::comparison(context, comparison) } }
                if let Some(recovery) = &plan.recovery { { rows::recovery(context, recovery) } }
                { findings(context) }
                { section(context, "Origins", &review.matches.origins, FIRST_ORIGINS, Target::Origin, rows::origin) }
                { remarks("No edit explains", Icon::Warning, plan.unexplained.iter().map(|it| &it.message).collect()) }
                { changes::changes(context) }
                { section(context, "Only in the other plan", &review.gone, FIRST_OTHERS, Target::Resource, gone) }
                { section(context, "Outputs", &review.matches.outputs, FIRST_OTHERS, Target::Output, rows::output) }
                { drift(context) }
                { remarks("Not visible in this plan", Icon::Hidden, caveats.map(|it| &it.message).collect()) }
                { remarks("Notices", Icon::Lock, notices.iter().collect()) }
            </div>
        </section>
    }
}

fn heading(title: &str, count: usize) -> Html {
    html! { <h3>{ title }{ " " }<span class="tally">{ words::number(count) }</span></h3> }
}

type Row = fn(&Context, usize) -> Html;

/// Rows under a heading, or nothing if there are none.
fn section(
    context: &Context,
    title: &str,
    positions: &[usize],
    first: usize,
    target: fn(usize) -> Target,
    row: Row,
) -> Html {
    html! {
        if !positions.is_empty() { { heading(title, positions.len()) }{ listed(context, positions, first, target, row) } }
    }
}

/// The first few rows, and always as far as the selected one.
fn listed(
    context: &Context,
    positions: &[usize],
    first: usize,
    target: fn(usize) -> Target,
    row: Row,
) -> Html {
    let selected = positions.iter().position(|&n| context.focus.target == Some(target(n)));
    let context = context.clone();
    paged_to(positions.to_vec(), first, selected, move |&position| row(&context, position))
}

fn findings(context: &Context) -> Html {
    let (plan, review) = (context.index.plan(), &context.review);
    let none = if plan.findings.iter().any(|finding| finding.waived.is_none()) {
        "None matches the filter."
    } else if plan.recovery.as_ref().is_some_and(|it| !it.without_plan) {
        "None in the plan itself."
    } else if plan.caveats.iter().any(|caveat| caveat.blocks) {
        "None in the part that could be read."
    } else {
        "No hazard found."
    };
    let titled = |title: &str, groups: &[Vec<usize>]| {
        html! {
            <>
                { heading(title, groups.iter().map(Vec::len).sum()) }
                for group in groups { { listed(context, group, FIRST_FINDINGS, Target::Finding, finding) } }
            </>
        }
    };
    html! {
        <>
            { titled("Findings", &review.findings) }
            if review.findings.is_empty() { <p class="remark">{ none }</p> }
            if !review.waived.is_empty() { { titled("Waived", &review.waived) } }
        </>
    }
}

/// The selected one has its fix to copy right after it, one Tab away.
fn finding(context: &Context, position: usize) -> Html {
    let fix = context.index.plan().findings[position].fix.as_ref();
    let stages = fix.map_or(&[][..], |fix| &fix.stages);
    let first = stages.iter().position(|stage| stage.code.is_some());
    let first = first.filter(|_| context.focus.target == Some(Target::Finding(position)));
    let label = |stage: usize| match stages.len() {
        1 => "Copy the fix".to_owned(),
        _ => format!("Copy the fix for apply {}", stage + 1),
    };
    html! {
        <div class="finding">
            { rows::finding(context, position) }
            if let Some(stage) = first {
                { copy_button(label(stage), words::code_to_copy(stages[stage].code.as_deref().unwrap_or_default())) }
            }
        </div>
    }
}

fn gone(context: &Context, id: usize) -> Html {
    let index = &context.index;
    let change = index.comparison.as_ref().and_then(|it| it.change(&index.resources[id].key));
    change.map(|it| rows::changed_since(context, it)).unwrap_or_default()
}

fn drift(context: &Context) -> Html {
    let review = &context.review;
    let summary =
        format!("{} only read back differently", words::count(review.incidental.len(), "object"));
    let own = context.clone();
    let incidental =
        move || listed(&own, &own.review.incidental, FIRST_OTHERS, Target::Drift, rows::drift);
    let is_selected = |&n: &usize| context.focus.target == Some(Target::Drift(n));
    html! {
        if !review.matches.drift.is_empty() {
            { heading("Drift", review.drift.len()) }
            { listed(context, &review.drift, FIRST_OTHERS, Target::Drift, rows::drift) }
            if !review.incidental.is_empty() {
                { disclosure(summary.into(), review.incidental.iter().any(is_selected), incidental) }
            }
        }
    }
}

fn remarks(title: &str, icon: Icon, messages: Vec<&String>) -> Html {
    html! {
        if !messages.is_empty() {
            { heading(title, messages.len()) }
            for message in messages { <p class="remark">{ icon }<span>{ rows::with_commands(message) }</span></p> }
        }
    }
}

fn move_between_rows(event: KeyboardEvent) {
    let stride = match event.key().as_str() {
        "ArrowDown" => 1,
        "ArrowUp" => -1,
        "ArrowRight" => return keys::enter_details(&event),
        _ => return,
    };
    let rows = browser::closest(&event, ".scroller")
        .map(|list| browser::select_all(&list, ".row"))
        .unwrap_or_default();
    let current = browser::closest(&event, ".row");
    let position = rows.iter().position(|row| Some(row) == current.as_ref());
    if let Some(row) = position.and_then(|position| rows.get(position.checked_add_signed(stride)?))
    {
        event.prevent_default();
        browser::focus(row);
    }
}
