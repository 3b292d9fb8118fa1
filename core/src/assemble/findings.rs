//! The report's findings.

use rustc_hash::{FxHashMap, FxHashSet};

use super::aftermath::Aftermaths;
use super::mentions::mentions;
use crate::finding::{About, Finding, Hazard};
use crate::plan::Action;
use crate::query::Context;
use crate::report::{self, FindingSubject, Location, Step};
use crate::wording::NO_REASON_GIVEN;

/// What a failure leaves behind can cost a pass over all steps, so only this many findings of one
/// rule get it.
const MOST_AFTERMATHS: usize = 200;

pub fn findings(
    cx: &Context<'_>,
    findings: Vec<Finding<'_>>,
    steps: &[Step],
) -> Vec<report::Finding> {
    let mut counts = FxHashMap::<_, usize>::default();
    let (mentions, aftermaths) = (mentions(&findings), Aftermaths::new(&cx.order, steps));
    let written = findings.into_iter().zip(mentions).map(|(it, mentions)| {
        let count = counts.entry(it.rule).or_default();
        *count += 1;
        let aftermaths = (*count <= MOST_AFTERMATHS).then_some(&aftermaths);
        report::Finding { mentions, ..finding(cx, it, aftermaths) }
    });
    written.collect()
}

fn finding(
    cx: &Context<'_>,
    finding: Finding<'_>,
    aftermaths: Option<&Aftermaths<'_>>,
) -> report::Finding {
    let addresses = |subjects: &mut dyn Iterator<Item = About>| {
        let mut seen = FxHashSet::from_iter([finding.worst.about]);
        subjects.filter(|about| seen.insert(*about)).map(|about| about.address(cx)).collect()
    };
    let others = || finding.others.iter().map(|other| other.about);
    let involved = finding.hazards().flat_map(|it| &it.related).map(|&id| About::Resource(id));
    let (related, instances) = (addresses(&mut involved.chain(others())), addresses(&mut others()));
    let Finding { rule, worst, others, ruling } = finding;
    let fix = worst.remedy.as_ref().map(|remedy| remedy.to_fix(cx, &worst, &others));
    let step = worst.actor().zip(worst.op).and_then(|(id, op)| cx.order.step(id, op));
    report::Finding {
        rule: rule.to_owned(),
        severity: worst.severity,
        severity_if_shown: worst.if_shown,
        certainty: worst.certainty,
        subject: subject(worst.about),
        address: worst.about.address(cx),
        related,
        instances,
        location: location(cx, &worst),
        when: step.zip(aftermaths).map(|(step, all)| all.of(cx, step, worst.fails)),
        downtime: worst.downtime.map(|time| report::Downtime {
            from: cx.order.name(time.from),
            until: time.until.map(|step| cx.order.name(step)),
            dependents: time.dependents.into_iter().map(|id| cx.address(id)).collect(),
        }),
        fix,
        mentions: Vec::new(),
        message: worst.message,
        why: without_filler(worst.why),
        expect: worst.expect,
        check: worst.check,
        reference: worst.reference,
        fingerprint: ruling.fingerprint,
        blocks: ruling.blocks,
        waived: ruling.waived,
    }
}

/// Rules build on a change's cause, which may only say that there is none to give.
fn without_filler(why: String) -> String {
    match why.split_once(NO_REASON_GIVEN) {
        Some(("", "")) | None => why,
        Some(("", rest)) => rest.trim_start_matches(['.', ';', ',', ' ']).to_owned(),
        Some((start, rest)) => [start.trim_end_matches([':', '.', ';', ' ']), rest].concat(),
    }
}

fn subject(about: About) -> FindingSubject {
    match about {
        About::Resource(_) => FindingSubject::Resource,
        About::Drift(_) | About::DeletedOutside(_) => FindingSubject::Drift,
        About::Output(_) => FindingSubject::Output,
        About::Check(_) => FindingSubject::Check,
        About::Plan => FindingSubject::Plan,
    }
}

fn location(cx: &Context<'_>, hazard: &Hazard) -> Option<Location> {
    let (id, config) = (hazard.about.resource()?, cx.plan.config.as_ref()?);
    // The block of a renamed object is gone, and the edit is where its successor stands.
    let is_gone = cx.resource(id).action == Action::Delete && cx.block(id).is_none();
    let id = is_gone.then(|| cx.renames().get(&id)).flatten().map_or(id, |rename| rename.to);
    let address = &cx.resource(id).address;
    // Inside a downloaded module, the input behind what forces a replacement is the nearest place.
    let forcing = || config.editable_call(address).and(cx.causes.of(id).forcing.first());
    let attribute = hazard.attribute.as_deref().or_else(|| Some(&forcing()?.dotted));
    config.editable_place(address, attribute).cloned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Analysis;
    use crate::catalog::Catalog;
    use crate::finding::merge;
    use crate::terms::Severity;

    #[test]
    fn each_kind_of_subject_has_an_address() {
        let input = br#"{"format_version": "1.2",
            "checks": [{"address": {"kind": "check", "to_display": "check.up"}, "status": "fail"}],
            "resource_drift": [{"address": "acme_thing.gone", "change": {"actions": ["delete"], "before": {"id": "1"}}}],
            "output_changes": {"url": {"actions": ["update"], "before": "a", "after": "b"}},
            "resource_changes": [{"address": "acme_thing.x", "change": {"actions": ["no-op"]}}]}"#;
        let (plans, catalog) = (crate::read::read(input).unwrap(), Catalog::builtin());
        let analysis = Analysis::new(&plans[0], &catalog);
        let cx = Context::new(&analysis);
        let subjects = [
            About::Resource(0),
            About::Drift(0),
            About::DeletedOutside(0),
            About::Output(0),
            About::Check(0),
            About::Plan,
        ];
        let hazards = subjects.map(|about| Hazard::new(about, Severity::Note));
        let written = findings(&cx, merge(&cx, "any", hazards.into()), &[]);
        assert_eq!(
            Vec::from_iter(written.iter().map(|it| (it.subject, it.address.as_str()))),
            [
                (FindingSubject::Resource, "acme_thing.x"),
                (FindingSubject::Drift, "acme_thing.x"),
                (FindingSubject::Drift, "acme_thing.gone"),
                (FindingSubject::Output, "output.url"),
                (FindingSubject::Check, "check.up"),
                (FindingSubject::Plan, "plan"),
            ]
        );
    }
}
