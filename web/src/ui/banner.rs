//! The verdict, across the top.

use planlens_core::report::ChangeAction;
use yew::prelude::*;

use super::context::Context;
use super::icon::{self, Icon};
use super::rows::with_commands;
use super::widgets::flag;
use crate::model::state::Action;
use crate::model::words;

pub fn verdict(context: &Context) -> Html {
    let plan = context.index.plan();
    html! {
        <div class={classes!("verdict", plan.look().as_str())}>
            <span class="stamp">{ Icon::of(plan.look()) }{ words::look(plan.look()) }</span>
            <div class="story" role="status">
                <h2 class="headline">{ &plan.headline }</h2>
                for caveat in plan.caveats.iter().filter(|caveat| caveat.blocks) {
                    <p class="blocker">{ with_commands(&caveat.message) }</p>
                }
                if let Some(check) = plan.failed_checks.first() {
                    <p class="blocker">{ failed_checks(&check.message, plan.failed_checks.len()) }</p>
                }
            </div>
            { counts(context) }
        </div>
    }
}

fn failed_checks(first: &str, count: usize) -> String {
    match count - 1 {
        0 => first.to_owned(),
        more => format!("{first} (and {})", words::count(more, "more failed check")),
    }
}

/// Each count is also the filter for its action.
fn counts(context: &Context) -> Html {
    let plan = context.index.plan();
    let unknown =
        plan.changes.iter().filter(|change| change.action == ChangeAction::Unknown).count();
    let counts = [
        (ChangeAction::Replace, plan.counts.replace),
        (ChangeAction::Delete, plan.counts.delete),
        (ChangeAction::Update, plan.counts.update),
        (ChangeAction::Create, plan.counts.create),
        (ChangeAction::Read, plan.counts.read),
        (ChangeAction::Forget, plan.counts.forget),
        (ChangeAction::Move, plan.counts.moved),
        (ChangeAction::Import, plan.counts.imported),
        (ChangeAction::Unknown, unknown),
    ];
    html! {
        <div class="counts" role="group" aria-label="Filter by action">
            for (action, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
                <button
                    class="button count"
                    title="Filter by this action"
                    aria-pressed={flag(context.state.filter.actions.contains(&action))}
                    onclick={context.send(Action::ToggleFilter(action))}
                >
                    { icon::action(Some(action)) }<strong>{ words::number(count) }</strong>{ " " }{ action.as_str() }
                </button>
            }
        </div>
    }
}
