//! The baseline's file, and how a new one follows from the last.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::report::{BaselineNotes, Report};
use crate::terms::Severity;
use crate::{Error, ErrorCode};

const VERSION: u32 = 2;
/// The cause of an entry from version 1, which recorded none.
pub(super) const ANY_CAUSE: &str = "*";

/// Accepted severities by rule, address and cause.
pub(super) type BaselineEntries = BTreeMap<String, BTreeMap<String, BTreeMap<String, Severity>>>;

/// Accepted severities by plan, rule, address and cause. The file is sorted, so it diffs well.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    baseline_version: u32,
    plans: BTreeMap<String, BaselineEntries>,
}

/// Read on its own first, since each version has its own shape.
#[derive(Deserialize)]
struct Header {
    baseline_version: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Version1 {
    #[serde(rename = "baseline_version")]
    _version: u32,
    plans: FxHashMap<String, FxHashMap<String, FxHashMap<String, Severity>>>,
}

impl Baseline {
    pub(crate) fn parse(json: &str) -> Result<Self, Error> {
        let json = json.trim_start_matches('\u{feff}');
        let parsed =
            serde_json::from_str(json).and_then(
                |Header { baseline_version }| match baseline_version {
                    1 => serde_json::from_str(json).map(Self::migrated),
                    VERSION => serde_json::from_str(json),
                    other => Err(serde::de::Error::custom(format!("its version is {other}"))),
                },
            );
        parsed.map_err(|problem| {
            let message = format!(
                "the baseline cannot be read: {problem}. \
                 Make one with `planlens check --output baseline=FILE`"
            );
            Error::new(ErrorCode::BadPolicy, message)
        })
    }

    fn migrated(old: Version1) -> Self {
        let with_cause = |severity| BTreeMap::from([(ANY_CAUSE.to_owned(), severity)]);
        let plans = map_values(old.plans, |rules| {
            map_values(rules, |addresses| map_values(addresses, with_cause))
        });
        Self { baseline_version: VERSION, plans }
    }

    /// A baseline that accepts a report's findings, and keeps what `earlier` has for the plans that
    /// the report does not have whole. `None` if the report was read back from JSON.
    pub(crate) fn renewed(report: &Report, earlier: Option<&Self>) -> Option<Self> {
        let plans = report.plans.iter().map(|plan| Some(&plan.policy_notes.0.as_ref()?.baseline));
        let plans: Vec<_> = plans.collect::<Option<_>>()?;
        let mut renewed =
            Self { baseline_version: VERSION, ..earlier.cloned().unwrap_or_default() };
        let had = |plan| earlier.and_then(|earlier| earlier.entries_of(plan));
        for (path, _) in plans.iter().filter_map(|plan| had(plan)) {
            renewed.plans.remove(path);
        }
        for plan in plans {
            let kept = had(plan).filter(|_| plan.is_partial).map(|(_, entries)| entries);
            let found = plan.entries.iter().map(|it| (&*it.0, &*it.1, &*it.2, it.3));
            for (rule, address, cause, severity) in kept.into_iter().flat_map(each).chain(found) {
                let entries = renewed.plans.entry(plan.paths.first()?.clone()).or_default();
                accept(entries, rule, address, cause, severity);
            }
        }
        Some(renewed)
    }

    /// The rules that it has entries of, once for each plan.
    pub(in crate::policy) fn rules(&self) -> impl Iterator<Item = &str> {
        self.plans.values().flat_map(BTreeMap::keys).map(String::as_str)
    }

    /// A plan's entries, and the path that they are under. Entries without a cause have the path as
    /// it was once typed.
    pub(super) fn entries_of(&self, plan: &BaselineNotes) -> Option<(&String, &BaselineEntries)> {
        plan.paths.iter().enumerate().find_map(|(position, path)| {
            let (path, entries) = self.plans.get_key_value(path)?;
            let is_as_typed = || each(entries).all(|(_, _, cause, _)| cause == ANY_CAUSE);
            (position == 0 || !plan.is_in_repository || is_as_typed()).then_some((path, entries))
        })
    }
}

/// Each entry's rule, address, cause and severity.
pub(super) fn each(
    entries: &BaselineEntries,
) -> impl Iterator<Item = (&str, &str, &str, Severity)> {
    entries.iter().flat_map(|(rule, addresses)| {
        addresses.iter().flat_map(move |(address, causes)| {
            causes.iter().map(move |(cause, severity)| (&**rule, &**address, &**cause, *severity))
        })
    })
}

fn accept(
    entries: &mut BaselineEntries,
    rule: &str,
    address: &str,
    cause: &str,
    severity: Severity,
) {
    let causes = entries.entry(rule.into()).or_default().entry(address.into()).or_default();
    let accepted = causes.entry(cause.into()).or_insert(severity);
    *accepted = severity.max(*accepted);
}

fn map_values<A, B>(map: FxHashMap<String, A>, change: impl Fn(A) -> B) -> BTreeMap<String, B> {
    map.into_iter().map(|(key, value)| (key, change(value))).collect()
}
