//! The severities that a policy gives to a rule's findings, everywhere or only in some places.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

use super::table::Table;
use crate::policy::origin::Origin;
use crate::policy::scope::Stance;
use crate::terms::Severity;

/// By rule id, and then in the layers' order.
pub(in crate::policy) type AllLevels = BTreeMap<String, Vec<Levels>>;

/// One rule's in one layer. The first whose `when` holds is the one that counts.
#[derive(Debug, Clone)]
pub(in crate::policy) struct Levels {
    pub(super) each: Vec<Scoped>,
    /// Where the rule is named.
    pub origin: Origin,
    /// The earlier layer that does not let them lower a finding.
    pub held_by: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Scoped {
    pub level: Level,
    #[serde(default)]
    pub when: Table,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Level {
    Error,
    Warning,
    Note,
    Off,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Note => Some(Severity::Note),
            Self::Off => None,
        }
    }
}

impl<'de> Deserialize<'de> for Levels {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let each = match toml::Value::deserialize(input)? {
            list @ toml::Value::Array(_) => list.try_into(),
            table @ toml::Value::Table(_) => table.try_into().map(|only| vec![only]),
            word => word.try_into().map(|level| vec![Scoped { level, when: Table::default() }]),
        };
        let each = each.map_err(|error| serde::de::Error::custom(error.message()))?;
        Ok(Self { each, origin: Origin::default(), held_by: None })
    }
}

impl Levels {
    pub fn validate(&self) -> Result<(), String> {
        match self.each.iter().rev().skip(1).any(|scoped| scoped.when.is_empty()) {
            true => Err("a level with no `when` always holds, so it must come last".into()),
            false => Ok(()),
        }
    }

    pub fn is_off(&self) -> bool {
        matches!(&self.each[..], [only] if only.level == Level::Off && only.when.is_empty())
    }

    /// Whether they are sure to lower what earlier layers make of a rule. Where only a plan can
    /// tell, `held_by` sees to it.
    pub fn lowers(&self, earlier: &[Self], usual: Severity, repository: Option<&str>) -> bool {
        let mut before = vec![Some(usual)];
        for levels in earlier {
            let (possible, always_holds) = levels.possible(repository);
            let least = before.iter().min().copied().flatten().filter(|_| levels.held_by.is_some());
            before.retain(|_| !always_holds);
            before.extend(possible.into_iter().map(|level| level.max(least)));
        }
        match self.possible(repository) {
            (own, true) if own.len() == 1 => own.first() < before.iter().max(),
            (own, _) => own.iter().any(|level| Some(level) < before.iter().min()),
        }
    }

    /// The levels that may hold in a repository, and whether one of them always does.
    fn possible(&self, repository: Option<&str>) -> (Vec<Option<Severity>>, bool) {
        let mut possible = Vec::new();
        for Scoped { level, when } in &self.each {
            let holds =
                |stance: Stance| stance.takes_repository(when.repository.as_ref(), repository);
            possible.extend(holds(Stance::Obliges).then(|| level.severity()));
            if holds(Stance::Exempts) && when.plan.is_none() && !when.asks_about_changes() {
                return (possible, true);
            }
        }
        (possible, false)
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.each.iter().map(|scoped| &scoped.when).filter(|when| !when.is_empty())
    }
}
