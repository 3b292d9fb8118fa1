//! A policy document allows more, or denies less.

use rustc_hash::FxHashSet;

use super::allows::{OwnAccounts, Setting, Width};
use crate::access::documents::is_withheld;
use crate::access::permissions::{Permission, Permissions};
use crate::access::policies::{Attached, Policies, Said};
use crate::access::{Budget, Name, Statement, Target, Targets};
use crate::catalog::AnyEntry;
use crate::condition::Truth;
use crate::finding::Hazard;
use crate::plan::{Action, ResourceId, Value};
use crate::query::Context;
use crate::remedy::Remedy;
use crate::terms::Severity;
use crate::wording::{and_then, list_if_any};

/// Statements that leave one resource or enter another, and so may only have moved.
#[derive(Default)]
struct Moving<'s> {
    leaving: Permissions<'s>,
    /// Those of them whose policy was attached to nothing in particular, and is deleted.
    unattached: Permissions<'s>,
    entering: Permissions<'s>,
}

pub fn check(targets: &Targets<'_, '_>) -> Vec<Hazard> {
    let (cx, policies) = (targets.cx, Policies::new(targets));
    let (before, after) = (policies.old_by_holder(), policies.new_by_holder());
    let (moving, accounts, any) =
        (Moving::new(cx, &policies), OwnAccounts::default(), Name::from("*"));
    let hazards = policies.altered.iter().filter_map(|document| {
        let (holder, budget) = (document.holder.target, Budget::new(cx, document.id));
        let setting = Setting {
            cx,
            document,
            before: before.get(&holder)?,
            accounts: &accounts,
            budget: &budget,
        };
        let found = allowed(&setting, &moving, &any)
            .or_else(|| no_longer_denied(&setting, after.get(&holder)?, &moving, &any));
        match found {
            Some(hazard) if document.policy.is_partial() => {
                Some(hazard.hidden(cx, "the parts of the policy that this input leaves out"))
            }
            None if is_unread(cx, document) => Some(unread(cx, document.id, &document.policy.path)),
            found => found,
        }
    });
    hazards.collect()
}

impl<'s> Moving<'s> {
    fn new(cx: &Context<'_>, policies: &'s Policies) -> Self {
        let mut moving = Self::default();
        for Attached { id, holder, policy, .. } in &policies.altered {
            let [old, new] = [&policy.old, &policy.new].map(FxHashSet::from_iter);
            let is_unattached =
                holder.target == Target::Object(*id) && cx.resource(*id).action == Action::Delete;
            for statement in
                policy.old.iter().filter(|it| !new.contains(it) && !policy.is_unfinished)
            {
                moving.leaving.add(statement);
                if is_unattached && statement.principals.names.is_empty() {
                    moving.unattached.add(statement);
                }
            }
            let added = policy.new.iter().filter(|it| it.denies && !old.contains(it));
            added.for_each(|statement| moving.entering.add(statement));
        }
        moving
    }

    fn brings(&self, setting: &Setting<'_, '_>, permission: Permission<'_>) -> bool {
        let (sources, wanted) = match setting.document.holder.target.exists(setting.cx) {
            true => (&self.unattached, permission),
            false => (&self.leaving, permission.on_any_one()),
        };
        sources.has(permission.statement)
            || sources
                .saying(wanted, setting.budget)
                .iter()
                .any(|old| permission.statement.loosens(old).is_none())
    }
}

fn allowed(setting: &Setting<'_, '_>, moving: &Moving<'_>, any: &Name) -> Option<Hazard> {
    let Setting { cx, document, before, budget, .. } = *setting;
    let entries = document.policy.entries(cx, document.id);
    if document.is_new() && entries.iter().any(|entry| entry.detail.limits) {
        return None;
    }
    let edited = document.policy.new.iter().filter(|it| !it.denies && !before.has(it));
    let wide = edited.filter_map(|statement| {
        let widths = budget
            .meter(statement.permissions(any))
            .filter_map(|it| Some((setting.width(it)?, it)));
        let mut found = Vec::from_iter(widths.filter(|(_, it)| !moving.brings(setting, *it)));
        let widest = found.iter().map(|(width, _)| *width).max()?;
        found.retain(|(width, _)| *width == widest);
        Some((widest, Vec::from_iter(found.into_iter().map(|(_, it)| it))))
    });
    let wide = Vec::from_iter(wide);
    let (width, permissions) = wide.iter().min_by_key(|(width, _)| std::cmp::Reverse(*width))?;
    let (first, Said { who, what }) = (*permissions.first()?, document.say(cx, permissions)?);
    let narrow = "name the actions and resources that are needed";
    let (why, remedy) = match width {
        Width::Everyone => (
            "no condition says who may".into(),
            "name the principals, or add a condition that does",
        ),
        Width::Account => (
            "it is the first principal from another account".into(),
            "check whose account that is, and remove it",
        ),
        Width::Condition => (lost_condition(setting, first)?, "keep the condition"),
        Width::Power => {
            ("on every resource, that gives away secrets or further access".into(), narrow)
        }
        _ => (until_now(setting, first, any), narrow),
    };
    let more = match wide.len() - 1 {
        0 => String::new(),
        others => format!("; wider too: {others} more of its statements"),
    };
    let unconditionally = if *width == Width::Condition { " in more cases" } else { "" };
    Some(Hazard {
        message: format!("{} allows {who} {what}{unconditionally}", cx.address(document.id)),
        why: why + &more,
        ..hazard(cx, document, remedy)
    })
}

