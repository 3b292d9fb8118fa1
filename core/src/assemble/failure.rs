//! Says where a run stopped, whether or not any rule knows its error.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Analysis;
use crate::plan::{ApplyLog, LoggedStep, Outcome};
use crate::wording::list_if_any;

/// The sentences that follow the message of the `errored` caveat.
pub fn places(analysis: &Analysis<'_>) -> Vec<String> {
    let plan = analysis.plan;
    let protected = plan.resources.iter().filter(|it| it.is_protected).map(|it| &it.address);
    let mut told: FxHashSet<_> = protected.clone().collect();
    let others = plan.stopped_at.iter().filter(|address| told.insert(address));
    let planning = [
        list_if_any(protected)
            .map(|names| format!("`prevent_destroy` forbids the delete of {names}.")),
        list_if_any(others).map(|names| format!("The error is at {names}.")),
    ];
    let applying = plan.apply_log.iter().flat_map(|log| steps(analysis, log));
    planning.into_iter().chain(applying).flatten().collect()
}

fn steps(analysis: &Analysis<'_>, log: &ApplyLog) -> [Option<String>; 2] {
    let waves: FxHashMap<_, _> =
        analysis.order.steps().map(|it| ((it.resource, it.op), it.wave)).collect();
    let describe = |step: &LoggedStep| {
        let wave = waves.get(&(Some(step.resource), step.op));
        let number = wave.map(|wave| format!(" (step {wave})")).unwrap_or_default();
        format!("the {} of {}{number}", step.op.as_str(), analysis.index.addresses[step.resource])
    };
    let list = |is_meant: fn(&Outcome) -> bool| {
        list_if_any(log.steps.iter().filter(|step| is_meant(&step.outcome)).map(describe))
    };
    [
        list(|outcome| matches!(outcome, Outcome::Failed(_)))
            .map(|steps| format!("It failed at {steps}.")),
        list(|outcome| matches!(outcome, Outcome::Running { .. }))
            .map(|steps| format!("It did not finish {steps}.")),
    ]
}
