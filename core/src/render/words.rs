//! Phrases that several formats share.

use crate::report::{
    Aftermath, CaveatCode, Change, ChangeAction, Finding, Location, PlanReport, Report, Severity,
    StepList, Verdict,
};

/// How many names a phrase gives before it only counts.
const NAMED: usize = 3;
/// What is said in place of "no changes" of a run that may have some.
pub(super) const CHANGES_UNKNOWN: &str = "changes unknown";

/// `1 error`, `2 errors`.
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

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
    let leaves_out = |code| matches!(code, CaveatCode::Partial | CaveatCode::Actions);
    !was_cut_short(plan) && !plan.caveats.iter().any(|caveat| leaves_out(caveat.code))
}

/// `2 to replace, 1 to create`.
pub(super) fn counts(plan: &PlanReport) -> String {
    let counts = plan.counts;
    let parts = [
        (counts.replace, "replace"),
        (counts.delete, "delete"),
        (counts.update, "update"),
        (counts.create, "create"),
        (counts.read, "read"),
        (counts.forget, "forget"),
        (counts.moved, "move"),
        (counts.imported, "import"),
    ];
    let parts = parts.iter().filter(|(number, _)| *number > 0);
    let nothing = if lists_all_changes(plan) { "no changes" } else { CHANGES_UNKNOWN };
    or_else(parts.map(|(number, verb)| format!("{number} to {verb}")), nothing)
}

/// `1 error, 2 notes, 1 waived`.
fn tally(plans: &[PlanReport]) -> String {
    let findings = || plans.iter().flat_map(|plan| &plan.findings);
    let open = [Severity::Error, Severity::Warning, Severity::Note].map(|severity| {
        let number = findings().filter(|f| f.severity == severity && f.waived.is_none()).count();
        (number > 0).then(|| count(number, severity.as_str()))
    });
    let waived = findings().filter(|finding| finding.waived.is_some()).count();
    let unclear = plans.iter().filter(|plan| plan.caveats.iter().any(|c| c.blocks)).count();
    let rest = [
        (waived > 0).then(|| format!("{waived} waived")),
        (unclear > 0).then(|| format!("{} not fully understood", count(unclear, "plan"))),
    ];
    or_else(open.into_iter().chain(rest).flatten(), "no findings")
}

/// The tally of a whole run, with its plans and unreadable inputs counted.
pub(super) fn outcome(report: &Report) -> String {
    let mut parts = Vec::new();
    if !report.errors.is_empty() {
        parts.push(format!("{} could not be analysed", count(report.errors.len(), "input")));
    }
    match report.plans.len() {
        0 => {}
        1 if report.errors.is_empty() => parts.push(tally(&report.plans)),
        plans => parts.push(format!("{} in {}", tally(&report.plans), count(plans, "plan"))),
    }
    parts.join("; ")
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

pub(super) fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "passed",
        Verdict::Blocked => "blocked",
    }
}

fn or_else(parts: impl Iterator<Item = String>, nothing: &str) -> String {
    parts.reduce(|all, part| format!("{all}, {part}")).unwrap_or_else(|| nothing.into())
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
    let when = finding.when.as_ref();
    let failure = when.filter(|when| when.fails);
    let waived = finding.waived.as_ref().map(|waived| match &waived.expires {
        Some(day) => format!("{} (until {day})", waived.reason),
        None => waived.reason.clone(),
    });
    let details = [
        ("waived", waived),
        ("at", finding.location.as_ref().map(place)),
        ("also", Some(some_of(instances, instances.len(), NAMED))),
        ("why", Some(finding.why.clone())),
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
        list("never run", &when.never_run),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// `1 to replace; 1 error`.
pub(super) fn plan_summary(plan: &PlanReport) -> String {
    format!("{}; {}", counts(plan), tally(std::slice::from_ref(plan)))
}

/// Blocked plans, then those with findings, then those with changes.
pub(super) fn worst_first(plans: &[PlanReport]) -> Vec<&PlanReport> {
    let mut plans: Vec<_> = plans.iter().collect();
    plans
        .sort_by_key(|p| (p.verdict == Verdict::Pass, p.findings.is_empty(), p.changes.is_empty()));
    plans
}
