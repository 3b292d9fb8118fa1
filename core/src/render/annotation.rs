//! A report as a flat list of problems, which is what code hosts and CI systems take.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::escape::{clip, visible};
use super::style::Style;
use super::words;
use crate::file_path::normalise_path;
use crate::policy::fingerprint;
use crate::report::{
    Caveat, FailedCheck, Finding, Fix, InputError, Location, Origin, PlanReport, Report, Severity,
};
use crate::sorting::Sorting;

/// The rule id given to an input that could not be analysed.
pub(super) const UNREADABLE: &str = "could-not-analyse";
/// The rule id given to a plan that was expected and is not there.
pub(super) const MISSING: &str = "missing-plan";
/// The rule id given to a condition or `check` block that fails.
pub(crate) const FAILED_CHECK: &str = "failed-check";
const LONGEST_LINE: usize = 1000;

/// A finding, a failed check, a caveat, an unreadable input or a missing plan.
pub(super) struct Annotation<'a> {
    pub source: &'a str,
    /// The source without its unit.
    input: &'a str,
    pub rule: &'a str,
    pub severity: Severity,
    pub blocks: bool,
    pub message: &'a str,
    pub address: Option<&'a str>,
    pub finding: Option<&'a Finding>,
    /// The farthest-reaching origin of the change that it is about.
    pub origin: Option<&'a Origin>,
}

/// Every annotation of a run, worst first.
pub(super) fn all(report: &Report) -> Vec<Annotation<'_>> {
    let errors = report.errors.iter().map(Annotation::of_error);
    let mut all: Vec<_> = errors.chain(report.plans.iter().flat_map(of_plan)).collect();
    all.order_by_key(Annotation::gravity);
    all
}

/// What was not understood comes first, since it puts all the rest in doubt.
pub(super) fn of_plan(plan: &PlanReport) -> impl Iterator<Item = Annotation<'_>> {
    let caveats = |blocks| plan.caveats.iter().filter(move |caveat| caveat.blocks == blocks);
    let of_caveat = |caveat| Annotation::of_caveat(plan, caveat);
    let reached = plan.origins.iter().rev().filter(|_| !plan.findings.is_empty());
    let origins: FxHashMap<_, _> =
        reached.flat_map(|origin| origin.changes.iter().map(move |it| (it, origin))).collect();
    let findings = plan.findings.iter().map(move |finding| Annotation {
        origin: origins.get(&finding.address).copied(),
        ..Annotation::of_finding(plan, finding)
    });
    let checks = plan.checks_without_finding().map(|check| Annotation::of_check(plan, check));
    let found = findings.chain(checks);
    caveats(true).map(of_caveat).chain(found).chain(caveats(false).map(of_caveat))
}

impl<'a> Annotation<'a> {
    pub fn of_error(failure: &'a InputError) -> Self {
        let InputError { source, error } = failure;
        Self {
            source,
            input: source,
            rule: if failure.is_missing() { MISSING } else { UNREADABLE },
            severity: Severity::Error,
            blocks: true,
            message: &error.message,
            address: None,
            finding: None,
            origin: None,
        }
    }

    /// A warning that does not block.
    fn on(plan: &'a PlanReport, rule: &'a str, message: &'a str) -> Self {
        let (source, input, severity) = (&plan.source, plan.input_name(), Severity::Warning);
        let (address, finding, origin) = (None, None, None);
        Self { source, input, rule, severity, blocks: false, message, address, finding, origin }
    }

    fn of_caveat(plan: &'a PlanReport, caveat: &'a Caveat) -> Self {
        let severity = match caveat.blocks {
            true => Severity::Error,
            false if plan.is_doubted_by(caveat) => Severity::Warning,
            false => Severity::Note,
        };
        Self {
            severity,
            blocks: caveat.blocks,
            ..Self::on(plan, caveat.code.as_str(), &caveat.message)
        }
    }

    fn of_check(plan: &'a PlanReport, check: &'a FailedCheck) -> Self {
        Self { address: Some(&check.address), ..Self::on(plan, FAILED_CHECK, &check.message) }
    }

    pub fn of_finding(plan: &'a PlanReport, finding: &'a Finding) -> Self {
        Self {
            severity: finding.severity,
            blocks: finding.blocks,
            address: Some(&finding.address),
            finding: Some(finding),
            ..Self::on(plan, &finding.rule, &finding.message)
        }
    }

