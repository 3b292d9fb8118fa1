//! What shows before anything is unfolded: the decision, its reasons, and the changes in brief.

use rustc_hash::{FxHashMap, FxHashSet};

use super::finding;
use super::inline::{capitalised, code, prose, short_prose};
use crate::render::annotation::Annotation;
use crate::render::listing::{Item, Section, Topic};
use crate::render::origins::{self, Reason, Source};
use crate::render::{glance, tally, words};
use crate::report::{Change, ChangeAction, Look, PlanReport, Report, Severity, Shown, leaves};
use crate::sorting::Sorting;

/// About how many characters GitHub fits on one line of a comment.
const ROW_CHARS: usize = 105;
/// Fewer in a table, where one cell wraps while the others have room.
const TABLE_ROW_CHARS: usize = 80;
const MOST_REMARK_ROWS: usize = 10;
const MOST_REASONS: usize = 3;
const MOST_REASON_ROWS: usize = 5;
/// A fold has all that an apply left broken.
const MOST_BROKEN_ROWS: usize = 4;
const MOST_NOTICES: usize = 2;
const MOST_GLANCE_LINES: usize = 6;
/// The changes in brief come only if the rest has taken no more rows than this.
const MOST_ROWS_BEFORE_GLANCE: usize = 11;
/// Kept free for a line that counts what did not fit.
const COUNT_BYTES: usize = 150;
const DRIFT_RULE: &str = "drift-reverted";
/// Ends a line without starting a paragraph.
const BREAK: &str = "  \n";

pub(super) fn icon(look: Look) -> &'static str {
    match look {
        Look::Blocked => "❌",
        Look::Warnings => "⚠️",
        Look::Clean => "✅",
    }
}

pub(super) fn reason(reason: &Reason) -> String {
    let icon = match reason.source {
        Source::Edit => "✏️",
        Source::Drift => "↩️",
        Source::Unexplained => "❔",
    };
    format!("{icon} {}", capitalised(prose(&reason.text)))
}

/// Whether the lead has no room for all of them.
pub(super) fn are_many(reasons: &[Reason]) -> bool {
    reasons.len() > MOST_REASONS
        || reasons.iter().map(|it| rows(&reason(it))).sum::<usize>() > MOST_REASON_ROWS
}

/// How many lines a line takes once it is wrapped.
pub(super) fn rows(line: &str) -> usize {
    let width = if line.starts_with('|') { TABLE_ROW_CHARS } else { ROW_CHARS };
    line.trim().chars().filter(|c| *c != '`').count().div_ceil(width)
}

pub(super) struct Lead {
    text: String,
    rows: usize,
    most_rows: usize,
    most_bytes: usize,
}

impl Lead {
    pub fn new(report: &Report, most_rows: usize, most_bytes: usize) -> Self {
        let text = format!(
            "### {} {}{}\n",
            icon(report.look()),
            tally::verdict_line(report),
            gist(report)
        );
        Self { rows: rows(&text), text, most_rows, most_bytes }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn rows_left(&self) -> usize {
        self.most_rows.saturating_sub(self.rows)
    }

    pub fn add_plan(
        &mut self,
        plan: &PlanReport,
        sections: &[Section<'_>],
        all: &[Annotation],
        notices: &[String],
    ) {
        let mut reasons = origins::reasons(plan);
        // Its finding says the same, and what is put back.
        let reverted = |it: &Annotation| it.rule == DRIFT_RULE && it.severity > Severity::Note;
        if all.iter().any(reverted) {
            reasons.retain(|it| it.source != Source::Drift);
        }
        let shown =
            self.add_lines(reasons.iter().take(MOST_REASONS).map(reason), MOST_REASON_ROWS, BREAK);
        let consequences = plan.consequences();
        if !consequences.is_empty() {
            self.add_lines([format!("**{}**", prose(&consequences.join(" ")))], usize::MAX, BREAK);
        }
        let broken = plan.recovery.iter().flat_map(|recovery| &recovery.broken);
        let broken = broken.map(|it| format!("🚧 {}", short_prose(&it.message)));
        self.add_lines(broken, MOST_BROKEN_ROWS, BREAK);
        let mut told = self.add_remarks(all);
        if shown == reasons.len() {
            told.extend(told_by_origins(plan));
        }
        self.add_notices(notices);
        if self.rows <= MOST_ROWS_BEFORE_GLANCE {
            self.add_glance(sections, &told);
        }
    }

    /// Adds one block, with as many of the lines as fit, and leaves room to count the rest.
    /// Returns how many it took.
    pub fn add_lines(
        &mut self,
        lines: impl IntoIterator<Item = String>,
        most_rows: usize,
        separator: &str,
    ) -> usize {
        let last_row = self.rows.saturating_add(most_rows).min(self.most_rows.saturating_sub(1));
        let mut taken = 0;
        for line in lines {
            let bytes = self.text.len() + separator.len() + line.len() + COUNT_BYTES;
            if self.rows + rows(&line) > last_row || bytes > self.most_bytes {
                break;
            }
            self.push(&line, if taken == 0 { "\n\n" } else { separator });
            taken += 1;
        }
        taken
    }

    /// Adds a short line, for which [`Self::add_lines`] has left room.
    pub fn add_count(&mut self, line: &str) {
        self.push(line, "\n\n");
    }

    fn push(&mut self, line: &str, separator: &str) {
        self.text.pop();
        self.text.extend([separator, line, "\n"]);
        self.rows += rows(line);
    }

    /// The worst of what is above a note. Returns the addresses that it tells of.
    pub fn add_remarks<'a>(&mut self, all: &'a [Annotation]) -> FxHashSet<&'a str> {
        let mut notable: Vec<_> =
            all.iter().filter(|each| each.severity > Severity::Note).collect();
        // Among equals each rule gets its turn, so that many of one kind hide no other.
        let mut seen = FxHashMap::<_, usize>::default();
        notable.order_by_cached_key(|each| {
            let turn = seen.entry((each.gravity(), each.rule)).or_default();
            *turn += 1;
            (each.gravity(), *turn)
        });
        let lines = notable.iter().map(|each| finding::remark(each));
        let (shown, rest) = notable.split_at(self.add_lines(lines, MOST_REMARK_ROWS, BREAK));
        if !rest.is_empty() {
            let kinds = tally::by_kind(rest.iter().copied()).join(", ");
            self.add_count(&format!("… and {} more: {kinds}", rest.len()));
        }
        let findings = shown.iter().filter_map(|each| each.finding);
        findings
            .flat_map(|it| [&it.address].into_iter().chain(&it.instances))
            .map(String::as_str)
            .collect()
    }

