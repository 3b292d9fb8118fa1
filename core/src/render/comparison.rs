//! Writes a comparison of plans, and holds the phrases that its formats share.

use std::io::{self, BufWriter, Write};

use super::{BUFFER_BYTES, Format, Style, markdown, outline, text, write_json};
use crate::compare::{
    AttributeDifference, ChangeDifference, Comparison, FindingDifference, Outcome, PlanComparison,
    Status,
};
use crate::report::{DiffKind, Leaf, Shown};

impl Format {
    /// The formats that a comparison has.
    pub const OF_COMPARISON: [Self; 3] = [Self::Text, Self::Json, Self::Markdown];
}

/// Writes `comparison` in one of [`Format::OF_COMPARISON`].
pub fn write_comparison(
    comparison: &Comparison,
    format: Format,
    style: &Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    match format {
        Format::Text => out.write_all(text::comparison(comparison, style).as_bytes()),
        Format::Json => write_json(comparison, &mut out),
        Format::Markdown => out.write_all(markdown::comparison(comparison, style).as_bytes()),
        _ => Err(io::Error::other("a comparison is written as text, json or markdown")),
    }?;
    out.flush()
}

/// Whether there is anything to say of a plan that bears on the reader.
pub(super) fn is_notable(plan: &PlanComparison) -> bool {
    plan.outcome != Outcome::Same || !plan.findings.is_empty()
}

/// The notices of all the plans, each once if it holds for all and else with its plan's name.
pub(super) fn notices(comparison: &Comparison) -> Vec<String> {
    let mut kinds: Vec<(&String, Vec<&str>)> = Vec::new();
    for plan in &comparison.plans {
        for notice in &plan.notices {
            match kinds.iter_mut().find(|(known, _)| *known == notice) {
                Some((_, plans)) => plans.push(name(plan)),
                None => kinds.push((notice, vec![name(plan)])),
            }
        }
    }
    let named = |(notice, plans): (&String, Vec<&str>)| match plans.len() == comparison.plans.len()
    {
        true => notice.clone(),
        false => format!("{}: {notice}", crate::wording::list(plans)),
    };
    kinds.into_iter().map(named).collect()
}

pub(super) fn name(plan: &PlanComparison) -> &str {
    plan.current.as_ref().or(plan.reviewed.as_ref()).map_or("", String::as_str)
}

pub(super) fn object(change: &ChangeDifference) -> String {
    match &change.deposed {
        Some(key) => format!("{} (deposed {key})", change.address),
        None => change.address.clone(),
    }
}

/// `size: was to be 100, now 500`. Values are cut to about `longest` characters.
pub fn attribute(attribute: &AttributeDifference, longest: usize) -> String {
    let AttributeDifference { status, path, prior, reviewed, current } = attribute;
    let (before, after) = (reviewed.as_ref(), current.as_ref());
    let value = |shown: Option<&Shown>| match shown {
        None => "not set".into(),
        Some(shown) => outline::value(shown, longest),
    };
    // A bare "was" would read as the value that the apply starts from.
    let was = if *prior { "was" } else { "was to be" };
    let how = match (status, before, after) {
        (Status::Unsure, Some(_), _) => "sensitive, and masked in an input".into(),
        (Status::Unsure, ..) => "not shown in full by both inputs".into(),
        (Status::Less, ..) => "already so".into(),
        (_, None, None) => "has other elements, or another order".into(),
        (_, Some(Shown::Sensitive), Some(Shown::Sensitive)) => "another sensitive value".into(),
        (_, Some(Shown::Hidden), _) => format!("was to stay as it is, now {}", value(after)),
        (_, Some(Shown::Text(_)), Some(Shown::Text(_))) => {
            let leaf =
                Leaf { path: String::new(), kind: DiffKind::Changed, forces: false, before, after };
            format!("{was} {}", outline::values(&leaf, longest).join(", now "))
        }
        (_, None, _) if !prior => format!("was not to be set, now {}", value(after)),
        _ => format!("{was} {}, now {}", value(before), value(after)),
    };
    let path = if path.is_empty() { "value" } else { path };
    format!("{path}{}: {how}", if *prior { " (before the apply)" } else { "" })
}

/// `error`, or `error (was warning)`.
pub(super) fn severity(finding: &FindingDifference) -> String {
    let was = finding.was.map(|was| format!(" (was {})", was.as_str()));
    [finding.severity.as_str(), &was.unwrap_or_default()].concat()
}
