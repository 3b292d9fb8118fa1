//! The files in a folder that could have been plans, and were not judged.

use serde::{Deserialize, Serialize};

use crate::sorting::Sorting;
use crate::wording::list;

/// A file or folder that was not judged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    /// Its path.
    pub source: String,
    /// Why.
    pub reason: SkipReason,
}

/// Why something in a folder was not judged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    /// It is some other kind of file.
    NotAPlan,
    /// It is another form of a plan that was judged, or a link to what was read already.
    Copy,
    /// It is a manual or a program that quotes a plan.
    Quotation,
    /// It is encrypted, packed, a pipe or a broken link.
    NotOpened,
    /// It is a tool's own folder, or a link to a folder above.
    NotEntered,
}

impl Skipped {
    /// One notice for each reason.
    pub fn notices(skipped: &[Self]) -> Vec<String> {
        let mut sorted: Vec<&Self> = skipped.iter().collect();
        sorted.order_by_key(|each| each.reason);
        sorted.chunk_by(|a, b| a.reason == b.reason).map(notice).collect()
    }
}

fn notice(alike: &[&Skipped]) -> String {
    let (of_one, of_several) = match alike[0].reason {
        SkipReason::NotAPlan => ("is not a plan", "are not plans"),
        SkipReason::Copy => ("repeats what was checked", "repeat what was checked"),
        SkipReason::Quotation => ("only quotes a plan", "only quote plans"),
        SkipReason::NotOpened => ("planlens cannot open", "planlens cannot open"),
        SkipReason::NotEntered => ("is searched only if named", "are searched only if named"),
    };
    let names = list(alike.iter().map(|each| each.source.as_str()));
    let why = if alike.len() == 1 { of_one } else { of_several };
    format!("skipped {names}, which {why}")
}
