//! A comparison as a comment, or as a part of one: the outcome, the worst few entries, and the rest
//! folded.

use super::USUAL_MAX_BYTES;
use super::inline::{code, prose};
use crate::compare::{ChangeDifference, Comparison, Outcome};
use crate::render::comparison::{attribute, name, notices, object, severity};
use crate::render::style::Style;
use crate::wording::count;

/// The most lines of entries that show before anything is unfolded.
const MOST_VISIBLE: usize = 10;
const MOST_ATTRIBUTES: usize = 5;
const LONGEST_VALUE: usize = 80;
/// Kept free for the fold's tags and the line that says what was left out.
const FRAME_BYTES: usize = 250;

pub(in crate::render) fn comparison(comparison: &Comparison, style: &Style) -> String {
    let mark = match comparison.outcome {
        Outcome::Same | Outcome::Less => "✅",
        Outcome::Unsure => "❔",
        Outcome::Different => "⚠️",
    };
    let mut text = format!("{mark} **{}**\n\n", comparison.headline);
    let limit = style.max_bytes.unwrap_or(USUAL_MAX_BYTES);
    let mut room = limit.saturating_sub(text.len() + FRAME_BYTES);
    let all = entries(comparison);
    let fitting = all
        .iter()
        .take_while(|entry| room.checked_sub(entry.len()).inspect(|left| room = *left).is_some());
    let kept = &all[..fitting.count()];
    let mut lines = 0;
    let visible = kept.iter().take_while(|entry| {
        lines += entry.lines().count();
        lines <= MOST_VISIBLE
    });
    let (visible, folded) = kept.split_at(visible.count());
    text += &visible.concat();
    if !folded.is_empty() {
        let (more, folded) = (folded.len(), folded.concat());
        text += &format!("\n<details><summary>{more} more</summary>\n\n{folded}\n</details>\n");
    }
    if kept.len() < all.len() {
        let left_out = count(all.len() - kept.len(), "item");
        text += &format!(
            "\n✂️ To fit the size limit, this leaves out {left_out}. `planlens compare --all` shows everything.\n"
        );
    }
    text
}

/// The items of one list, worst first.
fn entries(comparison: &Comparison) -> Vec<String> {
    let mut entries = Vec::new();
    for failure in &comparison.errors {
        entries.push(format!(
            "- **error** {}: {}\n",
            code(&failure.source),
            prose(&failure.error.message)
        ));
    }
    // What is gone comes last, so that it cannot push a new finding out of sight.
    let mut harmless = Vec::new();
    for plan in &comparison.plans {
        let place = match comparison.plans.len() {
            1 => String::new(),
            _ => format!("{}: ", code(name(plan))),
        };
        entries.extend(plan.doubts.iter().map(|it| format!("- **unsure** {place}{}\n", prose(it))));
        let changes = plan.changes.iter().map(|it| (it.status, change(&place, it)));
        let findings = plan.findings.iter().map(|it| {
            let (status, rule, message) = (it.status.as_str(), code(&it.rule), prose(&it.message));
            (it.status, format!("- **{status} {}** {place}{rule}: {message}\n", severity(it)))
        });
        for (status, entry) in changes.chain(findings) {
            let is_harmless = status.outcome() == Outcome::Less;
            let list = if is_harmless { &mut harmless } else { &mut entries };
            list.push(entry);
        }
    }
    entries.append(&mut harmless);
    entries.extend(notices(comparison).iter().map(|notice| format!("- {}\n", prose(notice))));
    entries
}

fn change(place: &str, change: &ChangeDifference) -> String {
    let (status, object) = (change.status.as_str(), code(&object(change)));
    let mut text = format!("- **{status}** {place}{object} {}\n", prose(&change.message));
    for each in change.attributes.iter().take(MOST_ATTRIBUTES) {
        text += &format!("  - {}\n", code(&attribute(each, LONGEST_VALUE)));
    }
    if let Some(more @ 1..) = change.attributes.len().checked_sub(MOST_ATTRIBUTES) {
        text += &format!("  - and {}\n", count(more, "more attribute"));
    }
    text
}
