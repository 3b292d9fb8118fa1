//! A policy's own tests: example plans, each with what the policy must make of it.

use serde::Deserialize;
use toml::Spanned;

use super::address_pattern::{AddressPattern, Spelt};
use super::file::Source;
use super::pattern::Pattern;
use super::{Date, Policy};
use crate::report::{Finding, Report, Severity, Verdict};
use crate::suggest::hint;
use crate::{Error, SettingsFile};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TrialFile {
    test: Vec<Trial>,
}

/// One `[[test]]`. Its paths start at its file's folder.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trial {
    name: Spanned<String>,
    /// The example plan's file.
    pub plan: String,
    /// The path that the plan is taken to have, if not its own.
    pub path: Option<String>,
    /// The repository that it is taken to be in.
    pub repository: Option<String>,
    /// The day that it is taken to be.
    pub today: Option<Date>,
    /// The files of further layers, over those under test.
    #[serde(default)]
    pub config: Vec<String>,
    /// Its `--allow` flags.
    #[serde(default)]
    pub allow: Vec<String>,
    verdict: Option<Verdict>,
    /// All the findings of the team's rules, and of any other rule that is named here.
    findings: Option<Vec<Expected>>,
    /// Rules that must have no finding.
    #[serde(default)]
    absent: Vec<String>,
    /// Part of the error with which the layers must be refused.
    refused: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Expected {
    rule: String,
    address: Option<String>,
    severity: Option<Severity>,
    #[serde(default)]
    waived: bool,
}

impl Trial {
    /// The tests in a file.
    pub fn all_in(file: &SettingsFile) -> Result<Vec<Self>, Error> {
        file.parse(|text| {
            let source = Source::new(text, "test");
            let trials = source.read::<TrialFile>()?.test;
            for trial in &trials {
                let is_on_report =
                    trial.verdict.is_some() || trial.findings.is_some() || !trial.absent.is_empty();
                if is_on_report == trial.refused.as_ref().is_some_and(|it| !it.is_empty()) {
                    let problem =
                        "a test expects `verdict`, `findings` or `absent`, or else `refused`";
                    return Err(source.error(trial.name.span().start, problem));
                }
            }
            Ok(trials)
        })
    }

    /// What it is called.
    pub fn name(&self) -> &str {
        self.name.get_ref()
    }

    /// The rules that it expects a finding of.
    pub fn rules(&self) -> impl Iterator<Item = &str> {
        self.findings.iter().flatten().map(|expected| expected.rule.as_str())
    }

    /// What is amiss, given that the layers were refused.
    pub fn faults_of_refusal(&self, error: &Error) -> Vec<String> {
        match &self.refused {
            Some(part) if error.message.contains(part) => Vec::new(),
            Some(part) => vec![format!("expected a refusal with `{part}`, but got: {error}")],
            None => vec![format!("the policy is refused: {error}")],
        }
    }

    /// What is amiss in the report that a policy gave.
    pub fn faults(&self, policy: &Policy, report: &Report) -> Vec<String> {
        let found = Vec::from_iter(report.plans.iter().flat_map(|plan| &plan.findings));
        let known = Vec::from_iter(policy.rule_ids());
        // A misspelt rule would always be absent.
        let named = self.rules().chain(self.absent.iter().map(String::as_str));
        let unknown = named.filter(|rule| !known.contains(rule));
        let mut faults = Vec::from_iter(
            unknown.map(|rule| format!("unknown rule `{rule}`; {}", hint(rule, &known))),
        );
        faults.extend(self.refused.iter().map(|part| format!("expected a refusal with `{part}`")));
        if self.verdict.is_some_and(|verdict| verdict != report.verdict) {
            faults.push(wrong_verdict(report, &found));
        }
        let expected = || self.findings.iter().flatten();
        for missing in expected().filter(|it| !found.iter().any(|finding| it.fits(finding))) {
            let Expected { rule, address, severity, waived } = missing;
            faults.push(format!(
                "missing: {}",
                describe(rule, address.as_deref(), *severity, *waived)
            ));
        }
        let is_listed_whole = |rule: &str| {
            let is_own = self.findings.is_some() && policy.rules.iter().any(|it| it.id() == rule);
            is_own || self.rules().any(|it| it == rule)
        };
        let unexpected = found.iter().filter(|finding| {
            self.absent.contains(&finding.rule)
                || (is_listed_whole(&finding.rule) && !expected().any(|it| it.fits(finding)))
        });
        faults.extend(unexpected.map(|it| format!("unexpected: {}", describe_found(it))));
        faults
    }
}

impl Expected {
    fn fits(&self, finding: &Finding) -> bool {
        let is_at = |pattern: &String| {
            let (pattern, mut all) = (
                AddressPattern::new(pattern),
                [&finding.address].into_iter().chain(&finding.instances),
            );
            all.any(|address| pattern.matches(&Spelt::plain(address.clone())))
        };
        self.rule == finding.rule
            && self.waived == finding.waived.is_some()
            && self.severity.is_none_or(|severity| severity == finding.severity)
            && self.address.as_ref().is_none_or(is_at)
    }
}

fn wrong_verdict(report: &Report, found: &[&Finding]) -> String {
    if report.verdict == Verdict::Pass {
        return "expected the plan to be blocked, but it passes".into();
    }
    let caveats = report.plans.iter().flat_map(|plan| &plan.caveats).filter(|it| it.blocks);
    let caveats = caveats.map(|caveat| format!("the caveat {}", caveat.code.as_str()));
    let blocking = found.iter().filter(|it| it.blocks).map(|it| describe_found(it)).chain(caveats);
    format!("expected the plan to pass, but it is blocked by {}", crate::wording::list(blocking))
}

fn describe_found(it: &Finding) -> String {
    describe(&it.rule, Some(&it.address), Some(it.severity), it.waived.is_some())
}

fn describe(rule: &str, address: Option<&str>, severity: Option<Severity>, waived: bool) -> String {
    let finding = severity.map_or_else(|| rule.into(), |it| format!("{}[{rule}]", it.as_str()));
    let place = address.map(|address| format!(" on {address}")).unwrap_or_default();
    format!("{}{finding}{place}", if waived { "waived " } else { "" })
}
