//! A waiver: findings or a caveat that the team has chosen to accept.

use std::collections::BTreeSet;
use std::fmt;

use serde::Deserialize;
use serde::de::value::{Error as ValueError, StringDeserializer};
use toml::Spanned;

use super::Date;
use super::address_pattern::AddressPattern;
use super::origin::Origin;
use super::pattern::Patterns;
use super::plan_pattern::PlanPattern;
use crate::suggest::{hint, improve_serde_message};
use crate::terms::CaveatCode;

pub(super) fn waivable_caveats<'a>() -> impl Iterator<Item = &'a str> {
    CaveatCode::WAIVABLE.iter().map(|code| code.as_str())
}

pub(super) fn caveat(name: &str) -> Result<CaveatCode, String> {
    CaveatCode::deserialize(StringDeserializer::<ValueError>::new(name.into()))
        .map_err(|error| improve_serde_message(&error.to_string()))
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Waiver {
    pub rule: Spanned<String>,
    pub address: Option<Patterns<AddressPattern>>,
    pub plan: Option<Patterns<PlanPattern>>,
    pub repository: Option<Patterns>,
    pub reason: String,
    pub owner: Option<String>,
    pub ticket: Option<String>,
    pub expires: Option<Date>,
    /// `None` for one that serves a single run.
    #[serde(skip)]
    pub origin: Option<Origin>,
}

impl Waiver {
    /// A waiver from `RULE[:PATTERN]`.
    pub fn for_one_run(allowance: &str) -> Self {
        let (rule, address) = match allowance.split_once(':') {
            Some((rule, pattern)) => (rule, Some(Patterns::new(vec![pattern.into()]))),
            None => (allowance, None),
        };
        let (rule, reason) = (Spanned::new(0..0, rule.into()), "allowed for this run".into());
        Self {
            rule,
            address,
            plan: None,
            repository: None,
            reason,
            owner: None,
            ticket: None,
            expires: None,
            origin: None,
        }
    }

    pub fn rule(&self) -> &str {
        self.rule.get_ref()
    }

    pub fn validate(&self, rule_ids: &BTreeSet<&str>, caveats: &[&str]) -> Result<(), String> {
        let rule = self.rule();
        let is_known = rule_ids.contains(rule) || caveats.contains(&rule);
        if !is_known && caveat(rule).is_ok() {
            Err(format!("the caveat `{rule}` needs no waiver, as no `block_on` lists it"))
        } else if !is_known {
            let known = Vec::from_iter(rule_ids.iter().chain(caveats).copied());
            Err(format!("unknown rule `{rule}`; {}", hint(rule, &known)))
        } else if !rule_ids.contains(rule) && self.address.is_some() {
            Err(format!("`{rule}` is about a whole plan, so it takes no address"))
        } else if self.reason.trim().is_empty() {
            Err("a waiver needs a reason".into())
        } else {
            Ok(())
        }
    }

    pub fn is_in_force(&self, today: Option<Date>) -> bool {
        self.expires.is_none_or(|last| today.is_some_and(|today| today <= last))
    }

    /// Whether it is central and names no repository, so that most have no use for it.
    pub fn is_for_anyone(&self) -> bool {
        self.repository.is_none() && self.origin.as_ref().is_some_and(|it| it.is_central)
    }
}

impl fmt::Display for Waiver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let on = self.address.as_ref().map(|it| format!(" on {}", it.texts.join(", ")));
        let (rule, on) = (self.rule(), on.unwrap_or_default());
        match &self.origin {
            Some(origin) => write!(f, "the waiver of {rule}{on} ({origin})"),
            None => write!(f, "allowing {rule}{on}"),
        }
    }
}
