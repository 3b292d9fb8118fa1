//! Compares two plans, change by change.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::change::{self, Setting};
use super::edit::Blur;
use super::item::{Item, Subject, difference};
use super::snapshot::PlanSnapshot;
use super::{ChangeDifference, Depth, Outcome, PlanComparison, Status, findings, halves};
use crate::report::{CaveatCode, ChangeAction, InputForm};
use crate::sorting::Sorting;

pub fn compare(reviewed: &PlanSnapshot, current: &PlanSnapshot, depth: Depth) -> PlanComparison {
    let has_keys = !reviewed.form.is_report && !current.form.is_report;
    let partners = partners(&reviewed.items, &current.items, has_keys);
    let mut is_taken = vec![false; reviewed.items.len()];
    partners.iter().flatten().for_each(|partner| is_taken[*partner] = true);
    let gone = reviewed.items.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken);
    let gone: Vec<&Item> = gone.map(|(item, _)| item).collect();
    let pairs = || {
        current
            .items
            .iter()
            .zip(&partners)
            .map(|(new, old)| (old.map(|it| &reviewed.items[it]), new))
    };
    let has_begun = !gone.is_empty()
        || pairs().any(|(old, new)| old.is_some_and(|old| old.action != new.action));
    let blur = Blur::of([reviewed.form, current.form]);
    let mut setting = Setting { depth, blur, has_keys, has_begun, met_unshown: false };
    let unpaired = halves::Unpaired::among(&gone, current, has_keys);

    let mut result = PlanComparison {
        reviewed: Some(reviewed.name.clone()),
        current: Some(current.name.clone()),
        findings: findings::compare(&reviewed.findings, &current.findings),
        ..PlanComparison::default()
    };
    let (has_only_steps, hides_invocations) =
        (reviewed.has_only_steps(), reviewed.hides_invocations());
    let is_cut = reviewed.caveats.contains(&CaveatCode::Incomplete);
    for (old, new) in pairs() {
        let is_hidden = is_cut
            || (has_only_steps && !new.is_plain_step())
            || (new.is_invocation() && hides_invocations)
            || (new.name.is_masked() && !has_keys);
        let mut found = match old {
            Some(old) => unpaired.worsen(old, new, change::compare(old, new, &mut setting)),
            None => Some(new_item(new, is_hidden)),
        };
        // The partner may be only a part of the change, such as half of a replacement in a log.
        if let Some(found) = found.as_mut().filter(|_| is_hidden) {
            found.status = found.status.min(Status::Unsure);
        }
        result.same += usize::from(found.is_none());
        result.changes.extend(found);
    }
    for old in gone.into_iter().filter(|it| !(it.is_invocation() && current.hides_invocations())) {
        let message = format!("was to be {}", old.participle());
        result.changes.push(difference([Some(old), None], Status::Gone, message, Vec::new()));
    }
    for (plan, role) in [(reviewed, "reviewed"), (current, "current")] {
        remark_on(plan, role, &mut result);
    }
    let is_unsure = |change: &ChangeDifference| change.status == Status::Unsure;
    let notices = [
        (
            setting.met_unshown,
            "Reports and plan text leave out what a change keeps, so that was not compared.",
        ),
        (
            depth == Depth::Values && blur.is_lossy && result.changes.iter().any(is_unsure),
            "Only plan JSON and saved plans hold every value. Two of those can be compared in full.",
        ),
        (
            current.has_only_steps(),
            "A log without its plan does not show moves, imports, forgets or outputs.",
        ),
        (
            reviewed.form.is_printed() != current.form.is_printed() && !result.findings.is_empty(),
            "One input shows less than the other, which may be why their findings differ.",
        ),
        (
            reviewed.form.is_report && result.changes.is_empty() && !result.findings.is_empty(),
            "A report has the findings of the policy and the version of planlens that made it.",
        ),
    ];
    result.notices.extend(notices.into_iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    finish(result)
}

/// A plan that has no reviewed one. That may be among the inputs that `could_not_be_read`.
pub fn unreviewed(current: &PlanSnapshot, could_not_be_read: bool) -> PlanComparison {
    let mut result = PlanComparison {
        current: Some(current.name.clone()),
        notices: vec!["No reviewed plan goes with it.".into()],
        ..PlanComparison::default()
    };
    if could_not_be_read {
        result.doubts = std::mem::take(&mut result.notices);
    } else {
        result.changes = current.items.iter().map(|item| new_item(item, false)).collect();
        result.findings = findings::compare(&[], &current.findings);
        remark_on(current, "current", &mut result);
    }
    finish(result)
}

