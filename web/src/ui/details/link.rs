//! An edge: why it exists.

use yew::prelude::*;

use super::{list, part, resources};
use crate::model::index::ResourceId;
use crate::model::selection::Link;
use crate::model::words;
use crate::ui::context::Context;
use crate::ui::rows;

pub fn page(context: &Context, link: Link) -> Html {
    let index = &context.index;
    let name = |id: ResourceId| &index.resources[id].key;
    let (title, body) = match link {
        Link::Cause(from, to) => {
            let causes = index.change(to).into_iter().flat_map(|change| &change.causes);
            let own = causes.filter(|cause| {
                cause.from.as_ref().and_then(|a| index.resource_id(a)) == Some(from)
            });
            let body = html! {
                <>
                    for cause in own { <p class="cause">{ rows::wrapping(&cause.message) }</p> }
                    { evidence(context, from, to) }
                    { resources(context, "Cause and effect", vec![from, to]) }
                </>
            };
            (format!("{} changes because {} does", name(to), name(from)), body)
        }
        Link::Use(used, user) => {
            let body = html! { <>{ evidence(context, used, user) }{ resources(context, "Both ends", vec![used, user]) }</> };
            (format!("{} depends on {}", name(user), name(used)), body)
        }
        Link::Wait(first, then) => {
            let steps = &index.plan().steps;
            let ends = index.steps[first].resource.zip(index.steps[then].resource);
            let rule = words::ordering_rule(
                steps[first].op,
                steps[then].op,
                ends.is_some_and(|(a, b)| a == b),
            );
            let body = html! {
                <>
                    <p class="cause">{ rule }</p>
                    if let Some((a, b)) = ends.filter(|(a, b)| a != b) { { evidence(context, a, b) } }
                    { list(context, "In order", vec![first, then], |context, &step| rows::step(context, step)) }
                </>
            };
            (format!("{} waits for {}", steps[then].id, steps[first].id), body)
        }
    };
    html! { <><p class="kicker">{ "Why this arrow is here" }</p><h2>{ rows::wrapping(&title) }</h2>{ body }</> }
}

/// Every dependency between the two resources, in either direction.
fn evidence(context: &Context, a: ResourceId, b: ResourceId) -> Html {
    let dependencies = context.index.plan().dependencies.iter().zip(&context.index.dependencies);
    let between = dependencies.filter(|(_, ends)| [(a, b), (b, a)].contains(ends));
    let mut lines: Vec<String> = between
        .map(|(link, _)| format!("{} uses {}: {}.", link.from, link.to, words::evidence(link)))
        .collect();
    if lines.is_empty() {
        lines.push("The report lists no direct link: it runs through other resources, or through a module or block that holds both.".into());
    }
    part("Evidence", html! { for line in lines { <p>{ rows::wrapping(&line) }</p> } })
}
