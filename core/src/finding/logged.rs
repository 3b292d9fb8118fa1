//! Sets predictions against what the log of the apply shows.

use rustc_hash::FxHashSet;

use super::{Group, Hazard};
use crate::query::{Context, Evidence};
use crate::terms::{Certainty, Op, Severity};
use crate::wording::{NO_REASON_GIVEN, error_text};

/// The rules whose advice is to avoid a delete, which comes too late once that is done.
const AGAINST_A_DELETE: [&str; 6] = [
    "import-replace",
    "index-shift",
    "missing-move",
    "outage",
    "unknown-replace",
    "unreviewed-delete",
];

/// What the log shows becomes certain. A failure that did not come is dropped, and so are guesses
/// at a failure that the log explains.
pub fn set_against_log(cx: &Context<'_>, by_rule: &mut [(&str, Vec<Hazard>)]) {
    if cx.plan.apply_log.is_none() {
        return;
    }
    let logged = by_rule.iter().flat_map(|(_, hazards)| hazards).filter(|it| it.is_logged());
    let explained: FxHashSet<_> = logged.map(|it| (it.about, it.op)).collect();
    let is_refuted = |hazard: &Hazard| {
        let step = hazard.about.resource().zip(hazard.op);
        let is_guess = hazard.certainty == Certainty::Possible && !hazard.is_logged();
        step.is_some_and(|(id, op)| cx.log.is_done(id, op))
            || is_guess && explained.contains(&(hazard.about, hazard.op))
    };
    for (rule, hazards) in by_rule {
        let standing = hazards.drain(..).filter(|it| !(it.fails && is_refuted(it)));
        let told = standing.map(|it| match it.op == Some(Op::Delete) && it.has_happened(cx) {
            true if !it.fails => after_its_delete(cx, rule, it),
            _ => with_evidence(cx, it),
        });
        *hazards = told.collect();
    }
}

fn after_its_delete(cx: &Context<'_>, rule: &str, hazard: Hazard) -> Hazard {
    // It shares no finding with those that can still be avoided.
    let cause = match &hazard.group {
        Group::Block => format!("{:?}", hazard.actor().map(|id| cx.index.block_of(id))),
        Group::Cause(cause) => cause.clone(),
    };
    let why = [hazard.why.as_str(), "The log shows the delete done"];
    Hazard {
        why: why[usize::from([NO_REASON_GIVEN, ""].contains(&why[0]))..].join(". "),
        group: Group::Cause(format!("done {cause} {:?}", hazard.gravity())),
        remedy: hazard.remedy.filter(|_| !AGAINST_A_DELETE.contains(&rule)),
        ..hazard
    }
}

fn with_evidence(cx: &Context<'_>, hazard: Hazard) -> Hazard {
    let (shown, hazard) = match hazard.evidence.clone() {
        Some(Evidence::Failed(error)) => (
            "The log shows the step failing".to_owned(),
            Hazard {
                severity: Severity::Error,
                if_shown: None,
                certainty: Certainty::Certain,
                expect: Some(error_text(&error)),
                check: None,
                ..hazard.failing()
            },
        ),
        Some(Evidence::Hanging(seconds)) if hazard.fails => (
            format!("The log ends with the step still running after {seconds} seconds"),
            Hazard { certainty: hazard.certainty.max(Certainty::Likely), ..hazard },
        ),
        _ => return hazard,
    };
    let gone = match cx.log.destroyed.as_slice() {
        [] => "nothing has been destroyed".to_owned(),
        ids => format!("the apply has already destroyed {}", cx.addresses(ids)),
    };
    Hazard { why: format!("{}. {shown}, and {gone}", hazard.why), ..hazard }
}
