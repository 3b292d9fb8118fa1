//! A resource: its causes, its diff, its fixes and its links.

use planlens_core::report::{Cause, Change};
use yew::prelude::*;

use super::{comparison, diff, finding, list, location, origin, part, resources, surroundings};
use crate::model::index::ResourceId;
use crate::model::words;
use crate::ui::context::Context;
use crate::ui::{icon, rows};

pub fn page(context: &Context, id: ResourceId) -> Html {
    let index = &context.index;
    let (resource, change) = (&index.resources[id], index.change(id));
    let create_first = change.is_some_and(|change| change.create_before_destroy);
    let fixes = resource.findings.iter().map(|&n| finding::fix(context, &index.plan().findings[n]));
    html! {
        <>
            <p class="kicker">{ icon::action(resource.action) }{ words::action_sentence(resource.action, create_first) }</p>
            <h2 class="address">{ rows::wrapping(&resource.key) }</h2>
            if let Some(change) = change { { facts(change) } }
            { comparison::of_change(context, &resource.key) }
            { diff::attributes(context, id) }
            { findings(context, id) }
            { fixes.collect::<Html>() }
            if let Some(change) = change { { why(context, id, change) }{ origin::ways_to(context, &change.address) } }
            { surroundings::drift_of(context, &resource.key) }
            { resources(context, "Directly causes", resource.effects.clone()) }
            { list(context, "In the apply", resource.steps.clone(), |context, &step| rows::step(context, step)) }
            { links(context, "Depends on", |(user, used)| (user == id).then_some(used)) }
            { links(context, "Used by", |(user, used)| (used == id).then_some(user)) }
        </>
    }
}

pub fn findings(context: &Context, id: ResourceId) -> Html {
    super::findings(context, context.index.resources[id].findings.clone())
}

fn facts(change: &Change) -> Html {
    let facts = [
        change.previous_address.as_ref().map(|address| format!("Moved from {address}.")),
        change.imported.then(|| "Imported by this plan.".to_owned()),
        change
            .deposed
            .as_ref()
            .map(|_| "Left over from a create-first replacement that failed.".to_owned()),
        change
            .create_before_destroy_from
            .as_ref()
            .map(|block| format!("Inherits create_before_destroy from {block}.")),
    ];
    html! {
        <>
            { location(change.location.as_ref()) }
            for fact in facts.into_iter().flatten() { <p class="muted">{ fact }</p> }
        </>
    }
}

fn why(context: &Context, id: ResourceId, change: &Change) -> Html {
    let index = &context.index;
    let cause = |cause: &Cause| match cause.from.as_ref().and_then(|from| index.resource_id(from)) {
        Some(from) => rows::resource(context, from, &cause.message),
        None => html! { <p class="cause">{ rows::wrapping(&cause.message) }</p> },
    };
    let roots = change.root_causes.iter().filter_map(|address| index.resource_id(address));
    let distant = roots.filter(|root| *root != id && !index.resources[id].causes.contains(root));
    let causes = html! {
        <>
            { change.causes.iter().map(cause).collect::<Html>() }
            if change.more_causes { <p class="muted">{ "There are more causes than the report lists." }</p> }
        </>
    };
    html! {
        <>
            if !change.causes.is_empty() { { part("Why", causes) } }
            { resources(context, "It all starts at", distant.collect()) }
        </>
    }
}

/// The dependencies for which `other_end` gives a resource, each with its evidence.
fn links(
    context: &Context,
    title: &str,
    other_end: impl Fn((ResourceId, ResourceId)) -> Option<ResourceId>,
) -> Html {
    let ends = context.index.dependencies.iter().enumerate();
    let found = ends.filter_map(|(position, &ends)| Some((position, other_end(ends)?))).collect();
    list(context, title, found, |context, &(position, other)| {
        rows::resource(
            context,
            other,
            &words::evidence(&context.index.plan().dependencies[position]),
        )
    })
}
