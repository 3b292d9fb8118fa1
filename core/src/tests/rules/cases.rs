//! Every recorded case gets the verdict and the findings that its `case.json` states, in every
//! input form. Where a form gives something else, the case says so.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::report::{CaveatCode, Certainty, Finding, PlanReport, Severity, Verdict};
use crate::rules;
use serde::Deserialize;

use crate::tests::recorded::{cases_with, report_on};

#[derive(Deserialize)]
struct Case {
    expect: Expect,
}

#[derive(Deserialize)]
struct Expect {
    verdict: Outcome,
    #[serde(default)]
    must: Vec<Wanted>,
    #[serde(default)]
    may: Vec<String>,
    #[serde(default)]
    never: Vec<String>,
    #[serde(default)]
    clean: bool,
    /// By the input's file name.
    #[serde(default)]
    except: BTreeMap<String, Exceptions>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Outcome {
    Pass,
    Blocked,
    /// Blocked only because the form hides what would decide.
    CannotTell,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Exceptions {
    verdict: Option<Outcome>,
    findings: Vec<Wanted>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    rule: String,
    address: String,
    /// Null for no finding at all. It cannot be left out.
    #[serde(deserialize_with = "Option::deserialize")]
    severity: Option<Severity>,
}

impl Wanted {
    fn is_about(&self, finding: &Finding) -> bool {
        finding.rule == self.rule
            && (finding.address == self.address || finding.related.contains(&self.address))
    }

    fn is_about_same(&self, other: &Self) -> bool {
        (&self.rule, &self.address) == (&other.rule, &other.address)
    }

    fn fault(&self, findings: &[Finding]) -> Option<String> {
        let Self { rule, address, severity } = self;
        let found = findings.iter().filter(|it| self.is_about(it)).map(|it| it.severity).max();
        (found != *severity).then(|| format!("{rule} on {address} is {found:?}, not {severity:?}"))
    }
}

impl Expect {
    fn of(folder: &Path) -> Self {
        let case = serde_json::from_slice::<Case>(&fs::read(folder.join("case.json")).unwrap());
        case.unwrap_or_else(|error| panic!("{}: {error}", folder.display())).expect
    }

    fn allows(&self, finding: &Finding) -> bool {
        let is_named = self.may.contains(&finding.rule)
            || self.must.iter().any(|must| must.rule == finding.rule);
        !self.never.contains(&finding.rule)
            && (finding.severity == Severity::Note || is_named && !self.clean)
    }

    fn faults(&self, input: &str, report: &PlanReport) -> Vec<String> {
        let (none, findings) = (Exceptions::default(), &report.findings);
        let except = self.except.get(input).unwrap_or(&none);
        let mut faults = self.needless(except, findings);
        let (got, wanted) = (outcome(report), except.verdict.unwrap_or(self.verdict));
        faults.extend((got != wanted).then(|| format!("the verdict is {got:?}, not {wanted:?}")));
        let stands = |must: &&Wanted| !except.findings.iter().any(|it| it.is_about_same(must));
        let wanted = self.must.iter().filter(stands).chain(&except.findings);
        faults.extend(wanted.filter_map(|wanted| wanted.fault(findings)));
        for finding in findings {
            let is_hedged =
                finding.certainty == Certainty::Possible && finding.severity < Severity::Error;
            let is_excepted = is_hedged && except.findings.iter().any(|it| it.is_about(finding));
            if !self.allows(finding) && !is_excepted {
                faults.push(format!("false alarm: {}", finding.message));
            }
            if finding.why.is_empty() || finding.fix.is_none() {
                faults.push(format!("no reason or no fix: {}", finding.message));
            }
        }
        faults
    }

    /// The exceptions that the case would pass without.
    fn needless(&self, except: &Exceptions, findings: &[Finding]) -> Vec<String> {
        let is_needed = |it: &Wanted| match self.must.iter().find(|must| must.is_about_same(it)) {
            Some(must) => must.severity != it.severity,
            None => findings.iter().any(|finding| it.is_about(finding) && !self.allows(finding)),
        };
        let rules = except.findings.iter().filter(|it| !is_needed(it)).map(|it| it.rule.as_str());
        let verdict = (except.verdict == Some(self.verdict)).then_some("the verdict");
        rules.chain(verdict).map(|what| format!("the exception for {what} is not needed")).collect()
    }
}

fn outcome(report: &PlanReport) -> Outcome {
    let mut blocking = report.caveats.iter().filter(|caveat| caveat.blocks);
    match report.verdict {
        Verdict::Pass => Outcome::Pass,
        _ if report.findings.iter().any(|finding| finding.blocks) => Outcome::Blocked,
        _ if blocking.all(|caveat| caveat.code == CaveatCode::HiddenValues) => Outcome::CannotTell,
        _ => Outcome::Blocked,
    }
}

fn assert_cases_hold(input: &str) {
    let mut faults = Vec::new();
    for folder in cases_with("cases", input) {
        let name = folder.file_name().unwrap().to_string_lossy();
        let report = report_on(fs::read(folder.join(input)).unwrap());
        let found = Expect::of(&folder).faults(input, &report);
        faults.extend(found.iter().map(|fault| format!("{name}: {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn json_plans_get_their_findings() {
    assert_cases_hold("plan.json");
}

#[test]
fn saved_plans_get_their_findings() {
    assert_cases_hold("tfplan");
}

#[test]
fn text_plans_get_their_findings() {
    assert_cases_hold("plan.txt");
}

#[test]
fn every_exception_is_for_an_input_that_the_case_has() {
    for folder in cases_with("cases", "case.json") {
        for input in Expect::of(&folder).except.keys() {
            assert!(folder.join(input).is_file(), "{}: {input}", folder.display());
        }
    }
}

#[test]
fn every_rule_has_a_recorded_case() {
    let mut untested: BTreeSet<_> = rules::RULES.iter().map(|rule| rule.id).collect();
    for folder in cases_with("cases", "case.json") {
        let must = Expect::of(&folder).must;
        untested.retain(|id| must.iter().all(|must| must.rule != *id));
    }
    assert_eq!(untested, BTreeSet::new());
}
