//! A deposed object, a cycle, or a provider configured from something being replaced.

use super::Rule;
use super::support::fixes::in_words;
use super::support::wording::{list, shell_word, verb};
use super::support::{Context, Draft, Grip, Group};
use crate::plan::{Action, ResourceId};
use crate::report::{Op, Severity};

pub const RULE: Rule = Rule {
    id: "leftover",
    severity: Severity::Note,
    summary: "A deposed object, a cycle, or a provider configured from something being replaced.",
    what: "The plan deletes an object left by a failed apply, its steps wait for each other in a \
        circle, or a provider takes its settings from a resource that is replaced.",
    why: "A deposed object's delete fails again if something still uses it. A provider whose \
        settings are unknown falls back to its defaults, such as a cluster on localhost.",
    example: r#"provider "kubernetes" {
  host = aws_eks_cluster.main.endpoint # being replaced
}"#,
    fix: "Point what still uses a deposed object at its successor. Replace a provider's cluster \
        in an apply of its own, or keep the two in separate states.",
    covers: None,
    check,
};

fn check(cx: &Context<'_>) -> Vec<Draft> {
    let deposed = (0..cx.plan.resources.len()).filter_map(|id| deposed(cx, id));
    deposed.chain(cycle(cx)).chain(unsettled_providers(cx)).collect()
}

fn deposed(cx: &Context<'_>, id: ResourceId) -> Option<Draft> {
    let key = cx.resource(id).deposed.as_ref().filter(|_| cx.resource(id).is_destroyed())?;
    let address = cx.address(id);
    let why = "an earlier apply created its successor, then stopped before deleting it".to_owned();
    let held = cx.entries_of(id, |facts| &facts.in_use).find_map(|entry| {
        let blockers =
            cx.blockers(id, entry).into_iter().filter(|(grip, _)| *grip > Grip::Unordered);
        let related: Vec<_> = blockers.map(|(_, holder)| holder.id).collect();
        let is_held = !related.is_empty() || cx.log.confirms(id, Op::Delete, entry);
        Some((related, cx.draft(id, Op::Delete, entry).filter(|_| is_held)?))
    });
    let Some((related, draft)) = held else {
        return Some(Draft {
            message: format!("an old object of {address} (deposed {key}) is deleted"),
            why,
            op: Some(Op::Delete),
            fix: Some(in_words(
                "nothing, unless something outside this state still uses the old object",
            )),
            ..Draft::new(id, Severity::Note)
        });
    };
    let names = Some(cx.addresses(&related))
        .filter(|names| !names.is_empty())
        .unwrap_or("something".into());
    Some(Draft {
        message: format!(
            "an old object of {address} (deposed {key}) is deleted while {names} still {} it",
            verb("use", related.len().max(1))
        ),
        why,
        fix: Some(in_words(format!("point {names} at the current {address}, then apply"))),
        related,
        ..draft.failing()
    })
}

fn cycle(cx: &Context<'_>) -> Option<Draft> {
    let steps = cx.order.cycle();
    let related: Vec<_> = steps.iter().filter_map(|&step| cx.order.get(step).resource).collect();
    let draft = Draft {
        message: format!("{} steps wait for each other in a cycle, so none can run", steps.len()),
        why: format!(
            "the cycle is made of {}",
            list(steps.iter().map(|&step| cx.order.name(step)))
        ),
        expect: Some("Error: Cycle".into()),
        fix: Some(in_words(
            "split the change over two applies, or set \
                 create_before_destroy on all of these resources or on none",
        )),
        ..Draft::new(*related.first()?, Severity::Error)
    };
    let draft = Draft { related, ..draft };
    Some(match cx.order.assumptions().len() {
        0 => draft,
        _ => draft.hedged(
            "the order is inferred; terraform graph -plan=FILE -draw-cycles shows the real one",
        ),
    })
}

/// Providers that have objects to refresh or destroy, and take their settings from a replacement.
fn unsettled_providers(cx: &Context<'_>) -> Vec<Draft> {
    let drafts = cx.links.provider_inputs().filter_map(|(key, inputs)| {
        let is_replaced = |id: &ResourceId| cx.resource(*id).action == Action::Replace;
        let behind_reads = inputs.iter().filter(|&&id| cx.resource(id).action == Action::Read);
        let behind_reads = behind_reads
            .flat_map(|&id| cx.causes.of(id).direct.iter().filter_map(|cause| cause.from));
        let source = inputs.iter().copied().chain(behind_reads).find(is_replaced)?;
        let served = (0..cx.plan.resources.len()).filter(|&id| {
            let resource = cx.resource(id);
            resource.is_managed()
                && !resource.before.is_blank()
                && cx.block(id).is_some_and(|block| block.provider == key)
        });
        let (related, address): (Vec<_>, _) = (served.collect(), cx.address(source));
        (!related.is_empty()).then(|| Draft {
            message: format!("provider {key} is configured from {address}, which is replaced"),
            why: format!(
                "its settings are unknown until then, so it \
                 cannot reach {}. The cause: {}",
                cx.addresses(&related),
                cx.why(source)
            ),
            expect: Some(
                "a connection to the provider's default address, such as \
                 dial tcp 127.0.0.1:80: connection refused"
                    .into(),
            ),
            fix: Some(in_words(format!(
                "two applies: first with -target={}, then the rest. \
                 Separate states avoid this for good",
                shell_word(&address)
            ))),
            group: Group::Cause(address.clone()),
            related,
            ..Draft::new(source, Severity::Warning).likely()
        })
    });
    drafts.collect()
}
