//! A template changes, but running instances keep the old one.

use super::Rule;
use crate::catalog::Entry;
use crate::catalog::sections::Rollout;
use crate::condition::{Subject, Truth, changes};
use crate::finding::Hazard;
use crate::plan::{Action, ResourceId};
use crate::query::{Context, Holder};
use crate::remedy::Remedy;
use crate::terms::{Op, Severity};
use crate::wording::and_then;

pub const RULE: Rule = Rule {
    id: "stale-rollout",
    severity: Severity::Note,
    summary: "A template changes, but running instances keep the old one.",
    what: "A group gets a new launch template or configuration, and nothing in the plan replaces \
        the instances that it runs.",
    why: "The apply succeeds, yet the change reaches only instances that start later.",
    example: r#"resource "aws_autoscaling_group" "agents" {
  launch_configuration = aws_launch_configuration.agent.name # being replaced
}"#,
    fix: "Add an `instance_refresh` block or an update policy to the group, or roll it after the \
        apply.",
    covers: Some(|facts| !facts.rollout.is_empty()),
    check,
};

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let revised =
        cx.entries(|facts| &facts.rollout).filter(|&(id, entry)| is_revised(cx, id, entry));
    let groups = revised.flat_map(|(id, entry)| {
        cx.holders(id, &entry.with)
            .into_iter()
            .filter_map(move |group| stale(cx, id, &group, entry))
    });
    Hazard::worst_of_each(groups)
}

/// Whether the template changes in a way that matters to its instances.
fn is_revised(cx: &Context<'_>, id: ResourceId, entry: &Entry<Rollout>) -> bool {
    let resource = cx.resource(id);
    match resource.action {
        Action::Update => {
            entry.detail.revisions.iter().any(|path| changes(resource, path) == Truth::True)
        }
        Action::Replace => !entry.detail.only_revisions,
        _ => false,
    }
}

fn stale(
    cx: &Context<'_>,
    template: ResourceId,
    group: &Holder<'_>,
    entry: &Entry<Rollout>,
) -> Option<Hazard> {
    let resource = Some(cx.resource(group.id)).filter(|resource| !resource.is_destroyed())?;
    let subject = Subject { other: resource.planned(), ..cx.subject(template) };
    // A value that is not known yet means that the group follows the revision.
    if entry.detail.only_revisions && entry.holds(&subject) != Truth::True {
        return None;
    }
    Some(Hazard {
        message: format!(
            "the instances that {} runs now do not get the new {}",
            cx.address(group.id),
            cx.address(template)
        ),
        why: "a template applies only to instances that start \
             later, and nothing here replaces the others"
            .to_owned()
            + &and_then(": ", entry.effect.as_deref()),
        remedy: Some(Remedy::words(
            entry.advice.as_deref().unwrap_or("replace the running instances after the apply"),
        )),
        related: vec![template],
        follows: Some(template),
        ..cx.hazard_with(group.id, Op::Update, entry, &subject)?.at_most(Severity::Note)
    })
}
