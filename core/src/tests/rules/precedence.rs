//! One rule supersedes another only while it is there to say as much.

use crate::policy::Policy;
use crate::report::Finding;
use crate::rules::RULES;
use crate::{Options, check};

use crate::tests::recorded::{case_file, cases_with};

fn findings_under(policy: &str, plan: &[u8]) -> Vec<Finding> {
    let options = Options { policy: Policy::parse(policy).unwrap(), ..Options::default() };
    check(plan, &options).unwrap().plans.remove(0).findings
}

#[test]
fn a_superseded_finding_shows_when_its_superior_is_off_or_milder() {
    for (case, superior, superseded) in [
        ("launch-config-name-clash", "name-clash", "in-use-delete"),
        ("launch-config-in-use", "in-use-delete", "stale-rollout"),
        ("mixed-ebs", "dual-ownership", "inline-block-replace"),
        ("renamed-without-move", "missing-move", "name-clash"),
        ("count-shift", "index-shift", "name-clash"),
    ] {
        let plan = case_file(&format!("{case}/plan.json"));
        let shows =
            |policy: &str| findings_under(policy, &plan).iter().any(|it| it.rule == superseded);
        assert!(!shows(""), "{case}");
        assert!(shows(&format!("severity.{superior} = 'off'")), "{case}");
        assert!(
            shows(&format!("severity = {{ {superior} = 'warning', {superseded} = 'error' }}")),
            "{case}"
        );
    }
}

#[test]
fn no_advice_leads_to_a_rule_that_is_off() {
    let mut pointers = 0;
    for folder in cases_with("cases", "plan.json") {
        let plan = std::fs::read(folder.join("plan.json")).unwrap();
        let leads_to = |findings: &[Finding], rule: &str| {
            let mut fixes = findings.iter().filter_map(|finding| finding.fix.as_ref());
            fixes.any(|fix| fix.summary.contains(&format!("the {rule} finding")))
        };
        let usual = findings_under("", &plan);
        for rule in RULES.iter().map(|rule| rule.id).filter(|rule| leads_to(&usual, rule)) {
            let without = findings_under(&format!("severity.{rule} = 'off'"), &plan);
            assert!(!leads_to(&without, rule), "{}: {rule}", folder.display());
            assert!(without.iter().all(|finding| finding.fix.is_some()));
            pointers += 1;
        }
    }
    assert!(pointers >= 5, "{pointers}");
}