    pub fn kind(&self) -> &'static str {
        match (self.finding, self.rule) {
            (Some(_), _) => "finding",
            (None, UNREADABLE) => "unreadable input",
            (None, MISSING) => "missing plan",
            (None, FAILED_CHECK) => "failed check",
            (None, _) => "caveat",
        }
    }

    pub fn is_caveat(&self) -> bool {
        self.kind() == "caveat"
    }

    /// Sorts the worst first.
    pub fn gravity(&self) -> (bool, bool, Reverse<Severity>) {
        (!self.blocks, self.waiver().is_some(), Reverse(self.severity))
    }

    /// The reason for which it is waived.
    pub fn waiver(&self) -> Option<&'a str> {
        Some(&self.finding?.waived.as_ref()?.reason)
    }

    /// Its severity for a host that knows nothing of waivers.
    pub fn level(&self) -> Severity {
        if self.waiver().is_some() { Severity::Note } else { self.severity }
    }

    pub fn fingerprint(&self) -> String {
        match self.finding {
            Some(finding) => finding.fingerprint.clone(),
            None => fingerprint(&[&normalise_path(self.source), self.rule, self.message]),
        }
    }

    /// The message on one escaped line.
    pub fn title(&self) -> String {
        let prefix = if self.waiver().is_some() { "waived: " } else { "" };
        visible(&format!("{prefix}{}", clip(self.message, LONGEST_LINE)))
    }

    /// The message, its details and its fix. No line starts with text from the plan.
    pub fn description(&self) -> String {
        self.describe(true)
    }

    /// For a host that would cut or alter the fix's code, which is safe to copy only as it is.
    pub fn description_without_code(&self) -> String {
        self.describe(false)
    }

    fn describe(&self, with_code: bool) -> String {
        let mut lines = vec![self.title(), labelled("plan", self.source)];
        let details = self.details().into_iter();
        lines.extend(details.map(|(label, detail)| labelled(label, &detail.replace('\n', "; "))));
        lines.extend(self.fix().into_iter().flat_map(|fix| fix_lines(fix, with_code)));
        lines.join("\n")
    }

    /// For a host that shows it alone, and so has not said what leads to it.
    pub fn details(&self) -> Vec<(&'static str, String)> {
        let origin = self.origin.map(|origin| ("origin", origin.message.clone() + &origin.aside()));
        origin.into_iter().chain(self.finding.into_iter().flat_map(words::details)).collect()
    }

    pub fn fix(&self) -> Option<&'a Fix> {
        self.finding?.fix.as_ref()
    }

    /// Its file from the repository's root and its line, or else the top of the anchor file.
    pub fn known_place(&self, style: &Style) -> Option<(String, u32)> {
        let Some(location) = self.finding.and_then(|finding| finding.location.as_ref()) else {
            return style.anchor.as_ref().map(|anchor| (normalise_path(anchor), 1));
        };
        Some(in_repository(location, self.input, style))
    }

    /// For hosts that drop an annotation without a place.
    pub fn place(&self, style: &Style) -> (String, u32) {
        self.known_place(style).unwrap_or_else(|| (normalise_path(self.input), 1))
    }
}

/// The file from the repository's root, and the line, of a place in the source of the plan `input`.
pub(super) fn in_repository(location: &Location, input: &str, style: &Style) -> (String, u32) {
    let plan_file = normalise_path(input);
    let plan_folder = plan_file.rsplit_once('/').map(|(folder, _)| folder);
    // A plan at an absolute path is in some scratch folder, which says nothing of the root.
    let root = style.root.as_deref().or(plan_folder.filter(|_| !plan_file.starts_with('/')));
    let root = root.filter(|root| !root.is_empty()).unwrap_or(".");
    (normalise_path(&format!("{root}/{}", location.file)), location.line.max(1))
}

fn labelled(label: &str, text: &str) -> String {
    format!("{label}: {}", visible(&clip(text, LONGEST_LINE))).trim_end().to_owned()
}

fn fix_lines(fix: &Fix, with_code: bool) -> Vec<String> {
    let mut lines = vec![labelled("fix", &fix.summary)];
    for (number, stage) in (1..).zip(&fix.stages) {
        if fix.stages.len() > 1 {
            lines.push(labelled(&format!("stage {number}"), &stage.description));
        } else if !stage.description.is_empty() {
            lines.push(labelled("how", &stage.description));
        }
        match &stage.code {
            Some(code) if with_code => {
                lines.extend(
                    code.lines().map(|line| format!("  {}", visible(line)).trim_end().into()),
                );
            }
            Some(_) => lines.push("  (`planlens check --all` prints the code)".into()),
            None => {}
        }
    }
    lines
}
