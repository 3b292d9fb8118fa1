//! What comes of applying a plan, and what is not known of that, in a few sentences.

use rustc_hash::FxHashSet;

use super::{CaveatCode, Certainty, Finding, InputForm, PlanReport, Severity, StepStatus};

impl PlanReport {
    /// What comes of applying it, a sentence each.
    pub(crate) fn consequences(&self) -> Vec<String> {
        let ending = self.recovery.as_ref().map(|recovery| recovery.summary.clone());
        ending.or_else(|| what_goes_wrong(self)).into_iter().chain(what_is_lost(self)).collect()
    }

    /// What planlens cannot tell, a sentence each. Caveats say it at length.
    pub(crate) fn gaps(&self) -> Vec<String> {
        what_is_missing(self).into_iter().chain(what_is_hidden(self)).collect()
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
        Certainty::Certain => format!("The apply will {verb} at step {}.", when.wave),
        Certainty::Likely => format!("The apply will probably {verb} at step {}.", when.wave),
        Certainty::Possible => format!("The apply may {verb} at step {}.", when.wave),
    })
}

fn what_is_lost(report: &PlanReport) -> Option<String> {
    let done = report.steps.iter().filter(|step| step.status == Some(StepStatus::Done));
    let done: FxHashSet<&str> = done.map(|step| step.id.as_str()).collect();
    let (mut lost, mut due) = (0, 0);
    for finding in errors(report).filter(|finding| finding.rule == "data-loss") {
        let is_lost = finding.when.as_ref().is_some_and(|when| done.contains(when.step.as_str()));
        *(if is_lost { &mut lost } else { &mut due }) += 1 + finding.instances.len();
    }
    let (opening, count) = match report.recovery {
        None => ("Stored data is destroyed", due),
        Some(_) if lost > 0 => ("Stored data has been destroyed", lost),
        Some(_) => ("Finishing it destroys stored data", due),
    };
    match count {
        0 => None,
        1 => Some(format!("{opening}.")),
        _ => Some(format!("{opening} in {count} resources.")),
    }
}

fn what_is_missing(report: &PlanReport) -> Option<String> {
    report.caveats.iter().find_map(|caveat| match caveat.code {
        CaveatCode::LimitReached => Some("It is too large to check in full.".to_owned()),
        CaveatCode::Incomplete if report.recovery.is_none() => {
            Some("The input is cut short, so there may be more.".to_owned())
        }
        CaveatCode::Errored if report.input != InputForm::ApplyLog && report.recovery.is_none() => {
            Some("Planning stopped with an error.".to_owned())
        }
        CaveatCode::StaleInputs => {
            Some("It may rest on outputs that another plan changes.".to_owned())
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
