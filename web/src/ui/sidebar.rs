//! The left pane: search and filters, findings, what could not be seen, and the changes.

use planlens_core::report::Severity;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::context::Context;
use super::icon::{self, Icon};
use super::widgets::{flag, menu, paged};
use super::{browser, rows};
use crate::Shared;
use crate::model::filter::{Matches, by_rule, module_choices};
use crate::model::fold::{Folding, Unit};
use crate::model::selection::Selection;
use crate::model::state::Action;
use crate::model::words;

/// How many findings of one rule are listed before the rest are folded.
const FIRST_FINDINGS: usize = 3;
const FIRST_CHANGES: usize = 200;
const FIRST_OUTPUTS: usize = 10;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub context: Context,
    pub matches: Shared<Matches>,
    pub list: Shared<Folding>,
    pub search: NodeRef,
}

#[component]
pub fn Sidebar(Props { context, matches, list, search }: &Props) -> Html {
    let scroller = use_node_ref();
    let node = scroller.clone();
    use_effect_with(context.focus.clone(), move |focus| {
        if let Some(scroller) = node.cast::<Element>().filter(|_| focus.chosen) {
            browser::reveal(&scroller, ".selected");
        }
    });
    let plan = context.index.plan();
    let (waived, live): (Vec<usize>, _) =
        matches.findings.iter().partition(|&&n| plan.findings[n].waived.is_some());
    let no_findings = if plan.findings.len() > waived.len() {
        "None matches the filter."
    } else if plan.caveats.iter().any(|caveat| caveat.blocks) {
        "None in the part that could be read."
    } else {
        "No hazard found."
    };
    let caveats: Vec<&String> =
        plan.caveats.iter().filter(|c| !c.blocks).map(|caveat| &caveat.message).collect();
    let notices: Vec<&String> = context.index.notices().iter().collect();
    let output = |name: &String| html! { <p class="remark address">{ name }</p> };
    html! {
        <section class="sidebar" aria-label="Findings and changes" tabindex="-1">
            { filters(context, search) }
            <div class="scroller" ref={scroller} onkeydown={move_between_rows}>
                { heading("Findings", live.len()) }
                if live.is_empty() { <p class="remark">{ no_findings }</p> }
                { findings(context, live) }
                if !waived.is_empty() { { heading("Waived", waived.len()) }{ findings(context, waived) } }
                { remarks("Not visible in this plan", Icon::Hidden, &caveats) }
                { remarks("Policy notices", Icon::Lock, &notices) }
                { changes(context, list) }
                if !plan.changed_outputs.is_empty() {
                    { heading("Changed outputs", plan.changed_outputs.len()) }
                    { paged(plan.changed_outputs.clone(), FIRST_OUTPUTS, output) }
                }
            </div>
        </section>
    }
}

fn heading(title: &str, count: usize) -> Html {
    html! { <h3>{ title }{ " " }<span class="tally">{ words::number(count) }</span></h3> }
}

fn filters(context: &Context, search: &NodeRef) -> Html {
    let (filter, dispatcher) = (&context.state.filter, context.state.dispatcher());
    let dispatch = Callback::from(move |action| dispatcher.dispatch(action));
    let oninput = dispatch.reform(|event: InputEvent| {
        Action::Search(event.target_unchecked_into::<HtmlInputElement>().value())
    });

    let named = |module: &str| {
        (if module.is_empty() { "Root module" } else { module }.to_owned(), Some(module.to_owned()))
    };
    let mut modules = vec![("All modules".to_owned(), None)];
    modules.extend(module_choices(&context.index).into_iter().map(named));
    let module = modules.iter().position(|(_, module)| *module == filter.module).unwrap_or(0);
    let severities = [
        ("Any severity", None),
        ("Errors", Some(Severity::Error)),
        ("Warnings", Some(Severity::Warning)),
        ("Notes", Some(Severity::Note)),
    ];
    let severity =
        severities.iter().position(|&(_, severity)| severity == filter.severity).unwrap_or(0);
    let severities = severities.map(|(label, severity)| (label.to_owned(), severity)).into();
    html! {
        <div class="filters" role="search">
            <label class="search">
                { Icon::Search }
                <input ref={search} type="search" placeholder="Search" aria-label="Search addresses, attributes and findings"
                    spellcheck="false" value={filter.search.clone()} {oninput} />
                <kbd aria-hidden="true">{ "/" }</kbd>
            </label>
            { menu("Filter by module", modules, module, dispatch.reform(Action::FilterModule)) }
            { menu("Filter by severity", severities, severity, dispatch.reform(Action::FilterSeverity)) }
            if filter.is_active() {
                <button class="more" onclick={context.send(Action::ClearFilter)}>{ "Clear search and filters" }</button>
            }
        </div>
    }
}

