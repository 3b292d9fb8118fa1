//! Several changes at once: a stack, a closed module, or changes that are alike.

use yew::prelude::*;

use super::{diff, findings, part};
use crate::model::fold::Unit;
use crate::model::index::ResourceId;
use crate::model::selection::Target;
use crate::model::state::Action;
use crate::model::words;
use crate::ui::context::Context;
use crate::ui::widgets::paged;
use crate::ui::{icon, rows};

const FIRST_MEMBERS: usize = 20;
/// Up to this many changes are shown with their diffs, and more with a line each.
const MOST_DIFFS: usize = 3;

pub fn stack(context: &Context, unit: &Unit) -> Html {
    let size = words::count(unit.members.len(), "resource");
    let kind =
        if unit.is_module() { format!("A module with {size}") } else { format!("{size}, stacked") };
    html! {
        <>
            <p class="kicker">{ icon::action(unit.action) }{ kind }</p>
            <h2 class="address">{ rows::wrapping(&unit.address()) }</h2>
            if let Some(fold) = &unit.fold {
                <button class="button" onclick={context.send(Action::Unfold(fold.clone()))}>{ "Unfold" }</button>
            }
            { findings_of(context, &unit.members) }
            { changes(context, "Resources", unit.members.clone()) }
        </>
    }
}

pub fn alike(context: &Context, group: usize) -> Html {
    let index = &context.index;
    let members = Target::Alike(group).resources(index);
    let first = members.first().and_then(|&id| index.change(id));
    let (action, create_first) =
        (first.map(|it| it.action), first.is_some_and(|it| it.create_before_destroy));
    html! {
        <>
            <p class="kicker">{ icon::action(action) }{ words::action_sentence(action, create_first) }</p>
            <h2>{ format!("{} change alike", words::count(members.len(), "resource")) }</h2>
            { part("Diff", shared_diff(context, group, members.len())) }
            { findings_of(context, &members) }
            { part("Resources", members_list(context, members, |context, id| rows::resource(context, id, ""))) }
        </>
    }
}

fn shared_diff(context: &Context, group: usize, size: usize) -> Html {
    let subject = format!("In each of {}", words::count(size, "resource"));
    diff::card(subject.into(), &context.index.plan().alike[group].diff)
}

pub fn findings_of(context: &Context, ids: &[ResourceId]) -> Html {
    let all = ids.iter().flat_map(|&id| &context.index.resources[id].findings);
    let mut positions: Vec<usize> = all.copied().collect();
    positions.sort_unstable();
    positions.dedup();
    findings(context, positions)
}

/// What happens to each: in full if they are few or all alike, and otherwise in a line.
pub fn changes(context: &Context, title: &str, ids: Vec<ResourceId>) -> Html {
    let holds_all = |members: &[usize]| ids.iter().all(|id| members.binary_search(id).is_ok());
    let group = context.index.plan().alike.iter().position(|it| holds_all(&it.changes));
    let body = match group {
        _ if ids.is_empty() => return Html::default(),
        _ if ids.len() <= MOST_DIFFS => ids.iter().map(|&id| diff::linked(context, id)).collect(),
        Some(group) => html! {
            <>
                { shared_diff(context, group, ids.len()) }
                { members_list(context, ids, |context, id| rows::resource(context, id, "")) }
            </>
        },
        None => members_list(context, ids, rows::change),
    };
    part(title, body)
}

fn members_list(
    context: &Context,
    ids: Vec<ResourceId>,
    row: fn(&Context, ResourceId) -> Html,
) -> Html {
    let context = context.clone();
    paged(ids, FIRST_MEMBERS, move |&id| row(&context, id))
}
