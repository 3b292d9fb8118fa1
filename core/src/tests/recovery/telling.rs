//! What the findings and the formats make of a log.

use super::*;
use crate::render::{self, Format, Recover, Style};
use crate::report::{Certainty, Severity};
use crate::tests::recorded::report_on;

/// Every format, with every value asked for.
fn all_outputs(plan: &[u8], log: impl Into<Vec<u8>>) -> String {
    let options = Options { show_values: true, ..options(log) };
    let (report, style) = (check(plan, &options).unwrap(), Style::default());
    let recover = Recover::of(&report);
    let mut out = (recover.to_text(&style) + &recover.to_markdown(&style)).into_bytes();
    for (format, ..) in Format::ALL {
        render::write(&report, *format, &style, &mut out).unwrap();
    }
    String::from_utf8(out).unwrap()
}

#[test]
fn a_database_that_is_gone_is_a_certain_loss_to_restore() {
    let case = "database-destroyed";
    let plans = PLANS.map(|form| join(&file(case, form), file(case, "apply.txt")).unwrap());
    for report in plans.into_iter().chain([report_on(file(case, "apply.txt"))]) {
        let loss = report.findings.iter().find(|it| it.rule == "data-loss").unwrap();
        assert_eq!(loss.severity, Severity::Error);
        assert!(loss.certainty > Certainty::Possible && loss.message.contains(" destroyed "));
        assert!(loss.fix.as_ref().unwrap().summary.starts_with("it is gone, so "), "{loss:?}");
        assert!(report.headline.contains("Stored data has been destroyed."), "{}", report.headline);
    }
}

#[test]
fn a_bucket_that_may_have_been_empty_stays_a_possible_loss() {
    let log =
        "aws_s3_bucket.logs: Destroying...\naws_s3_bucket.logs: Destruction complete after 1s";
    let loss = report_on(log).findings.into_iter().find(|it| it.rule == "data-loss").unwrap();
    assert_eq!((loss.severity, loss.certainty), (Severity::Warning, Certainty::Possible));
}

#[test]
fn data_whose_delete_failed_is_not_called_lost() {
    let log = "aws_db_instance.orders: Destroying...\n\nError: deleting RDS DB Instance: denied\n";
    let report = join(&file("database-destroyed", "plan.json"), log).unwrap();
    assert!(report.headline.contains("Finishing it destroys stored data."), "{}", report.headline);
    assert_eq!(report.recovery.unwrap().broken, []);
}

#[test]
fn it_is_too_late_to_advise_a_moved_block() {
    let fix = |report: PlanReport| {
        report.findings.into_iter().find(|it| it.rule == "missing-move").unwrap().fix
    };
    assert!(fix(report_on(file("half-renamed", "plan.json"))).is_some());
    assert_eq!(fix(joined("half-renamed")), None);
}

#[test]
fn an_error_is_quoted_without_its_secret_whatever_the_plan_shows() {
    let case = "provisioner-fails";
    for (plan, log) in PLANS.into_iter().flat_map(|it| [(it, "apply.txt"), (it, "apply.jsonl")]) {
        let output = all_outputs(&file(case, plan), file(case, log));
        assert!(output.contains("login refused for (") && !output.contains("5f2a9c81"), "{plan}");
    }
    // Only the plan can tell that these words are a password.
    let case = "database-destroyed";
    let log = text(case, "apply.txt").replace("Output: ", "Output: correct-horse-battery is weak");
    for plan in ["plan.json", "tfplan"] {
        let output = all_outputs(&file(case, plan), log.clone());
        assert!(
            output.contains("(sensitive value) is weak") && !output.contains("horse"),
            "{plan}"
        );
    }
    assert!(!format!("{:?}", report_on(&log)).contains("horse"));
}

#[test]
fn a_secret_that_only_the_apply_saw_reaches_no_format() {
    const SECRET: &str = "Zq81xkP4hunter2w";
    let case = "not-recreated";
    let keyed = format!("\nError: denied\n\n  with terraform_data.other[\"{SECRET}\"],\n");
    for (form, rest) in [("apply.txt", keyed.as_str()), ("apply.jsonl", "")] {
        let log = text(case, form).replace("Output: ", &format!("Output: {SECRET} is bad")) + rest;
        for plan in PLANS.map(|it| file(case, it)).into_iter().chain([log.clone().into_bytes()]) {
            let output = all_outputs(&plan, log.clone());
            assert!(output.contains("(hidden) is bad") && !output.contains(SECRET), "{form}");
        }
    }
}

#[test]
fn an_error_stays_text() {
    let hostile = "Output: <script>\u{202e} ``` ##[error] ::stop-commands::x";
    let log = text("not-recreated", "apply.txt").replace("Output: ", hostile);
    let report = check(&file("not-recreated", "plan.json"), &options(log)).unwrap();
    let (recover, style) = (Recover::of(&report), Style::default());
    let (text, markdown) = (recover.to_text(&style), recover.to_markdown(&style));
    assert!(text.contains("<script>\\u202e ``` \\u0023#[error]"), "{text}");
    assert!(markdown.contains("````text\n") && !markdown.contains("##[error"), "{markdown}");
    let mut page = Vec::new();
    render::write(&report, Format::Html, &style, &mut page).unwrap();
    assert!(String::from_utf8(page).unwrap().contains("Output: &lt;script&gt;"));
}

#[test]
fn every_format_that_has_words_warns_of_an_unsaved_state() {
    let case = "state-not-saved";
    let report = check(&file(case, "plan.json"), &options(file(case, "apply.txt"))).unwrap();
    for (format, name, _) in Format::ALL {
        let mut out = Vec::new();
        render::write(&report, *format, &Style::default(), &mut out).unwrap();
        let warns = String::from_utf8(out).unwrap().contains("could not save its state");
        assert_eq!(warns, !matches!(format, Format::Baseline | Format::GitlabTerraform), "{name}");
    }
}

#[test]
fn the_verdict_names_the_failed_apply_and_the_page_has_its_findings() {
    let report = |case| check(&file(case, "plan.json"), &options(file(case, "apply.txt"))).unwrap();
    let case = "not-recreated";
    let output = all_outputs(&file(case, "plan.json"), file(case, "apply.txt"));
    assert!(output.contains("blocked: 1 plan whose apply failed"), "{output}");
    assert!(output.contains("Blocked by a failed apply") && !output.contains("understood:"));
    let page = Recover::of(&report("database-destroyed")).to_markdown(&Style::default());
    assert!(page.contains("it is gone, so restore"), "{page}");
}
