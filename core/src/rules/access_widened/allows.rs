//! Whether something that a statement newly allows is more than ordinary.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use crate::access::permissions::{Permission, Permissions};
use crate::access::policies::Attached;
use crate::access::{Budget, Name, Statement};
use crate::plan::{Content, Fingerprint};
use crate::query::Context;

/// Verbs that show what there is, and none of its content.
const LISTING_VERBS: [&str; 2] = ["describe", "list"];
const ACCOUNT_DIGITS: usize = 12;
/// Where the cloud's own accounts deliver logs.
const LOG_FOLDER: &str = "/AWSLogs/";

/// In which way a permission is wide, from the mildest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// Every action with some verb.
    Verb,
    /// A pattern takes the place of a resource that it includes.
    Resources,
    /// An action that reads secrets or gives control, on every resource.
    Power,
    /// The first account besides the plan's own.
    Account,
    /// A condition goes or is loosened.
    Condition,
    /// Every action of a service.
    Service,
    Everything,
    Everyone,
}

/// The accounts in the ARNs of a plan's objects.
#[derive(Default)]
pub struct OwnAccounts(OnceCell<FxHashSet<Fingerprint>>);

/// What one document's new permissions are set against.
pub struct Setting<'s, 'c> {
    pub cx: &'s Context<'c>,
    pub document: &'s Attached,
    /// What its holder was allowed.
    pub before: &'s Permissions<'s>,
    pub accounts: &'s OwnAccounts,
    pub budget: &'s Budget<'s>,
}

impl Setting<'_, '_> {
    pub fn width(&self, permission: Permission<'_>) -> Option<Width> {
        let statement = permission.statement;
        let same = self.before.saying(self.comparable(permission), self.budget);
        if !same.is_empty() {
            return same
                .iter()
                .all(|old| statement.loosens(old).is_some())
                .then_some(Width::Condition);
        }
        if permission.principal.is_some_and(|who| self.is_anyone(who, statement)) {
            return Some(Width::Everyone);
        }
        let widths = [
            self.of_action(permission),
            self.of_resource(permission),
            self.of_principal(permission),
        ];
        widths.into_iter().max().flatten()
    }

