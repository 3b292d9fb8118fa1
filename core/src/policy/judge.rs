//! One plan's findings and caveats, held against the policy.

use std::cmp::Reverse;

use super::baseline::{Accepting, Identity};
use super::layers::Way;
use super::rule::Scales;
use super::waiving::Waiving;
use super::whereabouts::{PlanPath, Whereabouts};
use super::{Policy, fingerprint, rule};
use crate::finding::{About, Finding, Hazard};
use crate::query::Context;
use crate::report::{Doubts, Notes, PlanReport, PolicyNotes, Verdict};
use crate::sorting::Sorting;
use crate::terms::{CaveatCode, Severity};

/// The built-in rule whose every finding is about an import.
const IMPORT_RULE: &str = "import-replace";

/// Judges one plan: first its findings, then its report.
pub(crate) struct Judge<'a> {
    policy: &'a Policy,
    path: PlanPath,
    scales: Scales<'a>,
    waiving: Waiving<'a>,
    accepting: Accepting<'a>,
    doubts: Doubts,
}

impl<'a> Judge<'a> {
    /// `name` and `whereabouts` are the input's.
    pub fn new(
        policy: &'a Policy,
        cx: &Context<'a>,
        name: &str,
        whereabouts: &Whereabouts,
    ) -> Self {
        let mut path = PlanPath::new(name, cx.plan.unit.as_deref(), whereabouts);
        path.repository.clone_from(&policy.repository);
        Self {
            policy,
            waiving: policy.waivers.of_plan(&path, policy.today),
            accepting: Accepting::new(&policy.baseline, &path),
            scales: Scales::new(&policy.severities, cx, &path),
            path,
            doubts: Doubts::default(),
        }
    }

    /// The most that the policy may make of a severity; `None` if it switches the finding off.
    pub fn at_most(
        &self,
        cx: &Context<'_>,
        rule: &str,
        about: About,
        own: Severity,
    ) -> Option<Severity> {
        self.scales.at_most(cx, rule, about, own)
    }

    /// The severity with which a finding may supersede others. Were it the last layer's, that could
    /// raise an open rule over a closed one, and then waive it.
    pub fn standing(&self, cx: &Context<'_>, rule: &str, about: About, own: Severity) -> Severity {
        self.scales.standing(cx, rule, about, own)
    }

    /// Whether a rule's finding may take the place of another's of this severity. An open rule
    /// never hides a closed one that blocks, or waiving the first would pass the second.
    pub fn may_hide(&self, rule: &str, hidden: &str, severity: Severity) -> bool {
        !(self.policy.fail_on.blocks(severity) && self.policy.layers.is_more_open(rule, hidden))
    }

    /// The built-in findings and those of the team's rules, worst first and each with its ruling.
    pub fn findings(
        &mut self,
        cx: &Context<'_>,
        mut findings: Vec<Finding<'a>>,
    ) -> Vec<Finding<'a>> {
        let policy = self.policy;
        let on = policy.rules.iter().filter(|rule| policy.is_on(rule.id()));
        findings.extend(rule::run(
            &Vec::from_iter(on),
            &policy.severities,
            cx,
            &self.path,
            &mut self.doubts,
        ));
        for (part, doubt) in policy.catalog.remarks(cx.plan) {
            // They have no line, and come after the rules'.
            self.doubts.add((usize::MAX, part), doubt);
        }
        findings.retain(|finding| {
            finding
                .hazards()
                .any(|it| self.at_most(cx, finding.rule, it.about, it.at_worst()).is_some())
        });
        fingerprint::assign(cx, &mut findings, &self.path.given);

        let about_imports = policy.rules.iter().filter(|rule| rule.is_about_imports());
        let about_imports = Vec::from_iter(about_imports.map(|it| it.id()).chain([IMPORT_RULE]));
        for finding in &mut findings {
            let Hazard { about, severity, .. } = finding.worst;
            if let Some((line, remark)) = self.scales.overruled(cx, finding.rule, about, severity) {
                self.doubts.add((line, format!("severity.{}", finding.rule)), Some(remark));
            }
            self.weigh(cx, finding);
            let at_worst = finding.worst.at_worst();
            let identities = Vec::from_iter(finding.hazards().map(|it| Identity::new(cx, it)));
            let accepted = self.accepting.cover(finding, &identities);
            let is_about_imports = about_imports.contains(&finding.rule);
            let waived = self.waiving.cover(cx, finding, is_about_imports, accepted);
            finding.ruling.blocks =
                waived.is_none() && policy.fail_on.blocks(finding.worst.severity);
            finding.ruling.may_block =
                waived.is_none() && !finding.ruling.blocks && policy.fail_on.blocks(at_worst);
            finding.ruling.waived = waived;
            if policy.layers.closing(Way::Baseline, finding.rule).is_none() {
                self.accepting.list(finding, &identities);
            }
        }
        findings.order_by_key(|it| (it.ruling.waived.is_some(), Reverse(it.worst.severity)));
        findings
    }

    /// Gives a finding the highest severity that the policy makes of any of its hazards.
    fn weigh(&self, cx: &Context<'_>, finding: &mut Finding<'_>) {
        let weigh = |hazard: &Hazard| {
            let (rule, about) = (finding.rule, hazard.about);
            let severity =
                self.scales.weigh(cx, rule, about, hazard.severity).unwrap_or(Severity::Note);
            // A form that shows every value has no more to tell.
            let at_worst =
                self.at_most(cx, rule, about, hazard.at_worst()).filter(|_| cx.hides_values());
            (at_worst.unwrap_or(severity).max(severity), severity)
        };
        let mut heaviest = (weigh(&finding.worst), None);
        for (at, weight) in finding.others.iter().map(weigh).enumerate() {
            if weight > heaviest.0 {
                heaviest = (weight, Some(at));
            }
        }
        let ((at_worst, severity), position) = heaviest;
        // Of a team rule's hazards, only the first has words.
        if let Some(other) =
            position.map(|at| &mut finding.others[at]).filter(|it| !it.message.is_empty())
        {
            std::mem::swap(&mut finding.worst, other);
        }
        finding.worst = std::mem::take(&mut finding.worst).between(severity, at_worst);
    }

    /// Waives caveats, and gives the verdict.
    pub fn finish(mut self, report: &mut PlanReport) {
        let baseline = self.accepting.into_notes(&report.caveats);
        for caveat in &mut report.caveats {
            caveat.blocks |= self.policy.layers.blocks_on(caveat.code);
            // Any other code may be the id of a team's rule, whose waivers are not for the caveat.
            if caveat.blocks || CaveatCode::WAIVABLE.contains(&caveat.code) {
                caveat.blocks &= !self.waiving.covers_caveat(caveat);
            }
            self.policy.layers.note_if_closed(caveat);
        }
        let blocked = report.findings.iter().any(|finding| finding.blocks)
            || report.caveats.iter().any(|caveat| caveat.blocks);
        report.verdict = if blocked { Verdict::Blocked } else { Verdict::Pass };
        let waiver = |code| Some((code, self.waiving.would_cover(code)?));
        let caveat_waivers = self.policy.layers.block_on().filter_map(waiver).collect();
        let notes =
            Notes { waivers: self.waiving.uses, caveat_waivers, doubts: self.doubts, baseline };
        report.policy_notes = PolicyNotes(Some(Box::new(notes)));
    }
}