fn findings(context: &Context, positions: Vec<usize>) -> Html {
    let listed = |positions: Vec<usize>| {
        let context = context.clone();
        paged(positions, FIRST_FINDINGS, move |&position| rows::finding(&context, position))
    };
    by_rule(&context.index, &positions).into_iter().map(listed).collect()
}

fn remarks(title: &str, icon: Icon, messages: &[&String]) -> Html {
    html! {
        if !messages.is_empty() {
            { heading(title, messages.len()) }
            for message in messages { <p class="remark">{ icon }<span>{ rows::with_commands(message) }</span></p> }
        }
    }
}

/// The units module by module, in the plan's order, with the root module first.
fn changes(context: &Context, list: &Shared<Folding>) -> Html {
    let total = list.units.iter().map(|unit| unit.members.len()).sum();
    let (rows, shared, own) = (list.by_module(), list.clone(), context.clone());
    let row = move |&(unit, starts_module): &(usize, bool)| {
        let unit = &shared.units[unit];
        html! { <>if starts_module { { module_heading(&own, &unit.module) } }{ change(&own, unit) }</> }
    };
    html! {
        <>
            { heading("Changes", total) }
            if total == 0 && context.state.filter.is_active() { <p class="remark">{ "None matches the filter." }</p> }
            { paged(rows, FIRST_CHANGES, row) }
        </>
    }
}

fn module_heading(context: &Context, module: &str) -> Html {
    let onclick = context.send(Action::CloseModule(module.to_owned()));
    html! {
        <button class="row module-row" aria-expanded="true" title={format!("Fold {module}")} {onclick}>
            { Icon::Chevron }<span class="name">{ module }</span>
        </button>
    }
}

fn change(context: &Context, unit: &Unit) -> Html {
    let focus = &context.focus;
    let has = |set: &[bool]| unit.members.iter().any(|&id| set[id]);
    let selected = has(&focus.selected);
    // Where room is short the type gives way, since the name tells rows apart.
    let (kind, name) = unit.name.split_at(unit.name.find('.').unwrap_or(0));
    let class = classes!(
        "row",
        "change-row",
        selected.then_some("selected"),
        (focus.chosen && has(&focus.lit)).then_some("lit")
    );
    let onclick = context.send(Action::Inspect(Selection::unit(&context.index, unit)));
    html! {
        <div class="unit">
            <button {class} aria-current={flag(selected)} title={unit.address()} {onclick}>
                { icon::action(unit.action) }<span class="unseen">{ words::action_class(unit.action) }</span>
                <span class="name"><span class="kind">{ kind }</span><span>{ name }</span></span>
                { rows::severity_badge(unit.severity) }
            </button>
            if let Some(fold) = &unit.fold {
                <button class="chip unfold" title="Unfold" onclick={context.send(Action::Unfold(fold.clone()))}>
                    <span class="unseen">{ format!("Unfold {} ", unit.name) }</span>
                    { format!("×{}", words::number(unit.members.len())) }{ Icon::Chevron }
                </button>
            }
        </div>
    }
}

fn move_between_rows(event: KeyboardEvent) {
    let stride = match event.key().as_str() {
        "ArrowDown" => 1,
        "ArrowUp" => -1,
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
