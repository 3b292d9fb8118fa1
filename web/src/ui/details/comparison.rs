//! How the plan differs from the one that it is compared with.

use planlens_core::compare::{AttributeDifference, ChangeDifference};
use planlens_core::render::attribute_difference;
use yew::prelude::*;

use super::{FIRST_LINKS, list, part};
use crate::model::comparison::Comparison;
use crate::ui::context::Context;
use crate::ui::icon::Icon;
use crate::ui::widgets::paged;
use crate::ui::{comparing, rows};

/// Longer values are cut to the part that differs.
const LONGEST_VALUE: usize = 200;

pub fn page(context: &Context, comparison: &Comparison) -> Html {
    let result = &comparison.result;
    let change = |context: &Context, &position: &usize| {
        let all = context.index.comparison.iter().map(|it| &it.result.changes[position]);
        all.map(|it| html! { <>{ rows::changed_since(context, it) }{ attributes(it) }</> })
            .collect()
    };
    let remark = |_: &Context, text: &String| html! { <p>{ rows::with_commands(text) }</p> };
    html! {
        <>
            <p class="kicker">
                { Icon::of(comparing::look(result.outcome)) }<strong>{ "Compared with" }</strong>{ &comparison.reviewed }
            </p>
            <h2>{ &comparison.headline }</h2>
            { list(context, "In doubt", result.doubts.clone(), remark) }
            { list(context, "Findings", result.findings.clone(), rows::found_since) }
            { list(context, "Changes", (0..result.changes.len()).collect(), change) }
            { list(context, "Not compared", result.notices.clone(), remark) }
        </>
    }
}

/// How one change differs, if it does. `key` is a resource's, or `output.NAME`.
pub fn of_change(context: &Context, key: &str) -> Html {
    let comparison = context.index.comparison.as_ref();
    let Some(change) = comparison.and_then(|it| it.change(key)) else { return Html::default() };
    let body = html! {
        <><p>{ comparing::mark(Some(change.status)) }{ format!(" It {}.", change.message) }</p>{ attributes(change) }</>
    };
    part("Against the other plan", body)
}

fn attributes(change: &ChangeDifference) -> Html {
    let line = |attribute: &AttributeDifference| {
        html! { <p class="compared-value">{ attribute_difference(attribute, LONGEST_VALUE) }</p> }
    };
    paged(change.attributes.clone(), FIRST_LINKS, line)
}
