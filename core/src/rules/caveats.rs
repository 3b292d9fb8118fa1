//! What the rules could not judge, so that their silence is not taken for safety.

use std::collections::BTreeSet;

use crate::analysis::Analysis;
use crate::plan::Outcome;
use crate::report::{Caveat, CaveatCode, Certainty, Finding, Severity};

const MOST_TYPES: usize = 12;

/// The caveats that follow from the catalog's limits, given the rules' findings.
pub fn caveats(analysis: &Analysis<'_>, findings: &[Finding]) -> Vec<Caveat> {
    unknown_types(analysis).into_iter().chain(unexplained_failure(analysis, findings)).collect()
}

fn unknown_types(analysis: &Analysis<'_>) -> Option<Caveat> {
    let destroyed = analysis.plan.resources.iter().filter(|resource| resource.is_destroyed());
    let types: BTreeSet<_> = destroyed.map(|resource| resource.type_name()).collect();
    let unknown: Vec<_> = types.into_iter().filter(|name| !analysis.catalog.knows(name)).collect();
    let mut names = unknown.iter().copied().take(MOST_TYPES).collect::<Vec<_>>().join(", ");
    if unknown.len() > MOST_TYPES {
        names += &format!(" and {} more", unknown.len() - MOST_TYPES);
    }
    let message = format!(
        "The plan destroys types that planlens does not know, so it cannot say whether they hold data or refuse the delete: {names}."
    );
    (!unknown.is_empty()).then(|| Caveat::new(CaveatCode::UnknownTypes, message))
}

/// A failed apply never passes, even when no rule knows its error.
fn unexplained_failure(analysis: &Analysis<'_>, findings: &[Finding]) -> Option<Caveat> {
    let (plan, log) = (analysis.plan, analysis.plan.apply_log.as_ref()?);
    let failures = findings
        .iter()
        .filter(|f| (f.severity, f.certainty) == (Severity::Error, Certainty::Certain));
    let failures = failures.filter(|finding| finding.when.as_ref().is_some_and(|when| when.fails));
    let explained: BTreeSet<_> =
        failures.flat_map(|finding| finding.instances.iter().chain([&finding.address])).collect();
    let failed = log.steps.iter().filter(|step| matches!(step.outcome, Outcome::Failed(_)));
    let mut failed =
        failed.map(|step| (step.op, plan.resources[step.resource].address.to_string()));
    let place = match failed.find(|(_, address)| !explained.contains(address)) {
        Some((op, address)) => format!(" at the {} of {address}", op.as_str()),
        None if explained.is_empty() && !log.other_errors.is_empty() => String::new(),
        None => return None,
    };
    let is_reported = plan.caveats.iter().any(|caveat| caveat.code == CaveatCode::Errored);
    let message = format!(
        "The apply failed{place} with an error that planlens does not recognise. Read the log."
    );
    (!is_reported).then(|| Caveat::new(CaveatCode::Errored, message))
}
