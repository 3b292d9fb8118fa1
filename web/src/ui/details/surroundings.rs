//! An output, and what happened to an object outside Terraform.

use planlens_core::report::{ChangeAction, Drift};
use yew::prelude::*;

use super::{comparison, diff, findings, list, part};
use crate::model::words;
use crate::ui::context::Context;
use crate::ui::{icon, rows};

pub fn output(context: &Context, position: usize) -> Html {
    let plan = context.index.plan();
    let name = &plan.changed_outputs[position];
    let action = words::output_action(plan.outputs.get(position));
    let kicker = match action {
        ChangeAction::Create => "A new output",
        ChangeAction::Delete => "An output that is removed",
        _ => "An output that changes",
    };
    let address = format!("output.{name}");
    let tells =
        |&n: &usize| plan.origins[n].outputs.contains(name) && !plan.origins[n].only_restates();
    html! {
        <>
            <p class="kicker">{ icon::action(Some(action)) }{ kicker }</p>
            <h2 class="address">{ &address }</h2>
            { comparison::of_change(context, &address) }
            { output_diff(context, position) }
            { findings(context, context.index.findings_about(&address).to_vec()) }
            { list(context, "Origin", (0..plan.origins.len()).filter(tells).collect(), |context, &n| rows::origin(context, n)) }
        </>
    }
}

pub fn output_diff(context: &Context, position: usize) -> Html {
    let body = match context.index.plan().outputs.get(position..=position) {
        Some(row) => diff::card("Outputs".into(), row),
        None => html! { <p class="muted">{ "This report has only the output's name." }</p> },
    };
    part("Diff", body)
}

pub fn drift(context: &Context, position: usize) -> Html {
    let index = &context.index;
    let drift = &index.plan().drift[position];
    let action = if drift.deleted { ChangeAction::Delete } else { ChangeAction::Update };
    let (found, fate) = words::drift(drift);
    let changed = index.resource_id(&drift.address).filter(|&id| index.change(id).is_some());
    html! {
        <>
            <p class="kicker">
                { icon::action(Some(action)) }<strong>{ found }</strong>
                <span class={classes!("chip", drift.undone.then_some("warning"))}>{ fate }</span>
            </p>
            <h2 class="address">{ rows::wrapping(&drift.address) }</h2>
            if !drift.diff.is_empty() { { part("Drift", drift_diff(drift)) } }
            if let Some(id) = changed { { part("What the apply does", diff::linked(context, id)) } }
            else { <p class="muted untouched">{ "The apply does not touch it, and records it as it is now." }</p> }
            { findings(context, index.findings_about(&drift.address).to_vec()) }
        </>
    }
}

/// The drift of the object at this address, unless nobody caused it.
pub fn drift_of(context: &Context, address: &str) -> Html {
    let mut all = context.index.plan().drift.iter();
    let Some(drift) = all.find(|it| it.address == address && !it.incidental) else {
        return Html::default();
    };
    let (found, fate) = words::drift(drift);
    part(
        found,
        if drift.diff.is_empty() {
            html! { <p>{ fate }</p> }
        } else {
            drift_diff(drift)
        },
    )
}

fn drift_diff(drift: &Drift) -> Html {
    diff::card("In the state → found".into(), &drift.diff)
}
