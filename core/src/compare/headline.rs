//! A comparison in a sentence or two.

use super::{Depth, Outcome, PlanComparison, Status};
use crate::wording::count;

pub fn of(outcome: Outcome, plans: &[PlanComparison], errors: usize, depth: Depth) -> String {
    let subject = match depth {
        Depth::Values => "The plan",
        Depth::Shape => "In addresses and actions, the plan",
    };
    let verdict = match outcome {
        Outcome::Same => format!("{subject} is the same"),
        Outcome::Less => format!("{subject} does less"),
        Outcome::Unsure => "Cannot tell whether the plan is the same".into(),
        Outcome::Different => format!("{subject} does more or something else"),
    };
    let changes = plans.iter().flat_map(|plan| &plan.changes);
    let those = |status| changes.clone().filter(|it| it.status == status).count();
    let mut parts = Vec::new();
    for (number, words) in [
        (those(Status::New), "new"),
        (those(Status::Different), "different"),
        (those(Status::Unsure), "in doubt"),
        (those(Status::Less), "done in part"),
        (those(Status::Gone), "gone"),
        (plans.iter().map(|plan| plan.same).sum(), "the same"),
    ] {
        if number > 0 {
            let amount =
                if parts.is_empty() { count(number, "change") } else { number.to_string() };
            parts.push(if outcome == Outcome::Same { amount } else { format!("{amount} {words}") });
        }
    }
    let missing = plans.iter().filter(|plan| plan.current.is_none()).count();
    parts.extend((missing > 0).then(|| count(missing, "plan") + " missing"));
    parts.extend((errors > 0).then(|| count(errors, "input") + " not read"));
    match outcome {
        _ if !parts.is_empty() => format!("{verdict}: {}.", parts.join(", ")),
        Outcome::Same => format!("{verdict}: no changes."),
        _ => format!("{verdict}."),
    }
}
