//! What an apply left broken, and the way on.

use std::fmt::Write;

use super::inline::{block, code, prose};
use super::{MARKER, OMISSION_BYTES, USUAL_MAX_BYTES, finding};
use crate::render::annotation::Annotation;
use crate::render::escape::clip;
use crate::render::style::Style;
use crate::render::{recovery as words, words::count};
use crate::report::{PlanReport, Recovery};

const MOST_ITEMS: usize = 30;
const MOST_ERRORS: usize = 5;
const MOST_STEPS: usize = 100;
const LONGEST_ERROR_LINE: usize = 1000;

/// A page that has nothing folded but the steps.
pub(in crate::render) fn page(
    applies: &[(&PlanReport, &Recovery)],
    notices: &[String],
    style: &Style,
) -> String {
    let mut blocks = Vec::new();
    for (plan, recovery) in applies {
        let icon = if recovery.is_needless() { "✅" } else { "❌" };
        let summary = prose(&plan.consequences().join(" "));
        blocks.push(format!("### {icon} {}: {summary}\n", code(&plan.source)));
        blocks.extend(sections(plan, recovery));
        let mut findings = words::findings(plan).map(|it| Annotation::of_finding(plan, it));
        let first = findings.by_ref().take(words::MOST_FINDINGS);
        blocks.extend(first.map(|it| finding::in_full(&it, false)));
        if let more @ 1.. = findings.count() {
            blocks.push(format!("… and {}\n", count(more, "more finding")));
        }
        blocks.push(steps(plan));
    }
    blocks.extend(notices.iter().map(|notice| format!("ℹ️ {}\n", prose(notice))));
    let room = style.max_bytes.unwrap_or(USUAL_MAX_BYTES).saturating_sub(OMISSION_BYTES);
    let mut text = MARKER.replace("planlens", "planlens recover");
    for block in blocks.iter().filter(|block| !block.is_empty()) {
        if text.len() + block.len() >= room {
            return text
                + "\n✂️ The rest does not fit. `planlens recover --all` shows everything.\n";
        }
        text.extend(["\n", block]);
    }
    text
}

/// What is broken, the errors, what to do, and the next plan, each as far as there is one.
pub(super) fn sections(plan: &PlanReport, recovery: &Recovery) -> Vec<String> {
    let broken = recovery.broken.iter();
    let broken = broken.map(|it| format!("- **{}**: {}\n", it.kind.as_str(), prose(&it.message)));
    let errors = words::errors(plan, recovery).into_iter().map(|(place, text)| {
        let lines = [place.as_str()].into_iter().chain(text.lines()).filter(|it| !it.is_empty());
        let lines: Vec<_> = lines.map(|line| clip(line, LONGEST_ERROR_LINE)).collect();
        block("text", &Vec::from_iter(lines.iter().map(String::as_str)))
    });
    let commands = recovery.commands.iter().enumerate().map(|(at, step)| {
        let mut item = format!("{}. {}\n", at + 1, prose(&step.description));
        let command = step.command.as_deref().map(|it| block("sh", &[it])).unwrap_or_default();
        command.lines().for_each(|line| _ = writeln!(item, "    {line}"));
        item
    });
    let changes = recovery.next_plan.iter().map(|change| {
        let (subject, reason) = (code(&words::subject(change)), prose(&words::reason(change)));
        format!("- **{}** {subject} ({reason})\n", change.action.as_str())
    });
    let remark = words::next_plan_remark(recovery).map(|remark| format!("- {remark}\n"));
    let sections = [
        (words::BROKEN, some_of(broken, MOST_ITEMS)),
        (words::ERRORS, some_of(errors, MOST_ERRORS)),
        (words::COMMANDS, commands.collect()),
        (words::NEXT_PLAN, some_of(changes, MOST_ITEMS) + &remark.unwrap_or_default()),
    ];
    let filled = sections.into_iter().filter(|(_, body)| !body.is_empty());
    filled.map(|(title, body)| format!("**{title}**\n\n{body}")).collect()
}

fn steps(plan: &PlanReport) -> String {
    let steps: Vec<_> = plan.steps.iter().filter_map(|it| Some((it.status?, &it.id))).collect();
    let rows = steps.iter().map(|(status, id)| format!("- {}: {}\n", status.words(), code(id)));
    match steps.len() {
        0 => String::new(),
        number => format!(
            "<details><summary>{}</summary>\n\n{}\n</details>\n",
            count(number, "step"),
            some_of(rows, MOST_STEPS)
        ),
    }
}

fn some_of(mut items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let shown: String = items.by_ref().take(most).collect();
    match items.len() {
        0 => shown,
        more => format!("{shown}- … and {more} more\n"),
    }
}
