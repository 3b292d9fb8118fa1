//! A finding: why, when, what to expect, and the fix.

use planlens_core::report::{Aftermath, Finding, Fix, Waived};
use yew::prelude::*;

use super::{diff, location, part, resources, step};
use crate::model::selection::Selection;
use crate::model::state::Action;
use crate::ui::context::Context;
use crate::ui::{icon, rows, widgets};

pub fn page(context: &Context, position: usize) -> Html {
    let index = &context.index;
    let finding = &index.plan().findings[position];
    let prose = |title: &str, text: Option<&String>| {
        let text = text.filter(|text| !text.is_empty());
        text.map(|text| part(title, html! { <p>{ rows::wrapping(text) }</p> })).unwrap_or_default()
    };
    let involved = std::iter::once(&finding.address).chain(&finding.related);
    html! {
        <>
            <p class="kicker">
                { icon::severity(finding.severity) }
                <strong>{ &finding.rule }</strong>
                <span class={classes!("chip", finding.severity.as_str())}>{ finding.severity.as_str() }</span>
                <span class="chip" title="How sure planlens is">{ finding.certainty.as_str() }</span>
            </p>
            <h2>{ rows::wrapping(&finding.message) }</h2>
            { location(finding.location.as_ref()) }
            if let Some(waived) = &finding.waived { { waiver(waived) } }
            { prose("Why", Some(&finding.why)) }
            if let Some(when) = &finding.when { { part("When", timing(context, position, when)) } }
            if let Some(expect) = &finding.expect { { part("Expect", html! { <p class="expect">{ expect }</p> }) } }
            { prose("Check by hand", finding.check.as_ref()) }
            if let Some(way_out) = &finding.fix { { fix(way_out) } }
            if let Some(id) = context.focus.main { { diff::attributes(context, id) } }
            { resources(context, "Involved", involved.filter_map(|address| index.resource_id(address)).collect()) }
            { footer(finding) }
        </>
    }
}

fn waiver(waived: &Waived) -> Html {
    let until = waived.expires.as_ref().map(|day| format!(" until {day}")).unwrap_or_default();
    html! { <p class="waiver"><strong>{ format!("Waived{until}: ") }</strong>{ &waived.reason }</p> }
}

fn timing(context: &Context, position: usize, when: &Aftermath) -> Html {
    let onclick = context.send(Action::ShowInOrder(Selection::finding(&context.index, position)));
    html! {
        <>
            <p>
                <button class="link" title="Show in the Order view" {onclick}>{ format!("Step {} of {}", when.wave, when.waves) }</button>
                { ": " }{ rows::wrapping(&when.step) }
            </p>
            { step::split(context, false) }
        </>
    }
}

pub fn fix(fix: &Fix) -> Html {
    let staged = fix.stages.len() > 1;
    let body = html! {
        <div class="fix">
            <p>{ rows::wrapping(&fix.summary) }</p>
            for (number, stage) in (1..).zip(&fix.stages) {
                if staged || !stage.description.is_empty() {
                    <p>
                        if staged { <span class="chip">{ format!("Apply {number}") }</span>{ " " } }
                        { rows::wrapping(&stage.description) }
                    </p>
                }
                if let Some(code) = &stage.code { { widgets::code(code) } }
            }
        </div>
    };
    part("Fix", body)
}

fn footer(finding: &Finding) -> Html {
    // A saved report could hold any scheme, such as `javascript:`.
    let reference = finding.reference.clone().filter(|url| url.starts_with("https://"));
    html! {
        <p class="footer">
            if let Some(href) = reference {
                <a {href} target="_blank" rel="noopener noreferrer">{ "Source of this rule" }</a>
            }
            if !finding.fingerprint.is_empty() { <span>{ format!("Fingerprint {}", finding.fingerprint) }</span> }
        </p>
    }
}
