//! Turns an analysis and its findings into one plan's report.

mod aftermath;
mod alike;
mod cannot_tell;
mod changes;
mod checks;
mod drift;
mod failure;
mod findings;
mod headline;
mod mentions;
mod origins;
mod outputs;

pub use drift::is_bookkeeping;
pub use headline::headline;
pub use origins::add_origins;

use crate::Options;
use crate::analysis::Analysis;
use crate::finding::Finding;
use crate::plan::{Action, ResourceId, Secrets, Tool};
use crate::policy::FailOn;
use crate::query::Context;
use crate::recovery;
use crate::report::{
    Caveat, CaveatCode, Counts, InputForm, OrderQuality, PlanReport, Severity, Step,
};

/// The report before the policy has had its say, and so without a verdict or a headline.
pub fn plan_report(
    cx: &Context<'_>,
    options: &Options,
    findings: Vec<Finding<'_>>,
    secrets: &Secrets,
) -> PlanReport {
    let cannot_tell = cannot_tell::caveat(cx, &findings, options.policy.fail_on != FailOn::Never);
    let (analysis, plan): (&Analysis<'_>, _) = (cx, cx.plan);
    let source = &options.source;
    let addresses = &*analysis.index.addresses;
    let is_listed = |id: &ResourceId| plan.resources[*id].is_listed();
    let changed: Vec<ResourceId> = (0..plan.resources.len()).filter(is_listed).collect();
    let mut steps = steps(analysis, &changed);
    mark_failing(analysis, &findings, &mut steps);
    let recovery = recovery::of(cx, secrets, &mut steps);
    let findings = findings::findings(cx, findings, &steps);
    let changes = changes::changes(analysis, &changed, addresses, options.show_values);
    let order_assumptions: Vec<String> = analysis.order.assumptions().map(str::to_owned).collect();
    PlanReport {
        source: plan
            .unit
            .as_ref()
            .map_or_else(|| source.to_owned(), |unit| format!("{source}#{unit}")),
        unit: plan.unit.clone(),
        input: plan.input,
        tool: tool_name(plan.tool),
        refresh_only: plan.refresh_only,
        counts: Counts::of(changes.iter()),
        order: if order_assumptions.is_empty() {
            OrderQuality::Exact
        } else {
            OrderQuality::Inferred
        },
        order_assumptions,
        caveats: caveats(cx, addresses, cannot_tell),
        findings,
        alike: alike::groups(analysis, &changed, &changes),
        changes,
        outputs: outputs::outputs(plan, options.show_values),
        drift: drift::drift(analysis, options.show_values),
        failed_checks: checks::failed(plan),
        changed_outputs: plan.changed_outputs().map(|output| output.name.to_string()).collect(),
        dependencies: changes::dependencies(analysis, addresses),
        steps,
        recovery,
        notices: Vec::from_iter(recovery::notice(plan)),
        ..PlanReport::default()
    }
}

fn tool_name(tool: Tool) -> Option<String> {
    let name = match tool.is_opentofu {
        Some(true) => "OpenTofu",
        Some(false) => "Terraform",
        None => tool.version.map(|_| "Terraform or OpenTofu")?,
    };
    Some(
        tool.version
            .map_or_else(|| name.to_owned(), |(major, minor)| format!("{name} {major}.{minor}")),
    )
}

fn steps(analysis: &Analysis<'_>, changed: &[ResourceId]) -> Vec<Step> {
    let order = &analysis.order;
    let mut steps: Vec<Step> = Vec::with_capacity(order.steps().len());
    for (id, step) in order.steps().enumerate() {
        let after = order.waits_for(id).map(|earlier| steps[earlier].id.clone()).collect();
        let change = step.resource.and_then(|resource| changed.binary_search(&resource).ok());
        let (id, op, wave) = (order.name(id), step.op, step.wave);
        steps.push(Step { id, op, change, wave, after, ..Step::default() });
    }
    steps
}

fn mark_failing(analysis: &Analysis<'_>, findings: &[Finding<'_>], steps: &mut [Step]) {
    let errors = findings.iter().filter(|finding| finding.worst.severity == Severity::Error);
    for hazard in errors.flat_map(Finding::hazards).filter(|hazard| hazard.fails) {
        let step = hazard.actor().zip(hazard.op).and_then(|(id, op)| analysis.order.step(id, op));
        step.into_iter().for_each(|step| steps[step].fails = true);
    }
}

fn caveats(
    analysis: &Context<'_>,
    addresses: &[String],
    cannot_tell: Option<Caveat>,
) -> Vec<Caveat> {
    let some_of = |is_meant: &dyn Fn(&ResourceId) -> bool| {
        let mut ids = (0..addresses.len()).filter(is_meant);
        let first = &addresses[ids.next()?];
        Some(match ids.count() {
            0 => first.clone(),
            others => format!("{first} and {others} more"),
        })
    };
    let mut caveats = analysis.plan.caveats.clone();
    if let Some(errored) = caveats.iter_mut().find(|caveat| caveat.code == CaveatCode::Errored) {
        errored.message.extend(failure::places(analysis).iter().flat_map(|place| [" ", place]));
    }
    if let Some(blocking) = cannot_tell {
        caveats.retain(|caveat| caveat.code != blocking.code);
        caveats.push(blocking);
    }
    if let Some(which) = some_of(&|id| analysis.plan.resources[*id].action == Action::Unrecognised)
    {
        let message = format!(
            "planlens does not know the action planned for {which}, so it has not been checked."
        );
        caveats.push(Caveat::new(CaveatCode::UnknownAction, message));
    }
    if let Some(which) = some_of(&|id| analysis.causes.of(*id).is_unmarked) {
        let outcome = match analysis.plan.input {
            InputForm::Stream | InputForm::ApplyLog => "and has no diff to work that out from",
            _ => "so that is worked out from the diff",
        };
        let message =
            format!("The input does not mark what forces the replacement of {which}, {outcome}.");
        caveats.push(Caveat::new(CaveatCode::UnmarkedCauses, message));
    }
    if let Some(id) = analysis.effort.first_cut() {
        let message = format!(
            "So many objects share a name and a place with {} that not all were compared, so a \
             hazard may be missing. Plan fewer of them at a time, with -target.",
            addresses[id]
        );
        caveats.push(Caveat::new(CaveatCode::LimitReached, message));
    }
    if analysis.links.is_cut() {
        let message = "A reference passes through more variables, locals and outputs than \
            planlens follows, so a hazard may be missing.";
        caveats.push(Caveat::new(CaveatCode::LimitReached, message));
    }
    caveats
}
