//! Phrases that several formats share.

use std::cmp::Reverse;

use crate::report::{
    Aftermath, CaveatCode, Change, ChangeAction, Counts, Drift, Finding, InputError, Location,
    PlanReport, Report, Severity, StepList,
};
use crate::sorting::Sorting;
pub(super) use crate::wording::count;
use crate::wording::{NO_REASON_GIVEN, and_then};

/// How many names a phrase gives before it only counts.
const NAMED: usize = 3;
/// What is said in place of "no changes" of a run that may have some.
pub(super) const CHANGES_UNKNOWN: &str = "changes unknown";
/// Said of a policy that is only written another way.
pub(super) const SAME_MEANING: &str = "same permissions";

/// The first `most` names, and how many more there are of `total`.
pub(super) fn some_of(names: &[String], total: usize, most: usize) -> String {
    let shown = &names[..names.len().min(most)];
    match total.saturating_sub(shown.len()) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Whether the plan failed or was not understood, even if that is allowed.
pub(super) fn was_cut_short(plan: &PlanReport) -> bool {
    plan.caveats.iter().any(|caveat| caveat.code.blocks_by_default())
}

/// Whether what the report does not list is known not to change.
pub(super) fn lists_all_changes(plan: &PlanReport) -> bool {
    let leaves_out =
        |code| matches!(code, CaveatCode::Partial | CaveatCode::Actions | CaveatCode::StaleInputs);
    !was_cut_short(plan) && !plan.caveats.iter().any(|caveat| leaves_out(caveat.code))
}

/// What stands in the place of a plan's changes.
pub(super) fn absence(failure: &InputError) -> &'static str {
    if failure.is_missing() { "missing" } else { "not analysed" }
}

/// `planlens 1.2.3`, as far as the report says.
pub(super) fn maker(report: &Report) -> String {
    // A report that was read back could say anything.
    let is_plain = |it: &&str| it.bytes().all(|b| b.is_ascii_alphanumeric() || b".-+".contains(&b));
    let version = report.planlens_version.as_deref().filter(is_plain);
    format!("planlens{}", and_then(" ", version))
}

/// `2 to replace, 1 to create`.
pub(super) fn counts(plan: &PlanReport) -> String {
    let outputs = match plan.changed_outputs.len() {
        0 => None,
        outputs => Some(format!("{} to change", count(outputs, "output"))),
    };
    total_counts(std::slice::from_ref(plan)).unwrap_or_else(|| match (outputs, drift_count(plan)) {
        _ if !lists_all_changes(plan) => CHANGES_UNKNOWN.into(),
        (Some(outputs), Some(drift)) => format!("{outputs}, {drift}"),
        (outputs, drift) => outputs.or(drift).unwrap_or_else(|| "no changes".into()),
    })
}

/// `drift in 2 resources`, if there is any.
pub(super) fn drift_count(plan: &PlanReport) -> Option<String> {
    let drifted = plan.drifted().count();
    (drifted > 0).then(|| format!("drift in {}", count(drifted, "resource")))
}

/// The same over several plans, if they change any resource.
pub(super) fn total_counts(plans: &[PlanReport]) -> Option<String> {
    let part = |verb, of: fn(&Counts) -> usize| {
        let number: usize = plans.iter().map(|plan| of(&plan.counts)).sum();
        (number > 0).then(|| format!("{number} to {verb}"))
    };
    let parts = [
        part("replace", |counts| counts.replace),
        part("delete", |counts| counts.delete),
        part("update", |counts| counts.update),
        part("create", |counts| counts.create),
        part("read", |counts| counts.read),
        part("forget", |counts| counts.forget),
        part("move", |counts| counts.moved),
        part("import", |counts| counts.imported),
    ];
    parts.into_iter().flatten().reduce(|all, part| format!("{all}, {part}"))
}

/// Whether the plan is known to have neither changes nor drift.
pub(super) fn is_idle(plan: &PlanReport) -> bool {
    plan.changes.is_empty()
        && plan.changed_outputs.is_empty()
        && plan.drifted().next().is_none()
        && lists_all_changes(plan)
}

/// The files that the verdict rests on, each with its role.
pub(super) fn in_force(report: &Report) -> impl Iterator<Item = (&'static str, &str)> {
    let files = [("policy", &report.policy), ("baseline", &report.baseline)];
    files.into_iter().filter_map(|(role, name)| Some((role, name.as_deref()?)))
}

