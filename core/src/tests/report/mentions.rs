use crate::tests::recorded::{cases_with, report_on};

#[test]
fn a_fix_that_points_to_another_finding_says_which() {
    let mut count = 0;
    for case in cases_with("cases", "plan.json") {
        let findings = report_on(std::fs::read(case.join("plan.json")).unwrap()).findings;
        for finding in &findings {
            let summary = finding.fix.as_ref().map_or("", |fix| &fix.summary);
            assert_eq!(summary.matches(" finding").count(), finding.mentions.len(), "{summary}");
            for mention in &finding.mentions {
                let other = findings.iter().find(|it| it.fingerprint == mention.fingerprint);
                assert_eq!(other.unwrap().rule, mention.rule);
                assert!(summary.contains(&format!("the {} finding", mention.rule)), "{summary}");
                count += 1;
            }
        }
    }
    assert!(count > 2);
}
