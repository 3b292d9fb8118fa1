//! One thing inside a fold, in brief and in full, and how much each form matters.

use std::fmt::Write;

use super::inline::{block, code, prose};
use super::{finding, lead, mermaid};
use crate::render::annotation::Annotation;
use crate::render::cascade::Cascade;
use crate::render::listing::{Item, Topic};
use crate::render::origins::Reason;
use crate::render::outline::Line;
use crate::render::words;
use crate::report::{Aftermath, CauseKind, Change, ChangeAction, DiffKind, PlanReport, Severity};

const MOST_DIFF_LINES: usize = 200;
const LONGEST_VALUE: usize = 300;
const MOST_CAUSES: usize = 3;
const MOST_MEMBERS: usize = 500;
/// This many of the worst findings keep their fixes before any other is named.
const FIRST_IN_FULL: usize = 5;

/// The order in which things get room. The last is the first to go.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    WorstFixes,
    Findings,
    Destroyed,
    Changed,
    Fixes,
    Diffs,
    Added,
    Members,
    WholeObjects,
    Graphs,
}

pub(super) enum Entry<'a> {
    Finding {
        annotation: &'a Annotation<'a>,
        position: usize,
        with_source: bool,
    },
    Notice(&'a str),
    /// One section on an apply that needs mending, as Markdown.
    Recovery(String),
    Reason(Reason),
    Item(Topic, &'a Item<'a>),
    /// The addresses in a group.
    Members(&'a Item<'a>),
    /// A plan's row in the table.
    Row(String),
    FailingOrder(&'a Aftermath, &'a PlanReport),
    Cascade(&'a PlanReport),
}

impl Entry<'_> {
    /// The ranks of its brief and its full form, where it has them.
    pub fn ranks(&self) -> [Option<Rank>; 2] {
        use ChangeAction::{Create, Delete, Forget, Import, Move, Read, Replace, Unknown};
        let (brief, full) = match self {
            Self::Finding { annotation, .. } if annotation.level() == Severity::Note => {
                (Rank::Added, Rank::WholeObjects)
            }
            Self::Finding { position, .. } if *position < FIRST_IN_FULL => {
                (Rank::Findings, Rank::WorstFixes)
            }
            Self::Finding { .. } => (Rank::Findings, Rank::Fixes),
            Self::Item(Topic::Action(Move | Import), _) => return [Some(Rank::Changed), None],
            Self::Item(Topic::Action(Replace), _) => (Rank::Destroyed, Rank::Diffs),
            Self::Item(Topic::Action(Delete | Forget | Unknown), _) => {
                (Rank::Destroyed, Rank::WholeObjects)
            }
            Self::Item(Topic::Action(Create | Read), _) => (Rank::Added, Rank::WholeObjects),
            Self::Item(..) => (Rank::Changed, Rank::Diffs),
            Self::Notice(_) | Self::Row(_) => return [Some(Rank::Findings), None],
            Self::Recovery(_) => return [None, Some(Rank::WorstFixes)],
            Self::Reason(_) => return [Some(Rank::Added), None],
            Self::Members(_) => return [None, Some(Rank::Members)],
            Self::FailingOrder(..) | Self::Cascade(_) => return [None, Some(Rank::Graphs)],
        };
        [Some(brief), Some(full)]
    }

    /// What it counts as when it is left out, and how many times.
    pub fn counts_as(&self) -> (&'static str, usize) {
        match self {
            Self::Finding { .. } | Self::Notice(_) => ("finding", 1),
            Self::Item(_, item) => ("change", item.size()),
            Self::Row(_) => ("plan", 1),
            _ => ("detail", 1),
        }
    }

    /// Markdown that ends with a line break; empty if there is nothing to say.
    pub fn write(&self, in_full: bool) -> String {
        match self {
            Self::Finding { annotation, with_source, .. } if in_full => {
                finding::in_full(annotation, *with_source)
            }
            Self::Finding { annotation, with_source, .. } => {
                finding::title(annotation, *with_source)
            }
            Self::Notice(notice) => format!("ℹ️ **Notice:** {}\n", prose(notice)),
            Self::Recovery(section) => section.clone(),
            Self::Reason(reason) => lead::reason(reason) + "\n",
            Self::Item(topic, item) if in_full => item_in_full(*topic, item),
            Self::Item(topic, item) => format!("**{}** {}\n", topic.opening(), item.line(code)),
            Self::Members(item) => {
                let names: Vec<_> =
                    item.names().take(MOST_MEMBERS).map(|name| code(&name)).collect();
                format!("They are {}.\n", words::some_of(&names, item.size(), MOST_MEMBERS))
            }
            Self::Row(row) => format!("{row}\n"),
            Self::FailingOrder(when, plan) => mermaid::failing_order(when, &plan.steps),
            Self::Cascade(plan) => {
                let trees = Cascade::new(&plan.changes).destructive_trees();
                let largest = trees.first().filter(|tree| tree.branches.len() > 1);
                largest.map(|tree| mermaid::cascade(tree, &plan.changes)).unwrap_or_default()
            }
        }
    }
}

fn item_in_full(topic: Topic, item: &Item<'_>) -> String {
    let mut text = format!("**{}** {}", topic.opening(), item.subject(code));
    if let Item::Change(change, alike) = item {
        text.extend(remarks(change, alike.is_empty()).iter().map(|it| format!(" · {it}")));
    }
    text.push('\n');
    let lines = item.outline().lines(LONGEST_VALUE);
    let mut shown: Vec<_> = lines.iter().take(MOST_DIFF_LINES).map(diff_line).collect();
    if let more @ 1.. = lines.len() - shown.len() {
        shown.push(format!("# … and {}", words::count(more, "more line")));
    }
    if !shown.is_empty() {
        let _ =
            write!(text, "\n{}", block("diff", &Vec::from_iter(shown.iter().map(String::as_str))));
    }
    text
}

/// What its diff does not tell of a change.
fn remarks(change: &Change, is_alone: bool) -> Vec<String> {
    let order = match change.action {
        ChangeAction::Replace if change.create_before_destroy => Some("new one first"),
        ChangeAction::Replace => Some("old one deleted first"),
        _ => change.forgets_old.then_some("old one dropped from the state"),
    };
    let place = change.location.iter().filter(|_| is_alone).map(|it| code(&words::place(it)));
    let causes =
        change.causes.iter().filter(|it| is_alone && it.is_telling() && it.kind != CauseKind::Edit);
    let causes: Vec<_> = causes.map(|cause| prose(&cause.message)).collect();
    let causes = (!causes.is_empty()).then(|| words::some_of(&causes, causes.len(), MOST_CAUSES));
    place.chain(order.map(str::to_owned)).chain(causes).collect()
}

/// Hosts colour a line by its first character, and know `!` for one that changes.
fn diff_line(line: &Line) -> String {
    let sign = match line.kind {
        DiffKind::Added => '+',
        DiffKind::Removed => '-',
        DiffKind::Changed | DiffKind::Computed => '!',
        DiffKind::Unchanged => ' ',
    };
    let forces = if line.forces { "  # forces replacement" } else { "" };
    format!("{sign} {}{}{forces}", "  ".repeat(line.depth), line.text)
}
