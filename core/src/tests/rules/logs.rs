//! What the log of an apply adds to its plan.

use crate::report::{CaveatCode, Certainty, PlanReport, Verdict};

use super::written::summary;
use crate::tests::recorded::{case_file, report_on};

fn plan_then(case: &str, log: &str) -> PlanReport {
    report_on([case_file(&format!("{case}/plan.txt")), log.into()].concat())
}

#[test]
fn a_log_alone_gives_the_rule_for_its_error() {
    for (case, wanted) in [
        ("target-group-in-use", "error in-use-delete aws_lb_target_group.app"),
        ("table-protected", "error delete-blocked aws_dynamodb_table.carts"),
        ("database-no-snapshot-name", "error delete-blocked aws_db_instance.main"),
    ] {
        let mut found = summary(&report_on(case_file(&format!("{case}/apply.txt"))).findings);
        found.retain(|line| !line.starts_with("warning data-loss"));
        assert_eq!(found, [wanted]);
    }
}

#[test]
fn a_logged_error_makes_the_prediction_certain_and_says_what_is_gone() {
    let log = "\
aws_secretsmanager_secret.api: Destroying... [id=api]
aws_secretsmanager_secret.api: Destruction complete after 0s
aws_secretsmanager_secret.api: Creating...
╷
│ Error: creating secret: a secret with this name is already scheduled
│ for deletion. Token: CANARY-9f3b
│
│   with aws_secretsmanager_secret.api,
╵
";
    let report = plan_then("secret-name-reserved", log);
    let [finding] =
        Vec::from_iter(report.findings.iter().filter(|f| f.rule == "name-reserved"))[..]
    else {
        panic!("{:#?}", report.findings)
    };
    assert_eq!((finding.certainty, &finding.check), (Certainty::Certain, &None));
    assert!(
        finding.why.ends_with("already destroyed aws_secretsmanager_secret.api"),
        "{}",
        finding.why
    );
    assert!(!format!("{report:?}").contains("CANARY"));
}

#[test]
fn a_known_hang_is_recognised_before_it_fails() {
    let hanging_for = |time: &str| {
        let log = format!(
            "aws_security_group.web: Destroying... [id=sg-1]\n\
             aws_security_group.web: Still destroying... [id=sg-1, {time} elapsed]\n"
        );
        summary(&report_on(log).findings)
    };
    assert_eq!(hanging_for("9m10s"), ["warning in-use-delete aws_security_group.web"]);
    assert_eq!(hanging_for("10s"), [""; 0]);
}

#[test]
fn a_step_that_completed_is_not_predicted_to_fail() {
    let log = "\
aws_volume_attachment.data: Destroying... [id=vai-1]
aws_volume_attachment.data: Destruction complete after 9s
";
    let detaches =
        |log| plan_then("detach-on-destroy", log).findings.iter().any(|f| f.rule == "live-detach");
    assert!(detaches("") && !detaches(log));
}

#[test]
fn an_error_that_no_rule_knows_still_blocks() {
    let log = "aws_ebs_volume.logs: Creating...\n\nError: the moon is in the wrong phase\n";
    let report = plan_then("separate-disk-added", log);
    assert_eq!((report.verdict, report.findings.len()), (Verdict::Blocked, 0));
    assert!(
        report.caveats.iter().any(|caveat| caveat.code == CaveatCode::Errored && caveat.blocks)
    );
}
