//! The folded part of a comment, which gets whatever room the lead leaves.

use std::collections::BTreeMap;

use super::entry::Entry;
use super::inline::{code, html_code};
use super::lead::{are_many, icon};
use super::{recovery, table};
use crate::render::annotation::Annotation;
use crate::render::listing::{Item, Section, Topic};
use crate::render::{origins, tally, words};
use crate::report::{ChangeAction, PlanReport, Report, Severity};
use crate::wording::list_if_any;

const CLOSE: &str = "\n</details>\n";
const OPEN_PLANS: &str = "\n<details><summary>Changes, plan by plan</summary>\n";
/// So many details in a row that do not fit mean that the room is used up.
const MOST_MISSES: usize = 20;

struct Fold<'a> {
    /// Its summary, and what must come before its first entry.
    opening: String,
    entries: Vec<Entry<'a>>,
    /// Whether it lies in the fold that holds one for each plan.
    is_nested: bool,
}

#[derive(Default)]
pub(super) struct Folds<'a>(Vec<Fold<'a>>);

impl<'a> Folds<'a> {
    fn add(&mut self, title: &str, entries: Vec<Entry<'a>>, is_nested: bool) {
        if !entries.is_empty() {
            let opening = format!("\n<details><summary>{title}</summary>\n");
            self.0.push(Fold { opening, entries, is_nested });
        }
    }

    /// How many show while all are closed.
    pub fn visible(&self) -> usize {
        let nested = self.0.iter().filter(|fold| fold.is_nested).count();
        self.0.len() - nested + nested.min(1)
    }

    /// One fold for all the applies that need mending.
    pub fn add_recoveries(&mut self, plans: &[&PlanReport]) {
        let mut entries = Vec::new();
        for plan in plans {
            let Some(due) = plan.recovery.as_ref().filter(|it| !it.is_needless()) else { continue };
            let name = format!("#### {}\n", code(&plan.source));
            let parts = (plans.len() > 1).then_some(name).into_iter();
            entries.extend(parts.chain(recovery::sections(plan, due)).map(Entry::Recovery));
        }
        self.add("What is broken, and what to do", entries, false);
    }

