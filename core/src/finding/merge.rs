//! Turns hazards into findings: one for each cause, however many instances share it.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Group, Hazard};
use crate::plan::{Action, ResourceId};
use crate::query::Context;
use crate::report::{Certainty, Edit, Finding, Fix, Location, Severity};

/// What a failure leaves behind costs a pass over all steps, so only this many findings of one
/// rule get it.
const MOST_AFTERMATHS: usize = 200;

/// The findings of every rule, from each one's id and hazards.
pub fn into_findings(cx: &Context<'_>, rules: Vec<(&str, Vec<Hazard>)>) -> Vec<Finding> {
    let all = || {
        rules.iter().flat_map(|(rule, hazards)| hazards.iter().map(move |hazard| (*rule, hazard)))
    };
    let needless = all()
        .filter(|(_, hazard)| hazard.is_needless_replacement && hazard.severity > Severity::Note);
    let needless: FxHashMap<_, _> =
        needless.map(|(rule, hazard)| (hazard.resource, rule)).collect();
    let logged = all().filter(|(_, hazard)| hazard.is_logged());
    let failed: FxHashSet<_> = logged.map(|(_, hazard)| (hazard.resource, hazard.op)).collect();
    let mut findings = Vec::new();
    for (rule, mut hazards) in rules {
        // Once the log says why a step failed, guesses at that are of no use.
        hazards.retain(|hazard| {
            let is_guess =
                hazard.fails && hazard.certainty == Certainty::Possible && !hazard.is_logged();
            !(is_guess && failed.contains(&(hazard.resource, hazard.op)))
        });
        for (at, mut group) in grouped(cx, hazards).into_iter().enumerate() {
            point_at_cause(cx, &mut group[0], &needless);
            findings.extend(merged(cx, rule, group, at < MOST_AFTERMATHS));
        }
    }
    findings
}

/// No group is empty, and each starts with its worst hazard.
fn grouped(cx: &Context<'_>, hazards: Vec<Hazard>) -> Vec<Vec<Hazard>> {
    let mut groups: Vec<Vec<Hazard>> = Vec::new();
    let mut positions = FxHashMap::default();
    for hazard in hazards.into_iter().filter_map(|hazard| cx.set_against_log(hazard)) {
        let block = (hazard.group == Group::Block).then(|| {
            let mut roots: Vec<_> =
                cx.root_causes(hazard.resource).map(|id| cx.index.block_of(id)).collect();
            roots.dedup();
            (
                cx.index.block_of(hazard.resource),
                roots,
                hazard.attribute.clone(),
                hazard.severity,
                hazard.certainty,
            )
        });
        let at = *positions.entry((hazard.group.clone(), block)).or_insert(groups.len());
        match groups.get_mut(at) {
            Some(group) => group.push(hazard),
            None => groups.push(vec![hazard]),
        }
    }
    for group in &mut groups {
        group.sort_by_key(|hazard| Reverse((hazard.severity, hazard.certainty)));
    }
    groups
}

/// Where another finding's fix removes the replacement behind this one, that is the one to make.
fn point_at_cause(cx: &Context<'_>, hazard: &mut Hazard, needless: &FxHashMap<ResourceId, &str>) {
    let id = hazard.step_of.unwrap_or(hazard.resource);
    let mut roots = cx.root_causes(id).map(|root| Some((root, *needless.get(&root)?)));
    let by_root = roots.next().flatten().filter(|_| roots.all(|root| root.is_some()));
    let cause = needless.get(&id).map(|rule| (id, *rule)).or(by_root);
    let follows = !hazard.is_needless_replacement
        && hazard.severity > Severity::Note
        && cx.resource(id).action == Action::Replace;
    if let Some((fix, (root, rule))) = hazard.fix.as_mut().zip(cause).filter(|_| follows) {
        let address = cx.address(root);
        fix.summary = format!(
            "fix the {rule} finding on {address}, and this goes away. Otherwise, {}",
            fix.summary
        );
    }
}

fn merged(cx: &Context<'_>, rule: &str, hazards: Vec<Hazard>, with_step: bool) -> Option<Finding> {
    let mut hazards = hazards.into_iter();
    let mut first = hazards.next()?;
    let (mut instances, mut related) = (Vec::new(), std::mem::take(&mut first.related));
    for other in hazards {
        instances.push(other.resource);
        related.extend(other.related);
        if let (Some(fix), Some(other)) = (&mut first.fix, other.fix) {
            add_instance_edits(fix, other);
        }
    }
    let addresses = |ids: &mut dyn Iterator<Item = &ResourceId>| {
        let mut seen = FxHashSet::from_iter([first.resource]);
        ids.filter(|id| seen.insert(**id)).map(|&id| cx.address(id)).collect()
    };
    let step = first
        .op
        .filter(|_| with_step)
        .and_then(|op| cx.order.step(first.step_of.unwrap_or(first.resource), op));
    Some(Finding {
        rule: rule.to_owned(),
        severity: first.severity,
        certainty: first.certainty,
        address: cx.address(first.resource),
        related: addresses(&mut related.iter().chain(&instances)),
        instances: addresses(&mut instances.iter()),
        location: location(cx, &first),
        when: step.map(|step| cx.order.aftermath(step, first.fails)),
        message: first.message,
        why: first.why,
        expect: first.expect,
        check: first.check,
        fix: first.fix,
        reference: first.reference,
        ..Finding::default()
    })
}

/// Most edits change a block, and so serve all its instances. Moves and imports name one each.
fn add_instance_edits(fix: &mut Fix, other: Fix) {
    let is_move = |edit: &Edit| matches!(edit, Edit::Moved { .. });
    for (stage, other) in fix.stages.iter_mut().zip(other.stages) {
        if let (Some(code), Some(more)) = (&mut stage.code, &other.code)
            && other.edits.iter().any(is_move)
        {
            code.extend(["\n\n", more]);
        }
        let edits = other.edits.into_iter();
        stage.edits.extend(
            edits.filter(|edit| is_move(edit) || matches!(edit, Edit::MigrateInlineDisks { .. })),
        );
    }
}

fn location(cx: &Context<'_>, hazard: &Hazard) -> Option<Location> {
    let block = cx.block(hazard.resource)?;
    let arguments = block.arguments.iter().filter(|argument| {
        hazard.attribute.as_ref().is_some_and(|attribute| argument.is_within(attribute))
    });
    let written = arguments.filter_map(|argument| argument.location.as_deref()).next();
    written.or(block.location.as_ref()).cloned()
}
