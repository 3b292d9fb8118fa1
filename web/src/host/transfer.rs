//! Carries a report from the worker to the page in pieces, each quick to read, so that the page
//! stays responsive however large the report is.

use std::iter;
use std::mem::take;

use planlens_core::Report;
use planlens_core::report::{Change, Dependency, Finding, PlanReport, Step};
use serde::{Deserialize, Serialize};

const ITEMS_PER_PIECE: usize = 400;

/// A part of a report. A list adds to the plan that came last.
#[derive(Serialize, Deserialize)]
pub enum Piece {
    /// Starts a report: everything but its plans.
    Report(Report),
    /// Starts a plan: everything but its long lists.
    Plan(Box<PlanReport>),
    Findings(Vec<Finding>),
    Changes(Vec<Change>),
    Dependencies(Vec<Dependency>),
    Steps(Vec<Step>),
}

/// Takes a report apart.
pub fn split(mut report: Report) -> impl Iterator<Item = Piece> {
    let plans = take(&mut report.plans);
    iter::once(Piece::Report(report)).chain(plans.into_iter().flat_map(split_plan))
}

fn split_plan(mut plan: PlanReport) -> impl Iterator<Item = Piece> {
    let lists = chunks(take(&mut plan.findings), Piece::Findings)
        .chain(chunks(take(&mut plan.changes), Piece::Changes))
        .chain(chunks(take(&mut plan.dependencies), Piece::Dependencies))
        .chain(chunks(take(&mut plan.steps), Piece::Steps));
    iter::once(Piece::Plan(Box::new(plan))).chain(lists)
}

fn chunks<T>(items: Vec<T>, piece: fn(Vec<T>) -> Piece) -> impl Iterator<Item = Piece> {
    let mut items = items.into_iter();
    iter::from_fn(move || {
        (items.len() > 0).then(|| piece(items.by_ref().take(ITEMS_PER_PIECE).collect()))
    })
}

/// Adds the next piece to the report that is being put together.
pub fn join(report: &mut Report, piece: Piece) {
    match (piece, report.plans.last_mut()) {
        (Piece::Report(start), _) => *report = start,
        (Piece::Plan(plan), _) => report.plans.push(*plan),
        (Piece::Findings(items), Some(plan)) => plan.findings.extend(items),
        (Piece::Changes(items), Some(plan)) => plan.changes.extend(items),
        (Piece::Dependencies(items), Some(plan)) => plan.dependencies.extend(items),
        (Piece::Steps(items), Some(plan)) => plan.steps.extend(items),
        (_, None) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[wasm_bindgen_test::wasm_bindgen_test(unsupported = test)]
    fn pieces_are_bounded_and_add_up_to_the_report() {
        let plan = include_bytes!("../../../tests/cases/cascade/plan.json");
        let mut report = planlens_core::check(plan, &Default::default()).unwrap();
        let mut long = report.plans[0].clone();
        long.changes = long.changes.iter().cycle().take(2 * ITEMS_PER_PIECE + 1).cloned().collect();
        report.plans.push(long);

        let mut joined = Report { notices: vec!["left over".into()], ..Report::default() };
        for piece in split(report.clone()) {
            assert!(!matches!(&piece, Piece::Changes(items) if items.len() > ITEMS_PER_PIECE));
            join(
                &mut joined,
                serde_json::from_slice(&serde_json::to_vec(&piece).unwrap()).unwrap(),
            );
        }
        assert_eq!(joined, report);
    }
}
