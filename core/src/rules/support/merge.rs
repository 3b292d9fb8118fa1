//! Turns drafts into findings: one for each cause, however many instances share it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Draft, Group};
use crate::plan::ResourceId;
use crate::report::{Edit, Finding, Fix, Location};

/// What a failure leaves behind costs a pass over all steps, so only this many findings of one
/// rule get it.
const MOST_AFTERMATHS: usize = 200;

/// One rule's findings.
pub fn into_findings(cx: &Context<'_>, rule: &str, drafts: Vec<Draft>) -> Vec<Finding> {
    let mut groups: Vec<Vec<Draft>> = Vec::new();
    let mut positions = FxHashMap::default();
    for draft in drafts.into_iter().filter_map(|draft| cx.set_against_log(draft)) {
        let block = (draft.group == Group::Block).then(|| {
            let roots = cx.root_causes(draft.resource).map(|id| cx.index.block_of(id));
            let mut roots: Vec<_> = roots.collect();
            roots.dedup();
            (cx.index.block_of(draft.resource), roots, draft.attribute.clone())
        });
        let key = (draft.group.clone(), block, draft.severity, draft.certainty);
        let at = *positions.entry(key).or_insert(groups.len());
        match groups.get_mut(at) {
            Some(group) => group.push(draft),
            None => groups.push(vec![draft]),
        }
    }
    let groups = groups.into_iter().enumerate();
    groups.filter_map(|(at, group)| merged(cx, rule, group, at < MOST_AFTERMATHS)).collect()
}

fn merged(cx: &Context<'_>, rule: &str, drafts: Vec<Draft>, with_step: bool) -> Option<Finding> {
    let mut drafts = drafts.into_iter();
    let mut first = drafts.next()?;
    let (mut instances, mut related) = (Vec::new(), std::mem::take(&mut first.related));
    for other in drafts {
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
    let is_per_instance =
        |edit: &Edit| matches!(edit, Edit::Moved { .. } | Edit::MigrateInlineDisks { .. });
    for (stage, other) in fix.stages.iter_mut().zip(other.stages) {
        if other.edits.iter().all(|edit| matches!(edit, Edit::Moved { .. }))
            && let (Some(code), Some(more)) = (&mut stage.code, &other.code)
            && !other.edits.is_empty()
        {
            code.extend(["\n\n", more]);
        }
        stage.edits.extend(other.edits.into_iter().filter(is_per_instance));
    }
}

fn location(cx: &Context<'_>, draft: &Draft) -> Option<Location> {
    let block = cx.block(draft.resource)?;
    let arguments = block.arguments.iter().filter(|argument| {
        draft.attribute.as_ref().is_some_and(|attribute| argument.is_within(attribute))
    });
    let written = arguments.filter_map(|argument| argument.location.as_deref()).next();
    written.or(block.location.as_ref()).cloned()
}
