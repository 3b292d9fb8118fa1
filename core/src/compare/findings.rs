//! Compares the findings of two plans, instance by instance.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::snapshot::Noted;
use super::{FindingDifference, Status};
use crate::report::Severity;
use crate::sorting::Sorting;

pub fn compare(reviewed: &[Noted], current: &[Noted]) -> Vec<FindingDifference> {
    let (was, is) = (severities(reviewed), severities(current));
    let mut found = Vec::new();
    for (findings, is_current) in [(current, true), (reviewed, false)] {
        for finding in findings {
            let differs = |address: &String| {
                let key = (finding.rule.as_str(), address.as_str());
                let (status, was) = match (was.get(&key), is.get(&key)) {
                    (None, _) => (Status::New, None),
                    (_, None) => (Status::Gone, None),
                    (Some(was), Some(is)) if is_current && was != is && *is == finding.severity => {
                        (Status::Different, Some(*was))
                    }
                    _ => return None,
                };
                let (rule, message) = (finding.rule.clone(), finding.message.clone());
                let (severity, address) = (finding.severity, address.clone());
                Some(FindingDifference { status, rule, severity, was, address, message })
            };
            found.extend(finding.addresses.iter().find_map(differs));
        }
    }
    found.order_by_key(|it| (it.status == Status::Gone, Reverse(it.severity)));
    found
}

/// The worst severity of each rule on each address.
fn severities(findings: &[Noted]) -> FxHashMap<(&str, &str), Severity> {
    let mut worst = FxHashMap::default();
    for finding in findings {
        for address in &finding.addresses {
            let known = worst.entry((&*finding.rule, &**address)).or_insert(finding.severity);
            *known = finding.severity.max(*known);
        }
    }
    worst
}
