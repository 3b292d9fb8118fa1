//! The whole job, stage by stage.

use crate::plan::Plan;
use crate::report::PlanReport;
use crate::{Analysis, Error, Options, Report, assemble, mask, read};

/// Analyses one input, in any form, and judges it by the policy.
///
/// ```
/// let plan = br#"{"format_version": "1.2", "resource_changes": []}"#;
/// let report = planlens_core::check(plan, &planlens_core::Options::default())?;
/// assert_eq!(report.plans[0].headline, "No changes.");
/// # Ok::<(), planlens_core::Error>(())
/// ```
pub fn check(input: &[u8], options: &Options) -> Result<Report, Error> {
    let plans = read::read(input)?.into_iter().map(|plan| check_plan(plan, options));
    Ok(options.policy.conclude(plans.collect(), Vec::new()))
}

fn check_plan(mut plan: Plan, options: &Options) -> PlanReport {
    mask::mask(&mut plan);
    plan.sort_resources();
    let analysis = Analysis::new(&plan, options.policy.catalog());
    let mut report = assemble::plan_report(&analysis, &options.source, Vec::new());
    options.policy.apply(&plan, &mut report);
    report.headline = assemble::headline(&report);
    report
}
