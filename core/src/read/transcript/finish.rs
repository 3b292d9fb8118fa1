//! Turns a transcript into a plan.

use std::mem::take;

use super::counts::Counts;
use super::fit::misfit;
use super::record::Transcript;
use super::roster::Roster;
use super::{blame, caveats, log};
use crate::plan::{Action, Address, CheckKind, Plan, Tool, Trouble};
use crate::terms::InputForm;

pub fn into_plan(mut transcript: Transcript) -> Plan {
    if transcript.is_stream {
        find_forgotten_halves(&mut transcript);
    }
    let listed = Counts::of(&transcript.changes);
    let (has_plan, has_log) = (transcript.has_plan(), transcript.has_log());
    let has_error = transcript.has_error();
    let roster_of = if transcript.is_stream { Roster::of_stream } else { Roster::new };
    let mut roster = roster_of(take(&mut transcript.changes));
    transcript.drift.drain(..).for_each(|drifted| roster.add_drift(drifted));
    transcript.refreshed.drain(..).for_each(|subject| roster.add_refreshed(subject));
    let mut log = log::replay(take(&mut transcript.progress), &mut roster);
    (log.has_plan, log.reads) = (has_plan, take(&mut transcript.reads));
    log.totals = transcript.applied.map(|counts| (counts.add, counts.destroy));
    let protected: Vec<Address> =
        transcript.failures.iter().filter_map(|it| it.protected()).collect();
    protected.iter().for_each(|address| roster.protect(address));
    let failed_early = transcript.planning_failed
        || !has_log && transcript.checks.iter().any(|check| check.kind != CheckKind::Assertion);
    blame::assign(&transcript.failures, !failed_early, &mut log, &mut roster);
    let is_log = has_log || !log.steps.is_empty();
    let only_an_apply_has =
        [Trouble::UnsavedState, Trouble::StalePlan].iter().any(|it| log.error_of(*it).is_some());
    log.ending = (is_log || only_an_apply_has).then(|| log::ending(&transcript, &log));
    let misfit = (has_plan && is_log)
        .then(|| misfit(&log, roster.resources(), roster.planned(), !transcript.is_stream))
        .flatten();
    log.ending.take_if(|_| misfit.is_some());
    let blamed = transcript.failures.iter().filter(|_| !is_log);
    let blamed = blamed.filter_map(|it| it.address.clone().or_else(|| it.block.clone()));
    let (resources, deleted_outside) = roster.into_parts();
    let is_opentofu = transcript.is_opentofu.or(transcript.tool.is_opentofu);
    let mut plan = Plan {
        input: match transcript.is_stream {
            _ if is_log => InputForm::ApplyLog,
            true => InputForm::Stream,
            false => InputForm::Text,
        },
        stopped_at: protected.into_iter().chain(blamed).collect(),
        unit: transcript.unit.take(),
        tool: Tool { is_opentofu, ..transcript.tool },
        resources,
        deleted_outside,
        destroy_mode: transcript.destroy_mode,
        refresh_only: transcript.refresh_only,
        outputs: take(&mut transcript.outputs),
        invocations: take(&mut transcript.invocations),
        apply_log: (is_log || !log.other_errors.is_empty()).then_some(log),
        ..Plan::default()
    };
    let seen = caveats::Seen { listed, has_plan, is_log, has_error, misfit, plan: &plan };
    plan.caveats = caveats::of(&transcript, &seen);
    // A failed condition is an error of the transcript's, which has its caveat already.
    plan.checks = transcript.checks;
    plan
}

/// Terraform's stream calls a create with a forget a replacement, and leaves it out of the summary.
/// Which they are can be told if all replacements are left out.
fn find_forgotten_halves(transcript: &mut Transcript) {
    let listed = Counts::of(&transcript.changes);
    let replaced = transcript.changes.iter_mut().filter(|it| it.action == Action::Replace);
    let replaced: Vec<_> = replaced.collect();
    let count = replaced.len();
    if let Some(stated) = &mut transcript.summary
        && listed.add.checked_sub(count) == Some(stated.add)
        && listed.destroy.checked_sub(count) == Some(stated.destroy)
    {
        stated.add += count;
        replaced.into_iter().for_each(|resource| resource.action = Action::CreateAndForget);
    }
}
