//! `planlens order`: the apply's steps in waves, with the failing ones marked.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::finding;
use super::page::{FIELD_COLUMN, Page, Tone};
use crate::render::style::Style;
use crate::render::words;
use crate::report::{
    Caveat, Finding, Op, OrderQuality, PlanReport, Report, Severity, Step, StepStatus,
};
use crate::sorting::Sorting;

const MOST_WAVES: usize = 30;
const MOST_IN_WAVE: usize = 12;
const MOST_ASSUMPTIONS: usize = 5;
const MOST_FINDINGS: usize = 10;

/// The order in which each plan of a report is applied.
#[derive(Serialize)]
pub struct Order<'a> {
    plans: Vec<PlanOrder<'a>>,
}

#[derive(Serialize)]
struct PlanOrder<'a> {
    source: &'a str,
    order: OrderQuality,
    order_assumptions: &'a [String],
    caveats: &'a [Caveat],
    steps: &'a [Step],
    /// The findings that predict a failure at some step.
    failures: Vec<&'a Finding>,
    #[serde(skip)]
    lists_all_changes: bool,
    #[serde(skip)]
    drift: Option<String>,
}

impl<'a> Order<'a> {
    /// The steps of each plan in `report`.
    pub fn of(report: &'a Report) -> Self {
        Self { plans: report.plans.iter().map(PlanOrder::new).collect() }
    }

    /// The waves for a terminal.
    pub fn to_text(&self, style: &Style) -> String {
        let mut page = Page::new(style);
        self.plans.iter().for_each(|plan| plan.write(&mut page));
        page.finish()
    }
}

/// The waves of a plan that was applied, with what became of each step.
pub(super) fn statuses(page: &mut Page, plan: &PlanReport) {
    let order = PlanOrder::new(plan);
    if !order.steps.is_empty() {
        page.heading("Steps");
        order.write_waves(page, order.waves());
    }
}

/// What is expected to go wrong at each step.
struct Marks<'a> {
    failing: FxHashMap<&'a str, &'a Finding>,
    stranded: FxHashSet<&'a str>,
}

impl<'a> PlanOrder<'a> {
    fn new(plan: &'a PlanReport) -> Self {
        let fails = |finding: &&Finding| finding.when.as_ref().is_some_and(|when| when.fails);
        Self {
            source: &plan.source,
            order: plan.order,
            order_assumptions: &plan.order_assumptions,
            caveats: &plan.caveats,
            steps: &plan.steps,
            failures: plan.findings.iter().filter(fails).collect(),
            lists_all_changes: words::lists_all_changes(plan),
            drift: words::drift_count(plan),
        }
    }

    fn waves(&self) -> BTreeMap<u32, Vec<&'a Step>> {
        let mut waves = BTreeMap::<u32, Vec<&Step>>::new();
        for step in self.steps.iter().filter(|step| step.op != Op::Join) {
            waves.entry(step.wave).or_default().push(step);
        }
        waves
    }

    fn write(&self, page: &mut Page) {
        let waves = self.waves();
        page.gap().span(Tone::Strong, self.source).plain(": ");
        if waves.is_empty() {
            let idle = self.drift.as_ref().map(|drift| format!("no step to run; {drift}"));
            let idle = idle.as_deref().unwrap_or("nothing to apply");
            page.plain(if self.lists_all_changes { idle } else { words::CHANGES_UNKNOWN }).end();
        } else {
            let operations = words::count(waves.values().map(Vec::len).sum(), "operation");
            let quality = if self.order == OrderQuality::Exact { "exact" } else { "inferred" };
            let steps = words::count(waves.len(), "step");
            page.plain(&format!("{operations} in {steps}; the order is {quality}")).end();
            self.write_waves(page.gap(), waves);
        }

        let most = page.gap().cap(MOST_FINDINGS);
        self.failures.iter().take(most).for_each(|each| finding::title(page, each));
        page.more(0, self.failures.len().saturating_sub(most), "finding");
        let most = page.cap(MOST_ASSUMPTIONS);
        for assumption in self.order_assumptions.iter().take(most) {
            page.span(Tone::Remark, "assumed").plain(": ").prose(Tone::Plain, assumption, 2);
        }
        page.more(0, self.order_assumptions.len().saturating_sub(most), "assumption");
        finding::blocking_caveats(page, self.caveats);
    }

    fn write_waves(&self, page: &mut Page, waves: BTreeMap<u32, Vec<&Step>>) {
        let marks = self.marks();
        let is_failing = |step: &&Step| match step.status {
            Some(status) => matches!(status, StepStatus::Failed | StepStatus::Interrupted),
            None => marks.failing.contains_key(step.id.as_str()),
        };
        let (mut skipped, mut extra) = (0, 0);
        for (position, (wave, mut steps)) in waves.into_iter().enumerate() {
            if position >= page.cap(MOST_WAVES) {
                if extra == MOST_FINDINGS || !steps.iter().any(is_failing) {
                    skipped += 1;
                    continue;
                }
                extra += 1;
            }
            page.more(2, std::mem::take(&mut skipped), "step");
            steps.order_by_key(|step| !is_failing(step));
            page.indent(2).span(Tone::Label, &format!("step {wave}")).plain(" ");
            let most = page.cap(MOST_IN_WAVE);
            steps.iter().take(most).for_each(|step| write_step(page, step, &marks));
            page.more(FIELD_COLUMN, steps.len().saturating_sub(most), "operation");
        }
        page.more(2, skipped, "step");
    }

    fn marks(&self) -> Marks<'a> {
        let worst_last = self.failures.iter().rev();
        let failing: FxHashMap<_, _> =
            worst_last.filter_map(|&f| Some((f.when.as_ref()?.step.as_str(), f))).collect();
        let stops = |id: &str| failing.get(id).is_some_and(|f| f.severity == Severity::Error);
        let mut stranded = FxHashSet::default();
        for step in self.steps {
            if step.after.iter().any(|id| stops(id) || stranded.contains(id.as_str())) {
                stranded.insert(step.id.as_str());
            }
        }
        Marks { failing, stranded }
    }
}

fn write_step(page: &mut Page, step: &Step, marks: &Marks) {
    let tone = match step.op {
        Op::Delete => Tone::Removed,
        Op::Create => Tone::Added,
        Op::Update => Tone::Changed,
        Op::Read | Op::Join => Tone::Label,
    };
    let (op, object) = step.id.split_once(' ').unwrap_or(("", &step.id));
    page.indent(FIELD_COLUMN).span(tone, &format!("{op:7}")).plain(object);
    if let Some(status) = step.status {
        let (tone, mark) = match status {
            StepStatus::Done => (Tone::Added, '✓'),
            StepStatus::Failed => (Tone::Bad, '✗'),
            StepStatus::Interrupted => (Tone::Risky, '✗'),
            StepStatus::NeverStarted => (Tone::Faint, '·'),
        };
        page.span(tone, &format!("  {mark} {}", status.words()));
    } else if let Some(finding) = marks.failing.get(step.id.as_str()) {
        let verb = if finding.severity == Severity::Error { "fails" } else { "may fail" };
        page.span(Tone::of(finding.severity), &format!("  ✗ {verb} here: {}", finding.rule));
    } else if marks.stranded.contains(step.id.as_str()) {
        page.span(Tone::Faint, "  (never runs)");
    }
    page.end();
}
