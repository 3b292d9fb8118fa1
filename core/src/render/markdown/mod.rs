//! A pull request comment: the decision in a few lines, and all the rest folded, within the code
//! host's size limit.

mod comparison;
mod entry;
mod finding;
mod folds;
mod inline;
mod lead;
mod mermaid;
mod recovery;
mod summary;
mod table;

pub(super) use comparison::comparison;
pub(super) use finding::explanation;
pub(super) use recovery::page as recovery_page;
pub(super) use summary::summary;

use super::annotation;
use super::escape::clip_start;
use super::listing::{self, Section};
use super::style::Style;
use super::words;
use crate::report::{PlanReport, Report};
use folds::Folds;
use inline::code;
use lead::Lead;

/// Lets a workflow find its earlier comment and update it.
const MARKER: &str = "<!-- planlens -->\n";
/// GitHub takes 65,536 characters.
const USUAL_MAX_BYTES: usize = 65_000;
/// The most lines that show before anything is unfolded.
const MOST_VISIBLE: usize = 25;
/// Kept free for the line that says what was left out.
const OMISSION_BYTES: usize = 200;
const OMISSION_ROWS: usize = 2;
const LONGEST_FILE_NAME: usize = 80;

/// The report as a comment that GitHub accepts.
pub fn markdown(report: &Report) -> String {
    comment(report, &Style::default())
}

pub(super) fn comment(report: &Report, style: &Style) -> String {
    let plans = words::worst_first(&report.plans);
    let listed: Vec<(&PlanReport, Vec<Section<'_>>)> =
        plans.iter().map(|&plan| (plan, listing::sections(plan))).collect();
    let only = listed.first().filter(|_| listed.len() == 1 && report.errors.is_empty());
    let annotations = annotation::all(report);
    let mut folds = Folds::default();
    folds.add_recoveries(&plans);
    folds.add_findings(report, &annotations, only.is_none());
    match only {
        Some((plan, sections)) => folds.add_plan(plan, sections),
        None => folds.add_plans(&listed),
    }

    let limit = style.max_bytes.unwrap_or(USUAL_MAX_BYTES);
    let footer = footer(report, only.map(|(plan, _)| *plan));
    let room = limit.saturating_sub(MARKER.len() + footer.len() + OMISSION_BYTES);
    // The table of many plans may need one more fold.
    let below = folds.visible() + usize::from(only.is_none()) + lead::rows(&footer) + OMISSION_ROWS;
    let mut lead = Lead::new(report, MOST_VISIBLE.saturating_sub(below), room);
    match only {
        Some((plan, sections)) => lead.add_plan(plan, sections, &annotations, &report.notices),
        None if plans.is_empty() && report.errors.len() == 1 => _ = lead.add_remarks(&annotations),
        None => {
            let rest = table::add_to(&mut lead, report, &annotations);
            folds.add_table(rest);
        }
    }
    let lead = lead.finish();
    let (folded, left_out) = folds.fit(room.saturating_sub(lead.len()));
    let omission = left_out.map(|what| {
        format!("\n✂️ To fit the size limit, this leaves out {what}. `planlens check --all` shows everything.\n")
    });
    [MARKER, &lead, &folded, &omission.unwrap_or_default(), &footer].concat()
}

/// What was checked, and by what.
fn footer(report: &Report, only: Option<&PlanReport>) -> String {
    let file = |name| code(&clip_start(name, LONGEST_FILE_NAME));
    let plan = only.map(|plan| format!("{}: {}", file(&plan.source), words::counts(plan)));
    let totals = || (report.plans.len() > 1).then(|| words::total_counts(&report.plans));
    let plan = plan.or_else(|| totals()?.map(|counts| format!("in all: {counts}")));
    let in_force = words::in_force(report).map(|(role, name)| format!("{role} {}", file(name)));
    let parts: Vec<_> = [words::maker(report)].into_iter().chain(plan).chain(in_force).collect();
    format!("\n<sub>{}</sub>\n", parts.join(" · "))
}
