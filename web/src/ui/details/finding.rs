//! A finding: why, when, what to expect, and the fix.

use planlens_core::report::{Aftermath, Downtime, Finding, FindingSubject, Mention, Waived};
use yew::prelude::*;

use super::{diff, list, location, origin, part, resources, step, surroundings};
use crate::model::selection::Selection;
use crate::model::state::Action;
use crate::ui::context::Context;
use crate::ui::{icon, rows, widgets};

pub fn page(context: &Context, position: usize) -> Html {
    let index = &context.index;
    let finding = &index.plan().findings[position];
    let prose = |title: &str, text: Option<&String>| {
        let text = text.filter(|text| !text.is_empty());
        text.map(|text| part(title, html! { <p>{ rows::with_commands(text) }</p> }))
            .unwrap_or_default()
    };
    let is_resource = matches!(finding.subject, FindingSubject::Resource | FindingSubject::Drift);
    let involved = is_resource.then_some(&finding.address).into_iter().chain(&finding.related);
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
            if let Some(expect) = &finding.expect { { part("Expect", html! { <p class="expect">{ expect }</p> }) } }
            { prose("Check by hand", finding.check.as_ref()) }
            { evidence(context, finding) }
            { fix(context, finding) }
            if let Some(downtime) = &finding.downtime { { outage(context, downtime) } }
            if let Some(when) = &finding.when { { part("When", timing(context, position, when)) } }
            { origin::ways_to(context, &finding.address) }
            { resources(context, "Involved", involved.filter_map(|address| index.resource_id(address)).collect()) }
            { footer(finding) }
        </>
    }
}

/// The start of the diff that it is about, short enough to keep the fix in sight.
fn evidence(context: &Context, finding: &Finding) -> Html {
    let plan = context.index.plan();
    let output = finding
        .address
        .strip_prefix("output.")
        .filter(|_| finding.subject == FindingSubject::Output);
    html! {
        <>
            if let Some(n) = plan.changed_outputs.iter().position(|it| Some(it.as_str()) == output) {
                { surroundings::output_diff(context, n) }
            }
            if let Some(id) = context.focus.main { { diff::start_of_attributes(context, id) } }
            if finding.subject == FindingSubject::Drift { { surroundings::drift_of(context, &finding.address) } }
        </>
    }
}

fn outage(context: &Context, downtime: &Downtime) -> Html {
    let index = &context.index;
    let until = downtime.until.iter().filter(|until| **until != downtime.from);
    let steps = std::iter::once(&downtime.from).chain(until).filter_map(|id| index.step_id(id));
    let title = match &downtime.until {
        None => "Down from this step on",
        Some(until) if *until == downtime.from => "Down during this step",
        Some(_) => "Down between these steps",
    };
    html! {
        <>
            { list(context, title, steps.collect(), |context, &step| rows::step(context, step)) }
            { resources(context, "Needed meanwhile by", downtime.dependents.iter().filter_map(|it| index.resource_id(it)).collect()) }
        </>
    }
}

fn waiver(waived: &Waived) -> Html {
    let until = waived.expires.as_ref().map(|day| format!(" until {day}")).unwrap_or_default();
    html! { <p class="waiver"><strong>{ format!("Waived{until}: ") }</strong>{ waived.grounds() }</p> }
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

pub fn fix(context: &Context, finding: &Finding) -> Html {
    let Some(fix) = &finding.fix else { return Html::default() };
    let staged = fix.stages.len() > 1;
    let body = html! {
        <div class="fix">
            <p>{ with_mentions(context, &fix.summary, &finding.mentions) }</p>
            for (number, stage) in (1..).zip(&fix.stages) {
                if staged || !stage.description.is_empty() {
                    <p>
                        if staged { <span class="chip">{ format!("Apply {number}") }</span>{ " " } }
                        { rows::with_commands(&stage.description) }
                    </p>
                }
                if let Some(code) = &stage.code { { widgets::code(code) } }
            }
        </div>
    };
    part("Fix", body)
}

/// The text, with each "RULE finding" as a link to it.
fn with_mentions(context: &Context, mut text: &str, mentions: &[Mention]) -> Html {
    let mut pieces = Vec::new();
    for Mention { rule, fingerprint } in mentions {
        let name = format!("{rule} finding");
        let other =
            context.index.plan().findings.iter().position(|it| it.fingerprint == *fingerprint);
        let (Some(other), Some((before, rest))) = (other, text.split_once(&name)) else { continue };
        let onclick = context.send(Action::Inspect(Selection::finding(&context.index, other)));
        pieces.extend([
            rows::with_commands(before),
            html! { <button class="link" {onclick}>{ name }</button> },
        ]);
        text = rest;
    }
    pieces.into_iter().chain([rows::with_commands(text)]).collect()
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
