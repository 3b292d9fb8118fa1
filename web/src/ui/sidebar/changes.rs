//! The changes: updates that are alike as one row, then the others module by module.

use planlens_core::report::ChangeAction;
use yew::prelude::*;

use super::heading;
use crate::model::fold::Unit;
use crate::model::index::ResourceId;
use crate::model::selection::{Selection, Target};
use crate::model::state::Action;
use crate::model::{gist, words};
use crate::ui::context::Context;
use crate::ui::icon::{self, Icon};
use crate::ui::widgets::{flag, paged_to};
use crate::ui::{comparing, rows};

const FIRST_CHANGES: usize = 200;
const FIRST_GROUPS: usize = 20;

pub fn changes(context: &Context) -> Html {
    let (review, focus) = (&context.review, &context.focus);
    let own = context.clone();
    let group = move |&position: &usize| html! { <Alike context={own.clone()} {position} /> };
    let own = context.clone();
    let row = move |&(unit, starts_module): &(usize, bool)| {
        let unit = &own.review.folding.units[unit];
        html! { <>if starts_module { { module_heading(&own, &unit.module) } }{ self::unit(&own, unit) }</> }
    };
    let main = focus.main.filter(|_| focus.chosen);
    let main_group =
        main.and_then(|id| review.alike.iter().position(|it| it.members.contains(&id)));
    let main_unit = main.and_then(|id| review.folding.unit_of[id]);
    let main_row = review.units.iter().position(|&(unit, _)| Some(unit) == main_unit);
    html! {
        <>
            { heading("Changes", review.changes) }
            if review.changes == 0 && context.state.filter.is_active() { <p class="remark">{ "None matches the filter." }</p> }
            { paged_to((0..review.alike.len()).collect(), FIRST_GROUPS, main_group, group) }
            { paged_to(review.units.clone(), FIRST_CHANGES, main_row, row) }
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

fn unit(context: &Context, unit: &Unit) -> Html {
    let change = context.index.change(unit.members[0]).filter(|_| unit.fold.is_none());
    let gist = change.map(|change| gist::of_change(change, &context.review.matches.search));
    html! {
        <div class="unit">
            { row(context, unit, Selection::unit(&context.index, unit), &gist.unwrap_or_default()) }
            if let Some(fold) = &unit.fold { { unfold(unit, false, context.send(Action::Unfold(fold.clone()))) } }
        </div>
    }
}

fn row(context: &Context, unit: &Unit, selection: Selection, gist: &str) -> Html {
    let focus = &context.focus;
    let has = |set: &[bool]| unit.members.iter().any(|&id| set[id]);
    // These have rows of their own.
    let is_elsewhere =
        matches!(focus.target, Some(Target::Origin(_) | Target::Drift(_) | Target::Recovery));
    let selected = has(&focus.selected) && !is_elsewhere;
    // Where room is short the type gives way, since the name tells rows apart.
    let (kind, name) = unit.name.split_at(unit.name.find('.').unwrap_or(0));
    let class = classes!(
        "row",
        "change-row",
        selected.then_some("selected"),
        (focus.chosen && has(&focus.lit)).then_some("lit")
    );
    html! {
        <button {class} aria-current={flag(selected)} title={unit.address()} onclick={context.send(Action::Inspect(selection))}>
            { icon::action(unit.action) }<span class="unseen">{ words::action_class(unit.action) }</span>
            <span class="text">
                <span class="name">if !kind.is_empty() { <span class="kind">{ kind }</span> }<span>{ name }</span></span>
                { rows::gist(gist) }
            </span>
            { comparing::mark(unit.members.iter().filter_map(|&id| context.index.resources[id].compared).max()) }
            { rows::severity_badge(unit.severity) }
        </button>
    }
}

fn unfold(unit: &Unit, open: bool, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button class="chip unfold" title="Unfold" aria-expanded={flag(open)} {onclick}>
            <span class="unseen">{ format!("Unfold {} ", unit.name) }</span>
            { format!("×{}", words::number(unit.members.len())) }{ Icon::Chevron }
        </button>
    }
}

#[derive(PartialEq, Properties)]
struct AlikeProps {
    context: Context,
    /// Among the review's groups.
    position: usize,
}

#[component]
fn Alike(AlikeProps { context, position }: &AlikeProps) -> Html {
    let open = use_state(|| false);
    let index = &context.index;
    let Some(alike) = context.review.alike.get(*position) else { return Html::default() };
    let whole = updates(context, "Alike updates".into(), alike.members.clone());
    let gist = gist::of_rows(&index.plan().alike[alike.group].diff, &context.review.matches.search);
    let own = context.clone();
    let member = move |&id: &ResourceId| {
        let unit = updates(&own, own.index.resources[id].key.clone(), vec![id]);
        row(&own, &unit, Selection::resource(&own.index, id), "")
    };
    let (is_open, selection) = (*open, Selection::alike(index, alike.group));
    html! {
        <div class="alike">
            <div class="unit">
                { row(context, &whole, selection, &gist) }
                { unfold(&whole, is_open, Callback::from(move |_| open.set(!is_open))) }
            </div>
            if is_open { <div class="members">{ paged_to(alike.members.clone(), FIRST_CHANGES, None, member) }</div> }
        </div>
    }
}

fn updates(context: &Context, name: String, members: Vec<ResourceId>) -> Unit {
    let severity = members.iter().filter_map(|&id| context.index.resources[id].severity).max();
    Unit {
        module: String::new(),
        name,
        action: Some(ChangeAction::Update),
        severity,
        members,
        fold: None,
    }
}