/// A reviewed plan that was not made again. Its root module may be applied all the same.
pub fn missing(reviewed: &PlanSnapshot) -> PlanComparison {
    let doubt = "No current plan goes with it, so what its root module would do is not known.";
    let reviewed = Some(reviewed.name.clone());
    finish(PlanComparison { reviewed, doubts: vec![doubt.into()], ..PlanComparison::default() })
}

/// For each current item, the position of the reviewed one about the same object.
fn partners(reviewed: &[Item], current: &[Item], has_keys: bool) -> Vec<Option<usize>> {
    let mut partners = vec![None; current.len()];
    let mut is_taken = vec![false; reviewed.len()];
    // A deposed object gets its key during the apply, and not every form shows one.
    for by_deposed_key in [true, false] {
        let mut waiting: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
        let is_candidate = |item: &Item| {
            by_deposed_key || item.deposed.is_some() || item.action == ChangeAction::Replace
        };
        for (at, item) in
            reviewed.iter().enumerate().filter(|it| !is_taken[it.0] && is_candidate(it.1))
        {
            waiting.entry(key(item, has_keys, by_deposed_key)).or_default().push_back(at);
        }
        for (item, partner) in current.iter().zip(&mut partners) {
            if partner.is_none() && (by_deposed_key || item.deposed.is_some()) {
                let key = key(item, has_keys, by_deposed_key);
                *partner = waiting.get_mut(&key).and_then(VecDeque::pop_front);
                partner.iter().for_each(|at| is_taken[*at] = true);
            }
        }
    }
    partners
}

fn key(item: &Item, has_keys: bool, with_deposed: bool) -> impl std::hash::Hash + Eq {
    let trigger = item.from.as_ref().filter(|_| item.subject == Subject::Invocation);
    let deposed = item.deposed.as_deref().filter(|_| with_deposed);
    (item.subject, item.name.key(has_keys), deposed, trigger.map(|it| it.key(has_keys)))
}

fn new_item(item: &Item, may_be_hidden: bool) -> ChangeDifference {
    let done = item.participle();
    let (status, message) = match may_be_hidden {
        true => (Status::Unsure, format!("is {done}, which the reviewed input may not show")),
        false => (Status::New, format!("is {done}")),
    };
    difference([None, Some(item)], status, message, Vec::new())
}

/// Says what keeps a plan from being compared in full.
fn remark_on(plan: &PlanSnapshot, role: &str, result: &mut PlanComparison) {
    for code in &plan.caveats {
        let (list, what) = match code {
            CaveatCode::Incomplete => (&mut result.doubts, "is cut short"),
            // The plan of an apply that failed is whole.
            CaveatCode::Errored if plan.form.input != InputForm::ApplyLog => {
                (&mut result.doubts, "stopped with an error, so changes may be missing")
            }
            CaveatCode::UnknownAction => {
                (&mut result.doubts, "has an action or a format that planlens does not know")
            }
            // Those of a reviewed plan matter only where the current one has some too.
            CaveatCode::Actions if plan.hides_invocations() => {
                let list = if role == "current" { &mut result.doubts } else { &mut result.notices };
                (list, "invokes actions, which its input does not hold")
            }
            CaveatCode::Partial => (&mut result.notices, "covers only part of the configuration"),
            _ => continue,
        };
        list.push(format!("The {role} plan {what}."));
        list.dedup();
    }
}

fn finish(mut result: PlanComparison) -> PlanComparison {
    result.changes.order_by_key(|it| {
        let action = it.current.or(it.reviewed).unwrap_or(ChangeAction::Update);
        (
            Reverse(it.status.outcome()),
            it.address.starts_with("output."),
            action,
            Reverse(it.status),
        )
    });
    let doubt = (!result.doubts.is_empty()).then_some(Outcome::Unsure);
    result.outcome =
        result.changes.first().map(|it| it.status.outcome()).max(doubt).unwrap_or_default();
    result
}