fn hazard(cx: &Context<'_>, document: &Attached, remedy: &str) -> Hazard {
    let entries = document.policy.entries(cx, document.id);
    let limiting = entries.into_iter().find(|entry| entry.detail.limits);
    Hazard {
        remedy: Some(Remedy::Words(format!("{remedy}, unless this is meant"))),
        attribute: Some(document.policy.path.clone()),
        ..cx.access_hazard(document.id, limiting.map(|entry| entry as &AnyEntry))
    }
}

fn lost_condition(setting: &Setting<'_, '_>, permission: Permission<'_>) -> Option<String> {
    let same = setting.before.saying(setting.comparable(permission), setting.budget);
    let lost = permission.statement.loosens(same.first()?)?;
    let fate =
        if permission.statement.requirement(&lost.key).is_some() { "loosened" } else { "removed" };
    Some(format!("the condition on {} is {fate}", lost.key))
}

/// The old permissions that a wide one takes in.
fn until_now(setting: &Setting<'_, '_>, wide: Permission<'_>, any: &Name) -> String {
    let Setting { cx, document, budget, .. } = *setting;
    let inside = document.policy.old.iter().filter(|old| !old.denies).filter_map(|old| {
        let all = budget.meter(old.permissions(any));
        let covered =
            all.filter(|it| wide.action.covers(it.action) && it.principal == wide.principal);
        Some(document.say(cx, &Vec::from_iter(covered))?.what)
    });
    match list_if_any(inside) {
        Some(narrower) => format!("until now it allowed only {narrower}"),
        None => "the wildcard takes in every such action, those added later too".into(),
    }
}

fn no_longer_denied(
    setting: &Setting<'_, '_>,
    after: &Permissions<'_>,
    moving: &Moving<'_>,
    any: &Name,
) -> Option<Hazard> {
    let Setting { cx, document, budget, .. } = *setting;
    let holder = document.holder.target;
    let is_there = holder.stays(cx)
        || holder == Target::Object(document.id) && !document.policy.new.is_empty();
    if document.policy.is_unfinished || !is_there || cx.is_teardown() {
        return None;
    }
    let is_still_denied = |permission: Permission<'_>| {
        let old = permission.statement;
        let own = after.saying(setting.comparable(permission), budget);
        let elsewhere = || moving.entering.saying(permission, budget);
        let is_as_strict = |new: &&Statement| new.conditions.len() <= old.conditions.len();
        own.iter().any(is_as_strict) || elsewhere().iter().any(is_as_strict)
    };
    // An exception goes with the permission that it was an exception to.
    let is_moot = |permission: Permission<'_>| {
        let allowing = Statement { denies: false, ..permission.statement.clone() };
        let allowed = Permission { statement: &allowing, ..permission };
        setting.before.has_one_about(allowed, budget) && !after.has_one_about(allowed, budget)
    };
    let gone = document.policy.old.iter().filter(|old| old.denies && !after.has(old));
    let (statement, Said { who, what }) = gone.into_iter().find_map(|statement| {
        let all = budget.meter(statement.permissions(any));
        let lifted = Vec::from_iter(all.filter(|it| !is_still_denied(*it) && !is_moot(*it)));
        Some((statement, document.say(cx, &lifted)?))
    })?;
    let keys = list_if_any(statement.conditions.iter().map(|test| &test.key));
    let cases = and_then(", depending on ", keys.as_deref());
    let who = if who == "anyone" { "everyone".into() } else { who };
    Some(Hazard {
        message: format!("{} no longer denies {who} {what}{cases}", cx.address(document.id)),
        why: "a Deny statement goes or covers less, and it overrode what any policy allows".into(),
        ..hazard(cx, document, "keep the Deny statement as it is")
    })
}

/// What a provider fills in is unknown on every replacement, though nobody changes it.
fn is_unread(cx: &Context<'_>, Attached { id, policy, .. }: &Attached) -> bool {
    let is_edited = cx.resource(*id).action == Action::Update
        || cx.subject(*id).sets(&policy.path) == Truth::True;
    policy.is_unfinished && policy.new.is_empty() && is_edited
}

/// A note on a document whose new text the plan does not have.
pub fn unread(cx: &Context<'_>, id: ResourceId, path: &str) -> Hazard {
    let values = cx.resource(id).after.select(path);
    let is_secret = values.into_iter().find(|it| is_withheld(it)) == Some(&Value::Sensitive);
    let hazard = Hazard {
        message: format!("{path} of {} cannot be compared with the old one", cx.address(id)),
        why: format!(
            "the new one is {}",
            if is_secret { "sensitive" } else { "known only after apply" }
        ),
        remedy: Some(Remedy::words("read the change to the policy in the configuration")),
        attribute: Some(path.into()),
        ..cx.access_hazard(id, None)
    };
    hazard.hedged("whether it allows more than before").at_most(Severity::Note)
}