    /// Each is also among the findings' details.
    pub fn add_notices(&mut self, notices: &[String]) {
        let lines = notices.iter().take(MOST_NOTICES).map(|it| format!("ℹ️ {}", short_prose(it)));
        self.add_lines(lines, usize::MAX, BREAK);
    }

    /// The changes that no remark above has told of. The heading counts them all.
    fn add_glance(&mut self, sections: &[Section<'_>], told: &FxHashSet<&str>) {
        let is_untold = |item: &&Item<'_>| match item {
            Item::Change(..) => {
                item.changes().any(|change| !told.contains(change.address.as_str()))
            }
            Item::Output(row) => !told.contains(row.name.as_str()),
            _ => true,
        };
        let is_minor = |topic| matches!(topic, Topic::Drift | Topic::Action(ChangeAction::Read));
        let mut untold: Vec<_> = (sections.iter().filter(|it| !is_minor(it.topic)))
            .map(|it| Section {
                topic: it.topic,
                items: it.items.iter().filter(is_untold).cloned().collect(),
            })
            .filter(|section| !section.items.is_empty())
            .collect();
        if sections.iter().any(|it| it.topic != Topic::Outputs && !is_minor(it.topic)) {
            untold.retain(|section| section.topic != Topic::Outputs);
        }
        // Fewer and denser lines are better than a list that stops short.
        let fits =
            |lines: &Vec<String>| lines.iter().map(|it| rows(it)).sum::<usize>() < self.rows_left();
        let versions = (1..=MOST_GLANCE_LINES).rev().map(|most| glance::lines(&untold, most, code));
        let lines = versions.into_iter().find(fits).unwrap_or_default();
        let item = |(position, mut line): (usize, String)| {
            if position == 0 && !told.is_empty() {
                line[..1].make_ascii_lowercase();
                line.insert_str(0, "Also ");
            }
            format!("- {line}")
        };
        self.add_lines(lines.into_iter().enumerate().map(item), usize::MAX, "\n");
    }
}

/// The changes and outputs whose only edit is spelt out by the origin in their own block.
fn told_by_origins(plan: &PlanReport) -> Vec<&str> {
    let own = plan.origins.iter().take(MOST_REASONS);
    let own =
        own.filter(|it| !it.only_restates() && it.changes.len() < 2 && it.stays_in_its_block());
    let told = own.filter_map(|origin| {
        let (name, edits) = match origin.changes.first() {
            Some(address) => {
                let is_meant =
                    |it: &&Change| it.address == *address && it.action == ChangeAction::Update;
                (address, plan.changes.iter().find(is_meant)?.edits())
            }
            None => {
                let row = plan.outputs.iter().find(|row| origin.outputs.contains(&row.name))?;
                (&row.name, leaves(std::slice::from_ref(row)))
            }
        };
        let [only] = edits.as_slice() else { return None };
        let is_spelt = |side: Option<&Shown>| match side {
            Some(Shown::Text(text) | Shown::Literal(text)) => origin.message.contains(text),
            _ => false,
        };
        (is_spelt(only.before) && is_spelt(only.after)).then_some(name.as_str())
    });
    told.collect()
}

/// What follows the decision: what the only plan does, or how many plans are concerned.
fn gist(report: &Report) -> String {
    let plans = || report.plans.iter();
    let of_all = |number| {
        format!("{number} of {}", words::count(plans().len() + report.errors.len(), "plan"))
    };
    match (report.plans.as_slice(), report.errors.len(), report.look()) {
        ([only], 0, _) => {
            let mut summary = only.summary();
            summary.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
            format!(": {summary}")
        }
        ([], ..) => ": no plan was checked".into(),
        (.., Look::Clean) => match plans().filter(|plan| !words::is_idle(plan)).count() {
            0 => format!(": no changes in {}", words::count(plans().len(), "plan")),
            drifted if plans().all(|it| it.changes.is_empty() && it.changed_outputs.is_empty()) => {
                format!(": drift in {}", of_all(drifted))
            }
            changing
                if plans().any(|plan| plan.changes.is_empty() && plan.drifted().count() > 0) =>
            {
                format!(": changes or drift in {}", of_all(changing))
            }
            changing => format!(": changes in {}", of_all(changing)),
        },
        (_, unread, look) => {
            format!(" in {}", of_all(unread + plans().filter(|plan| plan.look() == look).count()))
        }
    }
}
