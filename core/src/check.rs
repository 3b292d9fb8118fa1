//! The whole job, stage by stage.

use crate::plan::{Names, Plan};
use crate::report::{InputForm, PlanReport};
use crate::{Analysis, Error, Options, Report, assemble, mask, read, rules, source};

/// Analyses one input, in any form, and judges it by the policy.
///
/// ```
/// let plan = br#"{"format_version": "1.2", "resource_changes": []}"#;
/// let report = planlens_core::check(plan, &planlens_core::Options::default())?;
/// assert_eq!(report.plans[0].headline, "No changes.");
/// # Ok::<(), planlens_core::Error>(())
/// ```
pub fn check(input: &[u8], options: &Options) -> Result<Report, Error> {
    let report = check_each_plan(input, options);
    Names::forget_recent();
    report
}

fn check_each_plan(input: &[u8], options: &Options) -> Result<Report, Error> {
    let plans = read::read(input)?.into_iter().map(|mut plan| {
        if let Some(sources) = &options.sources {
            let mismatch = source::attach(&mut plan, sources);
            plan.caveats.extend(mismatch);
        }
        check_plan(&mut plan, options)
    });
    Ok(options.policy.conclude(plans.collect(), Vec::new()))
}

/// Masks a plan and reports on it.
pub(crate) fn check_plan(plan: &mut Plan, options: &Options) -> PlanReport {
    mask::mask(plan);
    if plan.input == InputForm::Saved && !options.show_values {
        mask::harmless::conceal_others(plan, |type_name| options.policy.paths_read(type_name));
    }
    plan.sort_resources();
    let analysis = Analysis::new(plan, options.policy.catalog());
    let findings = rules::run(&analysis);
    let mut report = assemble::plan_report(&analysis, &options.source, findings);
    report.caveats.extend(rules::unknown_types(&analysis));
    options.policy.apply(plan, &mut report);
    report.headline = assemble::headline(&report);
    report
}
