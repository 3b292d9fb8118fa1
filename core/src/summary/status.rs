//! What a plan says of how its job stands.

use rustc_hash::FxHashSet;

use super::job::{Drifted, Job, Status, Unapplied};
use crate::report::{
    CauseKind, CaveatCode, Change, ChangeAction, Counts, Drift, InputError, InputForm, Leaf,
    PlanReport, Verdict, leaves,
};
use crate::wording::{and_then, list, list_if_any};

impl Job {
    pub(super) fn of_error(failure: &InputError) -> Self {
        let status = if failure.is_missing() { Status::Missing } else { Status::Failed };
        Self { status, message: failure.error.message.clone(), ..Self::default() }
    }

    pub(super) fn of_plan(mut plan: PlanReport) -> Self {
        let drift = drift(&plan);
        let unapplied = unapplied(&plan, &drift);
        let (status, message) = standing(&plan, &drift, &unapplied);
        // No summary shows these, and they are much of a report.
        (plan.steps, plan.dependencies) = Default::default();
        Self {
            status,
            message,
            blocked: status.is_known() && plan.verdict == Verdict::Blocked,
            drift,
            unapplied,
            plan: Some(Box::new(plan)),
            ..Self::default()
        }
    }
}

fn standing(plan: &PlanReport, drift: &[Drifted], unapplied: &[Unapplied]) -> (Status, String) {
    let caveat = |is_meant: fn(CaveatCode) -> bool| {
        plan.caveats.iter().find(|it| is_meant(it.code)).map(|it| it.message.clone())
    };
    // A waiver lets such a plan pass, but does not make it whole.
    let error = caveat(|code| code == CaveatCode::Errored);
    if let Some(failure) = error.or_else(|| caveat(CaveatCode::blocks_by_default)) {
        let condition = plan.failed_checks.first().map(|check| check.message.as_str());
        return (Status::Failed, failure + &and_then(" In the plan, ", condition));
    }
    if plan.input == InputForm::ApplyLog || plan.recovery.is_some() {
        let message = "This is the log of an apply, and only a plan shows what is left to do.";
        return (Status::Failed, message.into());
    }
    if !drift.is_empty() {
        let waiting = list_if_any(unapplied.iter().map(|change| &change.address));
        let waiting = and_then(" Not applied: ", waiting.map(|names| names + ".").as_deref());
        let drift = list(drift.iter().map(Drifted::in_short));
        return (Status::Drifted, format!("Changed outside Terraform: {drift}.{waiting}"));
    }
    // The counts still tell, if a filter has taken the changes out of a report.
    if !unapplied.is_empty() || (Counts { read: 0, ..plan.counts }) != Counts::default() {
        return (Status::Unapplied, plan.headline.clone());
    }
    match (
        caveat(|code| matches!(code, CaveatCode::Actions | CaveatCode::StaleInputs)),
        caveat(|code| code == CaveatCode::Partial),
    ) {
        (Some(pending), _) => (Status::Unapplied, pending),
        (None, Some(partial)) => (Status::Failed, partial),
        (None, None) => (Status::Clean, plan.headline.clone()),
    }
}

fn drift(plan: &PlanReport) -> Vec<Drifted> {
    // A report of format 1.0 has no list of drift, and tells of it only as the cause of a change.
    let listed: FxHashSet<&String> = plan.drift.iter().map(|drift| &drift.address).collect();
    let unlisted = plan.changes.iter().filter(|change| !listed.contains(&change.address));
    plan.drifted().map(Drifted::listed).chain(unlisted.filter_map(Drifted::undone_by)).collect()
}

impl Drifted {
    fn listed(drift: &Drift) -> Self {
        let differing = drift.diff.iter().filter(|row| row.is_news());
        Self {
            address: drift.address.clone(),
            deleted: drift.deleted,
            undone: drift.undone,
            attributes: differing.map(|row| row.name.clone()).collect(),
            values: leaves(&drift.diff).iter().map(Leaf::to_row).collect(),
            new: false,
        }
    }

    fn undone_by(change: &Change) -> Option<Self> {
        let causes = || change.causes.iter().filter(|cause| cause.kind == CauseKind::Drift);
        causes().next()?;
        Some(Self {
            address: change.address.clone(),
            deleted: change.action == ChangeAction::Create,
            undone: true,
            attributes: causes().filter_map(|cause| cause.attribute.clone()).collect(),
            ..Self::default()
        })
    }

    /// `aws_sns_topic.pages (display_name)`.
    fn in_short(&self) -> String {
        match list_if_any(&self.attributes) {
            _ if self.deleted => format!("{} (deleted)", self.address),
            Some(names) => format!("{} ({names})", self.address),
            None => self.address.clone(),
        }
    }
}

fn unapplied(plan: &PlanReport, drift: &[Drifted]) -> Vec<Unapplied> {
    let only_undoes = |change: &&Change| {
        let mut own = change.causes.iter().filter(|cause| cause.from.is_none()).peekable();
        own.peek().is_some() && own.all(|cause| cause.kind == CauseKind::Drift)
    };
    let undoing: FxHashSet<_> =
        plan.changes.iter().filter(only_undoes).map(|it| &it.address).collect();
    let comes_from_drift = |change: &Change| match change.root_causes.as_slice() {
        [] => undoing.contains(&change.address),
        roots => !change.more_causes && roots.iter().all(|root| undoing.contains(root)),
    };
    // A `check` block reads its data source in every apply.
    let changes = plan.changes.iter().filter(|it| it.action != ChangeAction::Read);
    let changes =
        changes.filter(|it| !comes_from_drift(it)).map(|it| (it.address.clone(), it.action));
    // Outputs follow the resources, if anything happens to those.
    let are_alone =
        drift.is_empty() && plan.changes.iter().all(|it| it.action == ChangeAction::Read);
    let outputs = plan.changed_outputs.iter().filter(|_| are_alone);
    let outputs = outputs.map(|name| (format!("output.{name}"), ChangeAction::Update));
    changes
        .chain(outputs)
        .map(|(address, action)| Unapplied { address, action, new: false })
        .collect()
}
