//! Tells when two files hold one plan in two forms, such as `tfplan` and `plan.json`.

use std::collections::{HashMap, HashSet};

use planlens_core::report::{
    CaveatCode, Certainty, Change, DiffRow, Finding, InputForm, PlanReport, Severity, Shown,
    Verdict,
};

/// Of the forms of one plan, the first is judged. It is the JSON, which waivers and baselines
/// are most often written for. A log says more than its plan, and is no copy.
pub fn precedence(form: InputForm) -> Option<usize> {
    [InputForm::Json, InputForm::Saved, InputForm::Text, InputForm::Stream]
        .iter()
        .position(|other| *other == form)
}

/// Whether `copy` shows the same changes as `kept`, and no drift or fault that `kept` does not.
pub fn adds_nothing(copy: &PlanReport, kept: &PlanReport) -> bool {
    let found: HashSet<_> = kept.findings.iter().flat_map(subjects).collect();
    // Text and streams suspect what the other forms can rule out.
    let is_full = matches!(copy.input, InputForm::Json | InputForm::Saved);
    let findings = copy.findings.iter().filter(|finding| {
        let is_sure =
            finding.severity == Severity::Error && finding.certainty == Certainty::Certain;
        is_sure || is_full && finding.severity >= Severity::Warning
    });
    let has = |code| kept.caveats.iter().any(|other| other.code == code);
    let mut caveats = copy.caveats.iter().filter(|it| match it.code {
        CaveatCode::HiddenValues => false,
        // The text of a plan that failed ends before its summary.
        CaveatCode::Incomplete if has(CaveatCode::Errored) && kept.verdict == Verdict::Blocked => {
            false
        }
        _ => it.blocks,
    });
    // Text and streams also list an object in which a null merely reads back as empty.
    let mut drift = copy.drifted().filter(|it| is_full || it.deleted || !it.diff.is_empty());
    let drifted: HashSet<_> = kept.drift.iter().map(|it| &it.address).collect();
    copy.changed_outputs == kept.changed_outputs
        && drift.all(|it| drifted.contains(&it.address))
        && copy.changes.len() == kept.changes.len()
        && copy.changes.iter().zip(&kept.changes).all(|(a, b)| is_same_change(a, b))
        && findings.flat_map(subjects).all(|subject| found.contains(&subject))
        && caveats.all(|caveat| has(caveat.code))
}

/// Each form groups the instances that share a finding in its own way.
fn subjects(finding: &Finding) -> impl Iterator<Item = (&str, &str, Severity)> {
    let addresses = std::iter::once(&finding.address).chain(&finding.instances);
    addresses.map(|address| (finding.rule.as_str(), address.as_str(), finding.severity))
}

fn is_same_change(a: &Change, b: &Change) -> bool {
    (&a.address, a.action, &a.previous_address) == (&b.address, b.action, &b.previous_address)
        && agree(&a.diff, &b.diff)
}

/// Whether no attribute is shown with one value here and another there. Elements are left out,
/// since the forms order sets in their own ways.
fn agree(ours: &[DiffRow], theirs: &[DiffRow]) -> bool {
    let theirs: HashMap<_, _> = theirs.iter().map(|row| (&row.name, row)).collect();
    ours.iter().filter(|row| !is_position(&row.name)).all(|row| {
        theirs.get(&row.name).is_none_or(|other| {
            may_be_equal(&row.before, &other.before)
                && may_be_equal(&row.after, &other.after)
                && agree(&row.children, &other.children)
        })
    })
}

fn is_position(name: &str) -> bool {
    name.strip_prefix('[').is_some_and(|key| key.starts_with(|c: char| c.is_ascii_digit()))
}

fn may_be_equal(a: &Option<Shown>, b: &Option<Shown>) -> bool {
    match (a, b) {
        (Some(Shown::Text(a) | Shown::Literal(a)), Some(Shown::Text(b) | Shown::Literal(b))) => {
            // Each form folds, orders and masks a collection in its own way.
            a.trim() == b.trim() || a.starts_with(['[', '{']) && b.starts_with(['[', '{'])
        }
        _ => true,
    }
}
