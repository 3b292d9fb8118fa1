//! A pull request comment: worst first, and within the code host's size limit.

mod finding;
mod inline;
mod mermaid;

use std::collections::BTreeMap;

pub(super) use finding::explanation;

use super::annotation::{self, Annotation};
use super::cascade::Cascade;
use super::style::Style;
use super::words;
use crate::report::{PlanReport, Report, Severity, Verdict};
use inline::{code, prose};

/// Lets a workflow find its earlier comment and update it.
const MARKER: &str = "<!-- planlens -->";
/// GitHub takes 65,536 characters.
const USUAL_MAX_BYTES: usize = 65_000;
/// Kept free for the count of what was left out.
const FOOTER_BYTES: usize = 250;
const MOST_IN_FULL: usize = 10;
const MOST_TITLES: usize = 100;
const MOST_PLANS: usize = 50;
const MOST_TREES: usize = 20;

/// The report as a comment that GitHub accepts.
pub fn markdown(report: &Report) -> String {
    comment(report, &Style::default())
}

pub(super) fn comment(report: &Report, style: &Style) -> String {
    let room = style.max_bytes.unwrap_or(USUAL_MAX_BYTES).saturating_sub(FOOTER_BYTES);
    let icon = if report.verdict == Verdict::Pass { "✅" } else { "❌" };
    let (verdict, outcome) = (words::verdict(report.verdict), words::outcome(report));
    let text = format!("{MARKER}\n### {icon} planlens {verdict}: {outcome}\n");
    let mut comment = Comment { text, room, left_out: BTreeMap::new() };

    let only_plan = report.plans.first().filter(|_| report.plans.len() == 1);
    if let Some(plan) = only_plan {
        let (source, counts) = (code(&plan.source), words::counts(plan));
        comment.try_add(&format!("{source}: {counts}. {}\n", prose(&plan.headline)));
    }
    let files = words::in_force(report).map(|(role, name)| format!("the {role} {}", code(name)));
    if let Some(files) = files.reduce(|policy, baseline| format!("{policy} and {baseline}")) {
        comment.add("notice", true, || format!("Checked with {files}.\n"));
    }
    let annotations = annotation::all(report);
    let with_source = only_plan.is_none() || !report.errors.is_empty();
    for (position, annotation) in annotations.iter().enumerate() {
        let is_in_full = position < MOST_IN_FULL
            && comment.left_out.is_empty()
            && comment.try_add(&finding::in_full(annotation, with_source));
        if !is_in_full {
            comment.add(annotation.kind(), position < MOST_TITLES, || {
                finding::title(annotation, with_source)
            });
        } else if position == 0 {
            failing_order(annotation, report).map(|graph| comment.try_add(&graph));
        }
    }
    for notice in &report.notices {
        comment.add("notice", true, || format!("⚠️ **Notice:** {}\n", prose(notice)));
    }
    match only_plan {
        Some(plan) => destructive_changes(&mut comment, plan),
        None => plan_list(&mut comment, &report.plans),
    }
    comment.finish()
}

/// Blocks of Markdown, each added whole or not at all.
struct Comment {
    text: String,
    room: usize,
    left_out: BTreeMap<&'static str, usize>,
}

impl Comment {
    fn try_add(&mut self, block: &str) -> bool {
        let fits = self.text.len() + 1 + block.len() <= self.room;
        if fits {
            let continues_list = |line: &str| line.starts_with("- ") && block.starts_with("- ");
            let gap =
                if self.text.lines().next_back().is_some_and(continues_list) { "" } else { "\n" };
            self.text.extend([gap, block]);
        }
        fits
    }

    /// Once one item of a kind is left out so are the rest, which are less important.
    fn add(&mut self, kind: &'static str, is_wanted: bool, block: impl FnOnce() -> String) {
        if !is_wanted || self.left_out.contains_key(kind) || !self.try_add(&block()) {
            *self.left_out.entry(kind).or_default() += 1;
        }
    }

    fn finish(self) -> String {
        if self.left_out.is_empty() {
            return self.text;
        }
        let counts: Vec<_> = self.left_out.iter().map(|(kind, n)| words::count(*n, kind)).collect();
        let counts = counts.join(", ");
        format!("{}\n_Left out: {counts}._ `planlens check --all` shows everything.\n", self.text)
    }
}

fn failing_order(worst: &Annotation, report: &Report) -> Option<String> {
    let when = worst.finding?.when.as_ref()?;
    let plan = report.plans.iter().find(|plan| plan.source == worst.source)?;
    let has_neighbours = when.done_before.count + when.never_run.count > 0;
    (when.fails && has_neighbours && worst.level() > Severity::Note)
        .then(|| mermaid::failing_order(when, &plan.steps))
}

fn destructive_changes(comment: &mut Comment, plan: &PlanReport) {
    let trees = Cascade::new(&plan.changes).destructive_trees();
    for (position, tree) in trees.iter().enumerate() {
        comment.add("root cause", position < MOST_TREES, || {
            let root = &plan.changes[tree.root];
            let heading = if position == 0 { "#### What is destroyed, and why\n\n" } else { "" };
            let cause = root.causes.first().map(|cause| format!(": {}", prose(&cause.message)));
            let effects = (!tree.branches.is_empty()).then(|| {
                format!(". This causes {}", words::count(tree.branches.len(), "more change"))
            });
            let (cause, effects) = (cause.unwrap_or_default(), effects.unwrap_or_default());
            format!(
                "{heading}- {} {}{cause}{effects}\n",
                code(&words::object(root)),
                words::action_phrase(root)
            )
        });
    }
    if let Some(largest) = trees.first().filter(|tree| !tree.branches.is_empty()) {
        comment.try_add(&mermaid::cascade(largest, &plan.changes));
    }
}

fn plan_list(comment: &mut Comment, plans: &[PlanReport]) {
    for (position, plan) in words::worst_first(plans).into_iter().enumerate() {
        comment.add("plan", position < MOST_PLANS, || {
            let heading = if position == 0 { "#### Plans\n\n" } else { "" };
            let (verdict, source) = (words::verdict(plan.verdict), code(&plan.source));
            format!("{heading}- **{verdict}** {source}: {}\n", words::plan_summary(plan))
        });
    }
}
