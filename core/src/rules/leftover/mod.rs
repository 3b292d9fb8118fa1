//! A deposed object, a cycle, or a provider configured from something being replaced.

mod cycle;
mod deposed;
mod provider;

use super::Rule;
use crate::finding::Hazard;
use crate::query::Context;
use crate::terms::Severity;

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

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    deposed::check(cx).chain(cycle::check(cx)).chain(provider::check(cx)).collect()
}
