//! What text and streams leave unseen, and whether the plan in them is whole.

use super::counts::Counts;
use super::fit::Misfit;
use super::record::Transcript;
use crate::plan::{ApplyLog, Plan, Resource, Trouble};
use crate::terms::{Caveat, CaveatCode};

const USE_JSON: &str = "For a full check, give the output of `terraform show -json tfplan`.";
pub const ENDS_EARLY: &str = "The log ends before the apply does.";

/// What a transcript turned out to hold.
pub struct Seen<'a> {
    /// What the plan's list of changes adds up to.
    pub listed: Counts,
    pub has_plan: bool,
    pub is_log: bool,
    pub has_error: bool,
    /// Why the log is not that of the plan before it.
    pub misfit: Option<Misfit>,
    pub plan: &'a Plan,
}

pub fn of(transcript: &Transcript, seen: &Seen<'_>) -> Vec<Caveat> {
    let mut caveats = transcript.extent.caveats(seen.plan);
    let mut add = |applies: bool, code, message: &str| {
        caveats.extend(applies.then(|| Caveat::new(code, message)));
    };
    if let Some(message) = missing_part(transcript, seen) {
        add(true, CaveatCode::Incomplete, &message);
    }
    let failure = match seen.plan.apply_log.as_ref().filter(|it| seen.is_log || it.ending.is_some())
    {
        Some(log) => apply_failure(log),
        None => "The run ended in an error, so changes may be missing. Mend it and plan again.",
    };
    add(seen.has_error, CaveatCode::Errored, failure);
    let hidden = match (transcript.is_stream, seen.has_plan) {
        (true, _) => {
            "The event stream has no values and no dependencies, so most rules cannot see what they need."
        }
        (false, true) => {
            "Plan text hides unchanged values and has no dependencies, so links and order are inferred."
        }
        (false, false) => {
            "A log shows only the steps that started, without their values or dependencies."
        }
    };
    let has_changes = seen.plan.resources.iter().any(Resource::is_change);
    add(has_changes, CaveatCode::HiddenValues, &format!("{hidden} {USE_JSON}"));
    caveats
}

/// The caveat on an apply that ended in an error.
pub fn apply_failure(log: &ApplyLog) -> &'static str {
    if log.error_of(Trouble::UnsavedState).is_some() {
        "The apply could not save its state, and applying again forks it. `planlens recover` gives the way out."
    } else if log.steps.is_empty() {
        "The apply failed, and its log shows no change made."
    } else {
        "The apply failed, so only some of the changes were made."
    }
}

fn missing_part(transcript: &Transcript, seen: &Seen<'_>) -> Option<String> {
    let is_whole_stream = transcript.is_stream && transcript.tool.version.is_some();
    let log = seen.plan.apply_log.as_ref().filter(|_| !seen.has_plan);
    let is_refused = log.is_some_and(|log| log.error_of(Trouble::StalePlan).is_some());
    // The apply of a saved plan prints no `Plan:` line, so its last line is the check.
    let (line, stated, shown) = match (transcript.summary, transcript.applied) {
        (Some(stated), _) => ("plan's summary", stated, seen.listed),
        // An apply's stream lists the changes after its version. An update may then leave no line.
        (None, _) if is_whole_stream && seen.has_plan && seen.is_log => {
            ("stream", seen.listed, seen.listed)
        }
        (None, Some(stated)) => {
            let shown = Counts::of(&seen.plan.resources);
            ("log's last line", Counts { import: 0, forget: 0, ..stated }, shown)
        }
        (None, None) if seen.is_log && !seen.has_plan => {
            return Some("The log has no plan and does not run to `Apply complete!`, so changes that never started are missing. Put the plan's text before it.".into());
        }
        (None, None) if is_refused => return None,
        (None, None) if seen.has_error && !seen.has_plan => {
            return Some("There is an error, but no plan. If an apply failed, give its log from the `Destroying...` or `Creating...` line on, which names the resource.".into());
        }
        (None, None) => {
            return Some("There is no `Plan:` summary line, so changes may be missing. Give the whole output, down to that line.".into());
        }
    };
    let totals = |counts: Counts| (counts.add, counts.change, counts.destroy);
    if totals(stated) != totals(shown)
        || stated.import > shown.import
        || stated.forget > shown.forget
    {
        let (stated, shown) = (describe(stated), describe(shown));
        Some(format!(
            "The {line} counts {stated}, but the input shows {shown}. Give the whole output."
        ))
    } else if transcript.damaged {
        Some("Lines inside the plan are cut out or could not be read, so values may be missing. Give the output as it was printed.".into())
    } else if let Some(misfit) = &seen.misfit {
        Some(format!("The log is not that of the plan before it, as {misfit}."))
    } else if seen.is_log && transcript.applied.is_none() && !seen.has_error {
        Some(ENDS_EARLY.into())
    } else {
        None
    }
}

fn describe(counts: Counts) -> String {
    let Counts { add, change, destroy, import, forget } = counts;
    let rare = [(import, "import"), (forget, "forget")].into_iter().filter(|(count, _)| *count > 0);
    let parts = [(add, "add"), (change, "change"), (destroy, "destroy")].into_iter().chain(rare);
    parts.map(|(count, verb)| format!("{count} to {verb}")).collect::<Vec<_>>().join(", ")
}