    /// Where objects come back under other names, one named resource is as good as another.
    pub fn comparable<'p>(&self, permission: Permission<'p>) -> Permission<'p> {
        if self.document.is_renamed { permission.on_any_one() } else { permission }
    }

    fn is_live(&self) -> bool {
        self.document.holder.target.exists(self.cx)
    }

    /// An identity provider with no condition vouches for all its users, whoever they work for.
    fn is_anyone(&self, who: &Name, statement: &Statement) -> bool {
        let is_fence = |other: &Statement| {
            let mut tests = other.conditions.iter();
            other.denies
                && other.is_for_everyone()
                && tests.any(|it| it.is_negated() && it.tells_callers_apart())
        };
        let is_shared_issuer = self.cx.is_called(self.document.id, |names| &names.everyone, who);
        let names_the_user = |key: &str| !key.ends_with(":aud");
        let mut limits = statement.conditions.iter().filter(|test| test.restricts());
        (who.is_star() && !statement.is_restricted()
            || is_shared_issuer
                && !limits.any(|test| !test.key.is_seen() || test.key.is(names_the_user)))
            && !self.budget.meter(&self.document.policy.new).any(is_fence)
    }

    fn of_action(&self, permission: Permission<'_>) -> Option<Width> {
        let Permission { statement, principal, action, resource } = permission;
        // An account's own root may do everything anyway, and only passes that on.
        if principal.is_some_and(|who| who.is(|it| it.ends_with(":root")) && !self.is_foreign(who))
        {
            return None;
        }
        let is_everywhere = principal.is_none() && resource.is_some_and(is_every_resource);
        let is_unbounded = is_everywhere && !statement.is_restricted();
        let is_called = |list| self.cx.is_called(self.document.id, list, action);
        let is_edit = !self.document.is_new();
        let width = match action.content()?.find(Breadth::of) {
            Breadth::Everything if self.is_live() || principal.is_none() => Width::Everything,
            Breadth::Service if self.is_live() || is_unbounded => Width::Service,
            _ if is_unbounded && is_called(|names| &names.admin) => Width::Power,
            _ if is_unbounded && self.is_live() && is_called(|names| &names.strong) => Width::Power,
            Breadth::Verb if is_edit && !self.had_wildcard_beside(action) => Width::Verb,
            _ => return None,
        };
        // One more bucket for those who have every action on another is as narrow as that.
        let has_it_elsewhere = || self.before.has_one_about(permission, self.budget);
        (resource.is_some_and(is_every_resource) || !has_it_elsewhere()).then_some(width)
    }

    fn had_wildcard_beside(&self, action: &Name) -> bool {
        let service =
            |name: &Name| Some(name.content()?.part(|it| it.split(':').next())?.fingerprint());
        let old = self.document.policy.old.iter().filter(|statement| !statement.denies);
        self.budget.meter(old.flat_map(|statement| &statement.actions.names)).any(|old| {
            old.content().is_some_and(|it| it.find(Breadth::of) == Breadth::Verb)
                && service(old) == service(action)
        })
    }

    fn of_resource(&self, permission: Permission<'_>) -> Option<Width> {
        let pattern = permission.resource.filter(|name| name.has_wildcard())?;
        // Beside a principal, `*` is only what the policy is attached to.
        if permission.action.is(is_listing) || pattern.is_star() && permission.principal.is_some() {
            return None;
        }
        let is_far_inside = |old: &Name| {
            let texts = pattern.content().zip(old.content());
            !texts.is_some_and(|(new, old)| {
                new.relates_to(old, |new, old| new.strip_suffix('*') == Some(old))
            })
        };
        self.before
            .names_one_inside(permission, self.budget, is_far_inside)
            .then_some(Width::Resources)
    }

    fn of_principal(&self, permission: Permission<'_>) -> Option<Width> {
        let is_log_delivery =
            permission.resource.is_some_and(|it| it.is(|it| it.contains(LOG_FOLDER)));
        permission
            .principal
            .filter(|who| self.is_live() && self.is_foreign(who) && !is_log_delivery)?;
        let old = self.document.policy.old.iter().filter(|statement| !statement.denies);
        let mut principals =
            self.budget.meter(old.flat_map(|statement| &statement.principals.names));
        (!principals.any(|who| self.is_foreign(who))).then_some(Width::Account)
    }

    fn is_foreign(&self, who: &Name) -> bool {
        let own = self.accounts.0.get_or_init(|| {
            let arns = self.cx.plan.resources.iter().map(|it| it.before.get("arn").content());
            arns.filter_map(|arn| account_in(arn?)).collect()
        });
        !own.is_empty() && who.content().and_then(account_in).is_some_and(|it| !own.contains(&it))
    }
}

/// Some ARNs have no region or account, so that one star stands for all of the service's.
fn is_every_resource(name: &Name) -> bool {
    name.is(|text| text == "*" || text.ends_with(":::*"))
}

/// The account that is an ARN's, or the whole text.
fn account_in(text: Content<'_>) -> Option<Fingerprint> {
    let is_account =
        |it: &&str| it.len() == ACCOUNT_DIGITS && it.bytes().all(|it| it.is_ascii_digit());
    text.part(|text| text.split(':').nth(4).or(Some(text)).filter(is_account))
        .map(Content::fingerprint)
}

/// How many actions a name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Breadth {
    /// One, or the variants of one, as `kms:GenerateDataKey*` does.
    Few,
    Verb,
    Service,
    Everything,
}

impl Breadth {
    fn of(action: &str) -> Self {
        let (service, operation) = action.split_once(':').unwrap_or((action, action));
        let words = operation.bytes().filter(u8::is_ascii_uppercase).count();
        match operation {
            "*" if service == "*" => Self::Everything,
            "*" => Self::Service,
            _ if operation.contains('*') && words <= 1 && !is_listing(action) => Self::Verb,
            _ => Self::Few,
        }
    }
}

fn is_listing(action: &str) -> bool {
    let operation = action.rsplit(':').next().unwrap_or(action).to_lowercase();
    LISTING_VERBS.iter().any(|verb| operation.starts_with(verb))
}
