//! The whole job, stage by stage.

use crate::analysis::Analysis;
use crate::catalog::Catalog;
use crate::given_source::GivenSource;
use crate::limits::MAX_RESOURCES;
use crate::plan::{Names, Plan};
use crate::policy::Judge;
use crate::query::Context;
use crate::report::{InputForm, PlanReport};
use crate::{Error, ErrorCode, Options, Report, assemble, footprint, mask, origins, read, rules};

/// Analyses one input, in any form, and judges it by the policy.
///
/// ```
/// let plan = br#"{"format_version": "1.2", "resource_changes": []}"#;
/// let report = planlens_core::check(plan, &planlens_core::Options::default())?;
/// assert_eq!(report.plans[0].headline, "No changes.");
/// # Ok::<(), planlens_core::Error>(())
/// ```
pub fn check(input: &[u8], options: &Options) -> Result<Report, Error> {
    let plans = analyse(read_plans(input, options), options, &|_| true, &mut |_, _| ())?;
    Ok(options.policy.conclude(plans, Vec::new()))
}

/// [`check`], for one input of many: pass the plans of them all to
/// [`Policy::conclude`](crate::policy::Policy::conclude). The input is freed as soon as it has been
/// read, which lowers the peak memory by about its size.
pub fn check_plans(input: Vec<u8>, options: &Options) -> Result<Vec<PlanReport>, Error> {
    check_and_keep(input, options, None, &mut |_, _| ())
}

/// [`check_plans`], which hands each masked plan to `keep` once its report is made.
pub(crate) fn check_and_keep(
    input: Vec<u8>,
    options: &Options,
    has_room: Option<&dyn Fn(usize) -> bool>,
    keep: &mut dyn FnMut(Plan, &PlanReport),
) -> Result<Vec<PlanReport>, Error> {
    let plans = read_plans(&input, options);
    drop(input);
    let fits = |plan: &Plan| has_room.is_none_or(|has_room| has_room(footprint::of_plan(plan)));
    analyse(plans, options, &fits, keep)
}

/// [`check`], for a host whose memory can run out. After reading, it asks `has_room` for the bytes
/// that each plan's analysis will take, and gives [`ErrorCode::TooLarge`] if the answer is no.
/// [`read::footprint`] estimates what to ask for before that.
pub fn check_within(
    input: &[u8],
    options: &Options,
    has_room: impl Fn(usize) -> bool,
) -> Result<Report, Error> {
    let fits = |plan: &Plan| has_room(footprint::of_plan(plan));
    let plans = analyse(read_plans(input, options), options, &fits, &mut |_, _| ())?;
    Ok(options.policy.conclude(plans, Vec::new()))
}

/// The plans of one input.
struct Plans {
    all: Vec<Plan>,
    /// The same without their log, if the policy does not take a log's word.
    unjoined: Vec<Plan>,
}

fn read_plans(input: &[u8], options: &Options) -> Result<Plans, Error> {
    let Some(log) = &options.log else {
        return Ok(Plans { all: read::read(input)?, unjoined: Vec::new() });
    };
    let all = read::read_with_log(input, log)?;
    let is_doubted = options.policy.is_binding() && input != log.bytes;
    Ok(Plans { all, unjoined: if is_doubted { read::read(input)? } else { Vec::new() } })
}

fn analyse(
    plans: Result<Plans, Error>,
    options: &Options,
    fits: &dyn Fn(&Plan) -> bool,
    keep: &mut dyn FnMut(Plan, &PlanReport),
) -> Result<Vec<PlanReport>, Error> {
    let check_one = |plan: &mut Plan| {
        if plan.resources.len() > MAX_RESOURCES {
            let message = format!("it has more than the limit of {MAX_RESOURCES} resources");
            return Err(Error::new(ErrorCode::TooLarge, message));
        }
        let sources = options.sources.as_ref().filter(|_| plan.input != InputForm::Saved);
        let given = sources.map(|sources| GivenSource::of(plan, sources));
        if !fits(plan) {
            return Err(Error::new(
                ErrorCode::TooLarge,
                "there is not enough memory to analyse it",
            ));
        }
        Ok(match given {
            Some(given) => given.report(plan, |plan| check_plan(plan, options)),
            None => check_plan(plan, options),
        })
    };
    let plans = plans.and_then(|Plans { all, unjoined }| {
        let mut unjoined = unjoined.into_iter();
        let reports = all.into_iter().map(|mut plan| {
            let mut report = check_one(&mut plan)?;
            if let Some(mut alone) = unjoined.next() {
                options.policy.uphold_against_log(check_one(&mut alone)?, &mut report);
            }
            keep(plan, &report);
            Ok(report)
        });
        reports.collect()
    });
    Names::forget_recent();
    plans
}

/// Masks a plan and reports on it.
pub(crate) fn check_plan(plan: &mut Plan, options: &Options) -> PlanReport {
    let mut floors = Vec::new();
    for floor in &options.policy.floors {
        // Masking uses the secrets up.
        let secrets = plan.secrets.clone();
        floors.push((floor, check_with(&floor.catalog, plan, options).into_verdict()));
        plan.secrets = secrets;
    }
    let mut report = check_with(options.policy.catalog(), plan, options);
    for (floor, found) in floors {
        floor.uphold(found, &mut report);
    }
    report
}

fn check_with(catalog: &Catalog, plan: &mut Plan, options: &Options) -> PlanReport {
    let secrets = mask::mask(plan, options.show_values);
    plan.sort_resources();
    let analysis = Analysis::new(plan, catalog);
    let secrets_in_errors = plan.apply_log.as_ref().map(|_| secrets.clone()).unwrap_or_default();
    // First, so that its working memory is free again before the report takes its own.
    let origins = origins::trace(&analysis, options, secrets);
    let cx = Context::new(&analysis);
    let mut judge = Judge::new(&options.policy, &cx, &options.source, &options.whereabouts);
    let weigh = |rule: &str, about, own| judge.at_most(&cx, rule, about, own);
    let standing = |rule: &str, about, own| judge.standing(&cx, rule, about, own);
    let may_hide = |rule: &str, hidden: &str, severity| judge.may_hide(rule, hidden, severity);
    let findings = rules::run(&cx, |rule| options.policy.is_on(rule), weigh, standing, may_hide);
    let findings = judge.findings(&cx, findings);
    let mut report = assemble::plan_report(&cx, options, findings, &secrets_in_errors);
    report.caveats.extend(rules::catalog_caveats(&analysis));
    assemble::add_origins(&mut report, &analysis.index, origins);
    judge.finish(&mut report);
    report.headline = assemble::headline(&report);
    report
}
