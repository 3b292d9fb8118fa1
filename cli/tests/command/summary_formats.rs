//! How a summary reads in each format, and how every command tells of a refresh-only plan.

use serde_json::{Value, json};

use crate::schemas::validator;
use crate::summary::{nights, recorded, report, standings, summary};
use crate::support::{Folder, assert_has, case, plan};

const FORMS: [&str; 4] = ["tfplan", "plan.json", "plan.txt", "plan.jsonl"];

#[test]
fn each_format_has_the_totals_the_jobs_and_the_news() {
    let folder = nights();
    let run = folder.run("summary tuesday --since monday -o markdown=s.md -o html=s.html");
    for text in [run.stdout, folder.read("s.md"), folder.read("s.html")] {
        assert_has(&text, "8 jobs: 2 clean, 3 drifted, 1 unapplied, 1 failed, 1 missing");
        assert_has(&text, "something is new in 5 jobs, and 1 job is clean again");
        assert_has(&text, "1 failed job, 1 missing job");
        assert_has(&text, "2 jobs, new in 1");
        ["alerts", "wiki", "search", "display_name"].iter().for_each(|it| assert_has(&text, it));
    }
    assert!(!folder.read("s.html").contains("<script"));
}

#[test]
fn the_json_fits_its_schema() {
    let validate = validator("summary.schema.json");
    let folder = nights();
    let every_case =
        crate::support::Run::of(folder.command("summary -f json").arg(case(""))).json();
    let both_ways =
        ["tuesday --since monday", "monday --since tuesday"].map(|it| summary(&folder, it));
    for mut found in both_ways.into_iter().chain([every_case]) {
        validate(&found).unwrap_or_else(|problem| panic!("{problem}"));
        found["jobs"][0]["status"] = "fine".into();
        assert!(validate(&found).is_err());
    }
}

#[test]
fn a_summary_that_lies_among_the_reports_is_no_job() {
    let folder = nights();
    let arguments =
        "monday -o json=monday/summary.json -o markdown=monday/s.md -o html=monday/s.html";
    let first = summary(&folder, arguments);
    assert_eq!(summary(&folder, arguments), first);
    assert_eq!(standings(&summary(&folder, "monday")), standings(&first));
    folder.run("summary monday -o json=monday/dns/report.json").assert_refused("would overwrite");
}

#[test]
fn what_does_not_fit_is_counted() {
    let drifted = report("tuesday", "logs-eu", "");
    let folder =
        (0..80).fold(Folder::new(), |folder, n| folder.with(&format!("{n}.json"), &drifted));
    assert_has(&folder.run("summary .").stdout, "… 30 more jobs (see --all)");
    assert_eq!(folder.run("summary . --all").stdout.matches("\n  drifted").count(), 80);
    let comment = folder.run("summary . --format markdown --max-bytes 2000").stdout;
    assert!(comment.len() <= 2000, "{comment}");
    let rows = comment.matches("| drifted |").count();
    assert_has(&comment, &format!("leaves out {} jobs", 80 - rows));
    assert_has(&comment, "| 80 jobs |");
}

#[test]
fn text_from_a_report_stays_text() {
    let hostile = "<script>|\u{1b}[31m\n::error::x ##[error]y @octocat";
    let mut saved: Value = serde_json::from_str(&report("tuesday", "logs-eu", "")).unwrap();
    for pointer in
        ["source", "headline", "findings/0/rule", "findings/0/message", "drift/0/address"]
    {
        *saved.pointer_mut(&format!("/plans/0/{pointer}")).unwrap() = hostile.into();
    }
    saved["notices"] = json!([hostile]);
    let folder = Folder::new().with("a.json", saved.to_string());
    for format in ["text", "json", "markdown", "html"] {
        let text = folder.run(&format!("summary a.json --format {format}")).stdout;
        assert_has(&text, "octocat");
        assert!(
            !text.contains(['\u{1b}']) && !text.contains("\n::") && !text.contains("##["),
            "{text}"
        );
        assert!(format != "html" || !text.contains("<script"), "{text}");
    }
    let comment = folder.run("summary a.json --format markdown").stdout;
    for event in pulldown_cmark::Parser::new_ext(&comment, pulldown_cmark::Options::ENABLE_TABLES) {
        use pulldown_cmark::Event::{Html, InlineHtml, Text};
        if let Text(text) | Html(text) | InlineHtml(text) = event {
            assert!(!text.contains("<script") && !text.contains("@octocat"), "{comment}");
        }
    }
}

#[test]
fn a_refresh_only_plan_with_drift_is_never_no_changes() {
    for form in FORMS {
        let folder = Folder::new().with("a", recorded("tuesday", "alerts", form));
        let folder = folder.with("b", recorded("tuesday", "dns", form));
        for command in [
            "check a",
            "check a -f json",
            "check a -f markdown",
            "check a -f html",
            "check a -f github",
            "check a -f junit",
            "check a -f atlantis",
            "order a",
            "why a aws_sns_topic.pages",
            "summary a",
        ] {
            let run = folder.run(command);
            let text = (run.stdout + &run.stderr).to_lowercase();
            let denials = ["no changes", "nothing to apply", "nothing changes"];
            assert!(!denials.iter().any(|it| text.contains(it)), "{form}, {command}: {text}");
            assert!(
                text.contains("drift in 2") || text.contains("outside terraform"),
                "{command}: {text}"
            );
        }
        assert_eq!(folder.run("check a -f gitlab-terraform").json()["update"], 2, "{form}");
        let comment = folder.run("check a b -f markdown").stdout;
        assert_has(&comment, "| drift in 2 resources |");
        assert!(!comment.contains("no changes in"), "{comment}");
    }
}

#[test]
fn in_a_refresh_only_plan_a_value_that_is_set_for_the_first_time_is_drift() {
    let mut refresh: Value =
        serde_json::from_slice(&recorded("tuesday", "alerts", "plan.json")).unwrap();
    refresh["resource_drift"].as_array_mut().unwrap().remove(0);
    refresh["resource_drift"][0]["change"]["before"]["display_name"] = Value::Null;
    let report = Folder::new().with("plan.json", refresh.to_string()).report("");
    assert_has(
        report["plans"][0]["headline"].as_str().unwrap(),
        "1 resource changed outside Terraform",
    );
}

#[test]
fn an_older_form_beside_it_does_not_hide_a_plans_drift() {
    let folder = Folder::new()
        .with("plan.json", plan([]))
        .with("tfplan", recorded("tuesday", "alerts", "tfplan"));
    assert_has(&folder.run("check .").stdout, "drift in 2 resources");
}
