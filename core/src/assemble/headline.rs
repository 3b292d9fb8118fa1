//! The plan in a sentence or two.

use std::collections::BTreeSet;

use crate::report::{
    CaveatCode, Certainty, ChangeAction, Finding, InputForm, PlanReport, Severity,
};

pub fn headline(report: &PlanReport) -> String {
    let sentences = [
        Some(what_changes(report)),
        what_goes_wrong(report),
        what_is_lost(report),
        what_is_missing(report),
        what_is_hidden(report),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn what_changes(report: &PlanReport) -> String {
    let counts = report.counts;
    let parts = [
        ("replaces", counts.replace),
        ("deletes", counts.delete),
        ("updates", counts.update),
        ("creates", counts.create),
        ("forgets", counts.forget),
        ("moves", counts.moved),
        ("imports", counts.imported),
    ];
    let mut parts = parts.into_iter().filter(|(_, count)| *count > 0);
    let Some((verb, count)) = parts.next() else {
        let has = |code| report.caveats.iter().any(|caveat| caveat.code == code);
        let is_plain = report.changes.is_empty()
            && !has(CaveatCode::Partial)
            && report.caveats.iter().all(|caveat| !caveat.code.blocks_by_default());
        return match (is_plain, report.changed_outputs.is_empty()) {
            (true, true) if has(CaveatCode::Actions) => "Only provider actions run.",
            (true, false) if has(CaveatCode::Actions) => {
                "Outputs change, and provider actions run."
            }
            (true, true) => "No changes.",
            (true, false) => "Only outputs change.",
            (false, _)
                if report.changes.iter().all(|change| change.action == ChangeAction::Read) =>
            {
                "No resource changes are in sight."
            }
            (false, _) => "The plan has changes that planlens does not understand.",
        }
        .to_owned();
    };
    let mut clauses = vec![format!("{verb} {count} resource{}", if count == 1 { "" } else { "s" })];
    clauses.extend(parts.map(|(verb, count)| format!("{verb} {count}")));
    let last = clauses.pop().unwrap_or_default();
    let list = if clauses.is_empty() { last } else { format!("{} and {last}", clauses.join(", ")) };
    let roots: BTreeSet<&String> =
        report.changes.iter().flat_map(|change| &change.root_causes).collect();
    let is_cascade = counts.replace > 0
        && roots.len() < counts.replace + counts.update
        && !report.changes.iter().any(|c| c.more_causes);
    match roots.len() {
        1 if is_cascade => format!("1 root cause {list}."),
        roots if is_cascade => format!("From {roots} root causes, the plan {list}."),
        _ => format!("The plan {list}."),
    }
}

fn errors(report: &PlanReport) -> impl Iterator<Item = &Finding> {
    report
        .findings
        .iter()
        .filter(|finding| finding.severity == Severity::Error && finding.waived.is_none())
}

fn what_goes_wrong(report: &PlanReport) -> Option<String> {
    let failures = errors(report)
        .filter_map(|finding| Some((finding, finding.when.as_ref().filter(|when| when.fails)?)));
    let Some((finding, when)) = failures.min_by_key(|(_, when)| when.wave) else {
        let never_settles = errors(report)
            .any(|finding| matches!(finding.rule.as_str(), "perpetual-replace" | "dual-ownership"));
        return never_settles.then(|| "It will probably never settle.".to_owned());
    };
    let verb = if finding.rule == "live-detach" { "hang" } else { "fail" };
    Some(match finding.certainty {
        Certainty::Certain if report.input == InputForm::ApplyLog => {
            format!("The apply stopped at step {}.", when.wave)
        }
        Certainty::Certain => format!("The apply will {verb} at step {}.", when.wave),
        Certainty::Likely => format!("The apply will probably {verb} at step {}.", when.wave),
        Certainty::Possible => format!("The apply may {verb} at step {}.", when.wave),
    })
}

fn what_is_lost(report: &PlanReport) -> Option<String> {
    match errors(report)
        .filter(|finding| finding.rule == "data-loss")
        .map(|finding| 1 + finding.instances.len())
        .sum()
    {
        0 => None,
        1usize => Some("Stored data is destroyed.".to_owned()),
        count => Some(format!("Stored data is destroyed in {count} resources.")),
    }
}

fn what_is_missing(report: &PlanReport) -> Option<String> {
    report.caveats.iter().find_map(|caveat| match caveat.code {
        CaveatCode::LimitReached => Some("It is too large to check in full.".to_owned()),
        CaveatCode::Incomplete => Some("The input is cut short, so there may be more.".to_owned()),
        CaveatCode::Errored if report.input != InputForm::ApplyLog => {
            Some("Planning stopped with an error.".to_owned())
        }
        _ => None,
    })
}

fn what_is_hidden(report: &PlanReport) -> Option<String> {
    report.caveats.iter().find(|it| it.code == CaveatCode::HiddenValues && it.blocks)?;
    let form = match report.input {
        InputForm::Stream => "an event stream",
        InputForm::ApplyLog => "a log",
        _ => "plan text",
    };
    let has_errors = report.findings.iter().any(|finding| finding.blocks);
    let question = if has_errors { "the rest is safe" } else { "it is safe" };
    Some(format!("From {form}, planlens cannot tell whether {question}."))
}
