//! Two objects need one name or slot at once.

mod predecessor;
mod refusal;
mod rivals;

use super::Rule;
use crate::finding::Hazard;
use crate::plan::{Action, ResourceId};
use crate::query::Context;
use crate::terms::Severity;

pub const RULE: Rule = Rule {
    id: "name-clash",
    severity: Severity::Error,
    summary: "Two objects need one name or slot at once.",
    what: "An object is created under a name that another still has: its own predecessor, another \
        resource that gives the name up too late, or one that keeps it.",
    why: "The create fails. Where the API overwrites instead, the apply succeeds and the old \
        object's delete then removes the new one.",
    example: r#"resource "aws_lb_target_group" "app" {
  name = "app"
  port = 8080 # changed

  lifecycle {
    create_before_destroy = true
  }
}"#,
    fix: "Let the provider generate the name from a prefix, or choose a new name. \
        `create_before_destroy` spreads to everything that a resource depends on, so the \
        setting may be on a dependent.",
    covers: Some(|facts| !facts.unique.is_empty()),
    check,
};

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let mut hazards = Vec::new();
    for ids in cx.managed_by_type() {
        let is_written = |id: &ResourceId| {
            cx.resource(*id).is_created() || cx.resource(*id).action == Action::Update
        };
        let Some(&sample) = ids.iter().find(|id| is_written(id)) else { continue };
        for entry in cx.unique(sample) {
            let written = ids.iter().copied().filter(is_written);
            hazards.extend(written.filter_map(|id| predecessor::clash(cx, id, entry)));
            hazards.extend(rivals::clashes(cx, ids, entry));
        }
    }
    Hazard::worst_of_each(hazards)
}
