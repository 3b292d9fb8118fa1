//! A waiver: findings or a caveat that the team has chosen to accept.

use std::collections::BTreeSet;

use serde::Deserialize;
use toml::Spanned;

use super::Date;
use super::address_pattern::AddressPattern;
use super::pattern::Patterns;
use super::plan_pattern::PlanPattern;
use crate::report::WaiverUse;
use crate::suggest::hint;
use crate::terms::CaveatCode;

pub(super) fn waivable_caveats<'a>() -> impl Iterator<Item = &'a str> {
    CaveatCode::WAIVABLE.iter().map(|code| code.as_str())
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Waiver {
    pub rule: Spanned<String>,
    pub address: Option<Patterns<AddressPattern>>,
    pub plan: Option<Patterns<PlanPattern>>,
    pub reason: String,
    pub expires: Option<Date>,
    /// Its line in the policy file; `None` for one that serves a single run.
    #[serde(skip)]
    pub line: Option<usize>,
}

impl Waiver {
    /// A waiver from `RULE[:PATTERN]`.
    pub fn for_one_run(allowance: &str) -> Self {
        let (rule, address) = match allowance.split_once(':') {
            Some((rule, pattern)) => (rule, Some(Patterns::new(vec![pattern.into()]))),
            None => (allowance, None),
        };
        let (rule, reason) = (Spanned::new(0..0, rule.into()), "allowed for this run".into());
        Self { rule, address, plan: None, reason, expires: None, line: None }
    }

    pub fn rule(&self) -> &str {
        self.rule.get_ref()
    }

    pub fn validate(&self, rule_ids: &BTreeSet<&str>) -> Result<(), String> {
        let rule = self.rule();
        if !rule_ids.contains(rule) && !waivable_caveats().any(|name| name == rule) {
            let known = Vec::from_iter(rule_ids.iter().copied().chain(waivable_caveats()));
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

    /// Why it waived nothing in this run, or less than it seems to.
    pub fn notice(&self, used: Option<&WaiverUse>, today: Option<Date>) -> Option<String> {
        let has_plain_star =
            |patterns: &Patterns<AddressPattern>| patterns.any(|pattern| pattern.widened.is_some());
        let problem = match (self.expires, today, used) {
            (Some(last), Some(today), _) if last < today => &format!("expired on {last}"),
            (Some(_), None, _) => "has an expiry date but today's is not given, so it is not used",
            (.., Some(WaiverUse::Served)) => return None,
            (.., Some(WaiverUse::FellShort(how))) => how,
            _ if self.address.as_ref().is_some_and(has_plain_star) => {
                "matches nothing; a `*` in a quoted key is a plain star, so leave the quotes out \
                 to match several keys"
            }
            _ => "matches nothing",
        };
        let target = match &self.address {
            Some(patterns) => format!("{} on {}", self.rule(), patterns.texts.join(", ")),
            None => self.rule().to_owned(),
        };
        Some(match self.line {
            Some(line) => format!("the waiver of {target} (policy line {line}) {problem}"),
            None => format!("allowing {target} {problem}"),
        })
    }
}
