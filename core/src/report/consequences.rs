//! What comes of applying a plan, and what is not known of that, in a few sentences.

use super::{CaveatCode, Certainty, Finding, InputForm, PlanReport, Severity};

impl PlanReport {
    /// What comes of applying it, a sentence each.
    pub(crate) fn consequences(&self) -> Vec<String> {
        what_goes_wrong(self).into_iter().chain(what_is_lost(self)).collect()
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