/// Those files and the notices, a line each, for a format with one place for both.
pub(super) fn remarks(report: &Report) -> impl Iterator<Item = String> {
    let files = in_force(report).map(|(role, name)| format!("{role}: {name}"));
    files.chain(report.notices.iter().cloned())
}

/// What a drift's diff does not say.
pub(super) fn drift_remark(drift: &Drift) -> Option<&'static str> {
    match (drift.deleted, drift.undone) {
        (true, true) => Some("deleted; this apply creates it again"),
        (true, false) => Some("deleted"),
        (false, true) => Some("this apply undoes it"),
        (false, false) => drift.incidental.then_some("only reads back differently"),
    }
}

/// What follows a change's address in a sentence: `is replaced`.
pub(super) fn action_phrase(change: &Change) -> &'static str {
    match change.action {
        ChangeAction::Replace if change.create_before_destroy => "is replaced, new one first",
        ChangeAction::Replace => "is replaced",
        ChangeAction::Delete => "is deleted",
        ChangeAction::Update => "is updated in place",
        ChangeAction::Create if change.forgets_old => {
            "is created, and the old one dropped from the state"
        }
        ChangeAction::Create => "is created",
        ChangeAction::Read => "is read during the apply",
        ChangeAction::Forget => "is dropped from the state",
        ChangeAction::Move => "is moved",
        ChangeAction::Import => "is imported",
        ChangeAction::Unknown => "has an action that planlens does not know",
    }
}

/// A change's address, and its key if it is a deposed object.
pub(super) fn object(change: &Change) -> String {
    match &change.deposed {
        Some(key) => format!("{} (deposed {key})", change.address),
        None => change.address.clone(),
    }
}

pub(super) fn place(location: &Location) -> String {
    format!("{}:{}", location.file, location.line)
}

/// A finding's labelled details, in reading order. The fix is left to each format.
pub(super) fn details(finding: &Finding) -> Vec<(&'static str, String)> {
    let instances = &finding.instances;
    let failure = finding.when.as_ref().filter(|when| when.fails);
    // The only step of an apply is no news, unless it fails.
    let when = finding.when.as_ref().filter(|when| when.fails || when.waves > 1);
    let waived = finding.waived.as_ref().map(|waived| match &waived.expires {
        Some(day) => format!("{} (until {day})", waived.grounds()),
        None => waived.grounds(),
    });
    let details = [
        ("waived", waived),
        ("at", finding.location.as_ref().map(place)),
        ("also", Some(some_of(instances, instances.len(), NAMED))),
        ("why", Some(finding.why.clone()).filter(|why| why != NO_REASON_GIVEN)),
        ("when", when.map(|when| format!("step {} of {}: {}", when.wave, when.waves, when.step))),
        ("leaves", failure.map(leaves)),
        ("expect", finding.expect.clone()),
        ("check", finding.check.clone()),
    ];
    let given = details.into_iter().filter_map(|(label, text)| Some((label, text?)));
    given.filter(|(_, text)| !text.is_empty()).collect()
}

/// What a failure at one step leaves behind.
fn leaves(when: &Aftermath) -> String {
    let list = |label: &str, list: &StepList| match list.count {
        0 => None,
        _ if list.steps.is_empty() => Some(format!("{label}: {}", count(list.count, "step"))),
        _ => Some(format!("{label}: {}", some_of(&list.steps, list.count, NAMED))),
    };
    let parts = [
        list("already done", &when.done_before),
        list("done regardless", &when.done_regardless),
        list("failing too", &when.fail_too),
        list("never run", &when.never_run),
        when.never_run_unknown.then(|| "never run: not known without the plan".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// `1 to replace; 1 error`.
pub(super) fn plan_summary(plan: &PlanReport) -> String {
    format!("{}; {}", counts(plan), super::tally::of_plans(std::slice::from_ref(plan)))
}

/// By look, then by how much is found, destroyed and changed.
pub(super) fn worst_first(plans: &[PlanReport]) -> Vec<&PlanReport> {
    let mut plans: Vec<_> = plans.iter().collect();
    plans.order_by_cached_key(|plan| {
        let open = || plan.findings.iter().filter(|finding| finding.waived.is_none());
        let found = [Severity::Error, Severity::Warning, Severity::Note]
            .map(|severity| open().filter(|finding| finding.severity == severity).count());
        let destroyed = plan.counts.replace + plan.counts.delete;
        Reverse((plan.look(), found, !is_idle(plan), destroyed, plan.changes.len()))
    });
    plans
}
