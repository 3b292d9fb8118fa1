//! The verdict, across the top.

use planlens_core::report::{Caveat, CaveatCode, ChangeAction, Look, Severity};
use yew::prelude::*;

use super::context::Context;
use super::icon::{self, Icon};
use super::rows::with_commands;
use super::widgets::flag;
use crate::model::state::Action;
use crate::model::words;

/// A headline of more bytes than this is set smaller, to leave the panes their height.
const LONG_HEADLINE: usize = 130;

pub fn verdict(context: &Context) -> Html {
    let (report, plan) = (context.index.report(), context.index.plan());
    let is_one_of_several = report.plans.len() + report.errors.len() > 1;
    html! {
        <div class={classes!("verdict", report.look().as_str())}>
            <span class="stamp">{ Icon::of(report.look()) }{ context.index.verdict() }</span>
            <div class="story" role="status">
                if is_one_of_several {
                    <p class={classes!("own-look", plan.look().as_str())}>
                        { Icon::of(plan.look()) }<span>{ format!("{}: {}", plan.source, words::look(plan.look()).to_lowercase()) }</span>
                        if report.plans.len() > 1 && plan.look() != report.look() {
                            <span class="muted">{ format!("· the verdict is for all {} plans", words::number(report.plans.len())) }</span>
                        }
                    </p>
                }
                <h2 class={classes!("headline", (plan.headline.len() > LONG_HEADLINE).then_some("long"))}>{ &plan.headline }</h2>
                for caveat in plan.caveats.iter().filter(|caveat| is_pressing(caveat)) {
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

/// Whether it belongs beside the verdict, and not in the list. A plan made on old values is not the
/// one that will be applied.
pub fn is_pressing(caveat: &Caveat) -> bool {
    caveat.blocks || caveat.code == CaveatCode::StaleInputs
}

fn failed_checks(first: &str, count: usize) -> String {
    match count - 1 {
        0 => first.to_owned(),
        more => format!("{first} (and {})", words::count(more, "more failed check")),
    }
}

/// The warnings that a blocked verdict leaves out, as a filter.
fn warnings(context: &Context) -> Html {
    let findings = context.index.plan().findings.iter();
    let count = findings
        .filter(|it| it.severity == Severity::Warning && it.waived.is_none() && !it.blocks)
        .count();
    let is_on = context.state.filter.severity == Some(Severity::Warning);
    let onclick = context.send(Action::FilterSeverity((!is_on).then_some(Severity::Warning)));
    html! {
        if count > 0 && context.index.report().look() == Look::Blocked {
            <button class="button count" title="Show only warnings" aria-pressed={flag(is_on)} {onclick}>
                { icon::severity(Severity::Warning) }<strong>{ words::number(count) }</strong>{ if count == 1 { " warning" } else { " warnings" } }
            </button>
        }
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
        <div class="counts" role="group" aria-label="Filter by count">
            { warnings(context) }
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