    pub fn add_findings(
        &mut self,
        report: &'a Report,
        all: &'a [Annotation<'a>],
        with_source: bool,
    ) {
        let finding = |(position, annotation)| Entry::Finding { annotation, position, with_source };
        let mut entries: Vec<_> = all.iter().enumerate().map(finding).collect();
        if let Some(graph) = all.first().and_then(|worst| failing_order(worst, report)) {
            entries.insert(1, graph);
        }
        entries.extend(report.notices.iter().map(|notice| Entry::Notice(notice)));
        let mut kinds = tally::by_kind(all.iter());
        kinds.extend(
            (!report.notices.is_empty()).then(|| words::count(report.notices.len(), "notice")),
        );
        let has_fixes = all.iter().any(|each| each.fix().is_some() && each.waiver().is_none());
        let title = if has_fixes { "Why, and fixes" } else { "Details" };
        self.add(&format!("{title}: {}", kinds.join(", ")), entries, false);
    }

    /// A fold for each topic, or for a few that belong together.
    pub fn add_plan(&mut self, plan: &'a PlanReport, sections: &'a [Section<'a>]) {
        use ChangeAction::{Delete, Forget, Import, Move, Read, Replace, Unknown};
        let family = |section: &Section<'_>| match section.topic {
            Topic::Action(Unknown | Delete | Replace) => Topic::Action(Replace),
            Topic::Action(Forget | Move | Import | Read) => Topic::Action(Move),
            topic => topic,
        };
        let reasons = origins::reasons(plan);
        if are_many(&reasons) {
            let title = words::count(reasons.len(), "origin");
            self.add(&title, reasons.into_iter().map(Entry::Reason).collect(), false);
        }
        for related in sections.chunk_by(|a, b| family(a) == family(b)) {
            let mut entries = entries(related);
            entries.extend(
                (family(&related[0]) == Topic::Action(Replace)).then_some(Entry::Cascade(plan)),
            );
            self.add(&title(related), entries, false);
        }
    }

    pub fn add_plans(&mut self, plans: &'a [(&'a PlanReport, Vec<Section<'a>>)]) {
        for (plan, sections) in plans {
            let title =
                format!("{} {}: {}", icon(plan.look()), html_code(&plan.source), title(sections));
            let reasons = origins::reasons(plan).into_iter().map(Entry::Reason);
            self.add(&title, reasons.chain(entries(sections)).collect(), true);
        }
    }

    /// The rest of the table, which comes first.
    pub fn add_table(&mut self, rows: Vec<String>) {
        if !rows.is_empty() {
            let title = words::count(rows.len(), "more plan");
            self.add(&title, rows.into_iter().map(Entry::Row).collect(), false);
            self.0.rotate_right(1);
            self.0[0].opening += &format!("\n{}\n", table::HEAD.join("\n"));
        }
    }

    /// The folds within `room` bytes, and a count of what had to be left out.
    pub fn fit(&self, room: usize) -> (String, Option<String>) {
        let chosen = self.choose(room);
        let (mut text, mut is_in_plans) = (String::new(), false);
        let mut left_out = BTreeMap::<_, usize>::new();
        for (fold, forms) in self.0.iter().zip(&chosen) {
            let mut body = String::new();
            for (entry, form) in fold.entries.iter().zip(forms) {
                let (kind, number) = match form {
                    None => entry.counts_as(),
                    Some(form) => {
                        ("detail", usize::from(!form.is_full && entry.ranks()[1].is_some()))
                    }
                };
                *left_out.entry(kind).or_default() += number;
                if let Some(Form { text, .. }) = form.as_ref().filter(|it| !it.text.is_empty()) {
                    body.extend([if matches!(entry, Entry::Row(_)) { "" } else { "\n" }, text]);
                }
            }
            if !body.is_empty() {
                if fold.is_nested && !std::mem::replace(&mut is_in_plans, true) {
                    text += OPEN_PLANS;
                }
                text.extend([&fold.opening, &body, CLOSE]);
            }
        }
        text.extend(is_in_plans.then_some(CLOSE));
        let counted = |kind| Some(words::count(*left_out.get(kind).filter(|it| **it > 0)?, kind));
        let details = left_out
            .get("detail")
            .filter(|it| **it > 0)
            .map(|it| format!("{it} diffs or other details"));
        let parts: Vec<_> =
            ["plan", "finding", "change"].into_iter().filter_map(counted).chain(details).collect();
        (text, (!parts.is_empty()).then(|| parts.join(", ")))
    }

    /// Gives room to the forms in the order of their ranks.
    fn choose(&self, room: usize) -> Vec<Vec<Option<Form>>> {
        let mut wishes = Vec::new();
        for (at, fold) in self.0.iter().enumerate() {
            for (position, entry) in fold.entries.iter().enumerate() {
                let forms = entry.ranks().into_iter().zip([false, true]);
                wishes.extend(
                    forms.filter_map(|(rank, is_full)| Some((rank?, at, position, is_full))),
                );
            }
        }
        wishes.sort_unstable();
        let mut chosen: Vec<_> = self.0.iter().map(|fold| vec![None; fold.entries.len()]).collect();
        let mut is_open = vec![false; self.0.len()];
        let (mut room, mut misses) = (room.saturating_sub(OPEN_PLANS.len() + CLOSE.len()), 0);
        for (_, at, position, is_full) in wishes {
            let (fold, slot): (_, &mut Option<Form>) = (&self.0[at], &mut chosen[at][position]);
            if slot.is_some() && !is_full {
                continue;
            }
            let text = fold.entries[position].write(is_full);
            let freed = slot.as_ref().map_or(0, |brief| brief.text.len() + 1);
            let frame = if is_open[at] { 0 } else { fold.opening.len() + CLOSE.len() };
            match (room + freed).checked_sub(frame + text.len() + 1) {
                Some(left) => {
                    (room, misses, is_open[at]) = (left, 0, true);
                    *slot = Some(Form { text, is_full });
                }
                None if is_full && misses < MOST_MISSES => misses += 1,
                None => break,
            }
        }
        chosen
    }
}

/// An entry as it is written.
#[derive(Clone)]
struct Form {
    text: String,
    is_full: bool,
}

fn title(sections: &[Section<'_>]) -> String {
    list_if_any(sections.iter().map(Section::count)).unwrap_or_default()
}

fn entries<'a>(sections: &'a [Section<'a>]) -> Vec<Entry<'a>> {
    let of_item = |topic, item: &'a Item<'a>| {
        [Entry::Item(topic, item)]
            .into_iter()
            .chain((item.size() > 2).then_some(Entry::Members(item)))
    };
    sections
        .iter()
        .flat_map(|it| it.items.iter().flat_map(move |item| of_item(it.topic, item)))
        .collect()
}

fn failing_order<'a>(worst: &Annotation<'a>, report: &'a Report) -> Option<Entry<'a>> {
    let when = worst.finding?.when.as_ref()?;
    let plan = report.plans.iter().find(|plan| plan.source == worst.source)?;
    let has_neighbours = when.done_before.count + when.never_run.count > 0;
    (when.fails && has_neighbours && worst.level() > Severity::Note)
        .then_some(Entry::FailingOrder(when, plan))
}
