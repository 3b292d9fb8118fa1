//! Sets the log of an apply against its plan: what became of each step, what that leaves broken,
//! what to do, and what the next plan will show.

mod broken;
mod commands;
mod course;
mod fate;
mod next_plan;

use self::course::Course;
use crate::mask::Quoter;
use crate::plan::{Ending, Plan, Secrets, Trouble};
use crate::query::Context;
use crate::report::{ApplyOutcome, Recovery, Step, StepStatus};
use crate::wording::count;

/// Gives the steps their statuses and errors too. `None` for a plan that was not applied.
pub fn of(cx: &Context<'_>, secrets: &Secrets, steps: &mut [Step]) -> Option<Recovery> {
    let log = cx.plan.apply_log.as_ref()?;
    let course = Course::new(cx, log, log.ending?);
    // A log that comes up in a check by itself has nothing to tell its secrets by.
    let quotes = course.has_errors() && (log.is_given || !cx.hides_values());
    let quoter = quotes.then(|| Quoter::new(cx.plan, secrets));
    for (id, step) in steps.iter_mut().enumerate() {
        step.status = course.statuses[id];
        step.error = quoter.as_ref().zip(course.errors.get(&id)).map(|(quoter, errors)| {
            errors.iter().map(|error| quoter.quote(error)).collect::<Vec<_>>().join("\n")
        });
    }
    let errors = quoter.iter().flat_map(|quoter| {
        course.loose.iter().filter(|it| it.trouble != Some(Trouble::Halted)).map(|error| {
            // The rest is Terraform's own advice, which the commands give in their order.
            let cause = ADVICE.iter().filter_map(|words| error.message.find(words)).min();
            let cause = cause.filter(|_| error.trouble.is_some()).unwrap_or(error.message.len());
            // Its key may hold a secret, and only the plan's own addresses are masked.
            let place = error.address.iter().map(|address| address.block() + ": ");
            place.chain([quoter.quote(&error.message[..cause])]).collect::<String>()
        })
    });
    let outcome = outcome(&course);
    let fates = fate::of_changes(cx, &course);
    let broken = broken::list(cx, &course, &fates);
    let next_plan = next_plan::predict(cx, &course, &fates);
    Some(Recovery {
        log: log.name.clone(),
        outcome,
        summary: summary(outcome, &course),
        without_plan: log.hides_unstarted(),
        commands: commands::list(cx, &course, &fates, &broken, &next_plan),
        broken,
        errors: errors.collect(),
        next_plan,
    })
}

/// Where the advice starts in an error about the state or its lock.
const ADVICE: [&str; 5] = [
    "Lock Info:",
    "Terraform acquires",
    "OpenTofu acquires",
    "The error shown",
    "The errors shown",
];

/// Says so, if the log holds more than this plan's apply.
pub fn notice(plan: &Plan) -> Option<String> {
    let log = plan.apply_log.as_ref().filter(|log| log.other_runs > 0)?;
    let (name, others) = (log.name.as_ref()?, count(log.other_runs, "other run"));
    Some(format!("{name} also holds {others}; `planlens recover` on that file alone shows all"))
}

fn outcome(course: &Course<'_>) -> ApplyOutcome {
    match course.ending {
        _ if course.is_refused => ApplyOutcome::Refused,
        Ending::Complete => ApplyOutcome::Complete,
        Ending::Errors => ApplyOutcome::Failed,
        Ending::Interrupted => ApplyOutcome::Interrupted,
        Ending::Abrupt => ApplyOutcome::Unfinished,
    }
}

fn summary(outcome: ApplyOutcome, course: &Course<'_>) -> String {
    let number = |status| course.statuses.iter().filter(|it| **it == Some(status)).count();
    let total = course.statuses.iter().flatten().count();
    let is_all_done = total > 0 && number(StepStatus::Done) == total;
    let opening = match outcome {
        ApplyOutcome::Complete => return "The apply is complete.".into(),
        ApplyOutcome::Refused => return "The apply did not start, and changed nothing.".into(),
        ApplyOutcome::Failed if is_all_done && course.log.has_plan => {
            return "The apply made every change, and then failed.".into();
        }
        ApplyOutcome::Failed => "The apply failed",
        ApplyOutcome::Interrupted => "The apply was interrupted",
        ApplyOutcome::Unfinished => "The apply did not get to its end",
    };
    let parts = StepStatus::ALL.into_iter().filter(|status| number(*status) > 0);
    let parts: Vec<_> = parts.map(|it| format!("{} {}", number(it), it.words())).collect();
    let tally = match total {
        0 => String::new(),
        _ => format!(" ({}: {})", count(total, "step"), parts.join(", ")),
    };
    let doubt = if !course.log.has_plan {
        " Without its plan, what never started is not known."
    } else if course.has_gaps {
        " The log seems to lack lines, so more may have been done than it shows."
    } else {
        ""
    };
    format!("{opening}{tally}.{doubt}")
}
