//! `planlens summary`, on the two recorded nights in `tests/drift`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, case, repository};

pub const TUESDAY: [&str; 7] = ["alerts", "billing", "dns", "logs-eu", "logs-us", "search", "shop"];

pub fn recorded(night: &str, root: &str, form: &str) -> Vec<u8> {
    fs::read(repository().join("tests/drift").join(night).join(root).join(form)).unwrap()
}

fn roots(night: &str) -> impl Iterator<Item = &'static str> {
    TUESDAY.into_iter().chain((night == "monday").then_some("wiki"))
}

/// What a job writes that checks its own `tfplan`.
pub fn report(night: &str, root: &str, flags: &str) -> String {
    let job = Folder::new().with("tfplan", recorded(night, root, "tfplan"));
    job.run(&format!("check tfplan --format json {flags}")).stdout
}

/// Both nights' reports, at a path and with flags in which `ROOT` stands for each job's name.
pub fn nights_as(path: &str, flags: &str) -> Folder {
    let jobs = ["monday", "tuesday"].map(|night| roots(night).map(move |root| (night, root)));
    jobs.into_iter().flatten().fold(Folder::new(), |folder, (night, root)| {
        let path = format!("{night}/{}", path.replace("ROOT", root));
        folder.with(&path, report(night, root, &flags.replace("ROOT", root)))
    })
}

pub fn nights() -> Folder {
    nights_as("ROOT/report.json", "")
}

pub fn summary(folder: &Folder, arguments: &str) -> Value {
    folder.run(&format!("summary --format json {arguments}")).json()
}

/// `name status`, with `new` after it, for each job in the order of their names.
pub fn standings(summary: &Value) -> Vec<String> {
    let line = |job: &Value| {
        let new = if job["new"] == true { " new" } else { "" };
        format!("{} {}{new}", job["name"].as_str().unwrap(), job["status"].as_str().unwrap())
    };
    let mut lines: Vec<_> = summary["jobs"].as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

const ALONE: [&str; 7] = [
    "alerts drifted",
    "billing clean",
    "dns clean",
    "logs-eu drifted",
    "logs-us drifted",
    "search failed",
    "shop unapplied",
];
const SINCE_MONDAY: [&str; 8] = [
    "alerts drifted new",
    "billing clean",
    "dns clean",
    "logs-eu drifted",
    "logs-us drifted new",
    "search failed new",
    "shop unapplied new",
    "wiki missing new",
];

#[test]
fn every_job_has_its_status_from_a_report_or_from_its_plan() {
    let from_reports = summary(&nights(), "tuesday");
    assert_eq!(standings(&from_reports), ALONE);
    let totals =
        json!({"jobs": 7, "clean": 2, "drifted": 3, "unapplied": 1, "failed": 1, "missing": 0});
    assert_eq!(from_reports["totals"], totals);
    for forms in
        [&["tfplan"][..], &["plan.json"], &["plan.jsonl"], &["tfplan", "plan.json", "plan.txt"]]
    {
        let files = TUESDAY.iter().flat_map(|root| forms.iter().map(move |form| (root, form)));
        let folder = files.fold(Folder::new(), |folder, (root, form)| {
            folder.with(&format!("{root}/{form}"), recorded("tuesday", root, form))
        });
        assert_eq!(standings(&summary(&folder, ".")), ALONE, "{forms:?}");
    }
}

#[test]
fn what_is_new_is_found_however_the_jobs_file_their_reports() {
    for (path, flags) in [
        ("ROOT/report.json", ""),
        ("ROOT.json", ""),
        ("ROOT.json", "--name infra/tfplan"),
        ("ROOT/planlens-report.json", "--name /tmp/tmp.ROOT/tfplan"),
        ("artifact-ROOT/out.json", "--name ROOT"),
    ] {
        let found = summary(&nights_as(path, flags), "tuesday --since monday");
        assert_eq!(standings(&found), SINCE_MONDAY, "{path} {flags}");
        assert_eq!(found["totals"]["new"], 5);
    }
}

#[test]
fn files_that_are_named_one_by_one_and_plans_pair_up_too() {
    let folder = nights();
    let files = |night| {
        Vec::from_iter(roots(night).map(|it| format!("{night}/{it}/report.json"))).join(" ")
    };
    let found = summary(&folder, &format!("{} --since {}", files("tuesday"), files("monday")));
    let unprefixed = |it: &String| it.split_once('/').unwrap().1.to_owned();
    let mut lines: Vec<_> = standings(&found).iter().map(unprefixed).collect();
    lines.sort();
    assert_eq!(lines, SINCE_MONDAY);

    let plans = repository().join("tests/drift/monday");
    let run = crate::support::Run::of(folder.command("summary tuesday -f json --since").arg(plans));
    assert_eq!(standings(&run.json()), SINCE_MONDAY);

    let folder = folder.with("1.json", report("monday", "logs-eu", ""));
    let folder = folder.with("2.json", report("tuesday", "logs-eu", ""));
    assert_eq!(standings(&summary(&folder, "2.json --since 1.json")), ["2 drifted"]);
}

#[test]
fn a_job_is_never_taken_for_its_neighbour() {
    let drifted = report("monday", "logs-eu", "");
    let folder = Folder::new().with("old/prod.json", &drifted).with("new/dev.json", &drifted);
    let found = summary(&folder, "new --since old");
    assert_eq!(standings(&found), ["dev drifted new", "prod missing new"]);
}

#[test]
fn a_finding_that_jobs_share_has_one_row() {
    let found = summary(&nights(), "tuesday --since monday");
    let rows = found["findings"].as_array().unwrap();
    let reverted: Vec<_> = rows.iter().filter(|row| row["rule"] == "drift-reverted").collect();
    let [row] = reverted.as_slice() else { panic!("{rows:?}") };
    assert_eq!((&row["jobs"], &row["new"]), (&json!(2), &json!(1)));
    assert_eq!(row["occurrences"][0]["job"], "logs-us");
    // What the refresh-only plan found has no rule, and is listed all the same.
    assert_eq!(rows.iter().filter(|row| row["rule"] == "drift").count(), 2);
}

#[test]
fn findings_that_differ_only_in_names_share_a_row_and_others_do_not() {
    use crate::support::{delete, plan};
    let volume = |name: &str| {
        let before = json!({"id": format!("vol-{name}"), "size": name.len()});
        plan([delete(&format!("module.{name}.aws_ebs_volume.{name}"), before)])
    };
    let table = plan([delete("aws_dynamodb_table.a", json!({"id": "a"}))]);
    let folder = Folder::new()
        .with("a.json", volume("a"))
        .with("b.json", volume("bb"))
        .with("c.json", table);
    let run = folder.run("summary . --format json");
    let jobs: Vec<_> =
        run.json()["findings"].as_array().unwrap().iter().map(|it| it["jobs"].clone()).collect();
    assert_eq!(jobs, [2, 1]);
    assert_eq!((run.code, &run.json()["reasons"]), (1, &json!(["3 blocked plans"])));
    assert_eq!(folder.run("summary . --fail-on never").code, 0);
    assert_eq!(folder.run("summary . --block-on never").code, 0);
}

#[test]
fn a_finding_is_resolved_only_where_the_job_planned_to_the_end() {
    let drifted = report("monday", "logs-eu", "");
    let folder = Folder::new().with("old/a.json", &drifted).with("old/b.json", &drifted);
    let folder = folder.with("new/a.json", report("monday", "logs-us", "")).with("new/b.json", "");
    let found = summary(&folder, "new --since old");
    assert_eq!(standings(&found), ["a clean", "b failed new"]);
    assert_eq!(found["resolved"][0]["jobs"], 1);
    assert_eq!(found["resolved"][0]["occurrences"][0]["job"], "a");
}

#[test]
fn a_targeted_plan_resolves_nothing() {
    let mut targeted: Value =
        serde_json::from_slice(&recorded("tuesday", "shop", "plan.json")).unwrap();
    targeted["complete"] = false.into();
    let folder = Folder::new().with("old/a.json", report("monday", "logs-eu", ""));
    let found = summary(&folder.with("new/a.json", targeted.to_string()), "new --since old");
    assert_eq!(
        (standings(&found), &found["resolved"]),
        (vec!["a unapplied new".into()], &json!([]))
    );
}

#[test]
fn a_job_says_why_it_failed_and_what_its_form_cannot_show() {
    let folder = ["search", "dns"].iter().fold(Folder::new(), |folder, root| {
        folder.with(&format!("{root}/plan.txt"), recorded("tuesday", root, "plan.txt"))
    });
    let found = summary(&folder, ".");
    assert_has(&found["jobs"][0]["message"].to_string(), "There is no such release.");
    assert_has(&found["notices"].to_string(), "can look clean or unapplied: dns");
}

#[test]
fn drift_to_another_value_is_new_and_so_is_a_finding_that_lost_its_waiver() {
    let plan = String::from_utf8(recorded("tuesday", "logs-eu", "plan.json")).unwrap();
    let longer = plan.replace("\"retention_in_days\":365", "\"retention_in_days\":400");
    let folder = Folder::new()
        .with("old/a.json", &plan)
        .with("new/a.json", longer)
        .with("same/a.json", plan);
    assert_eq!(standings(&summary(&folder, "new --since old")), ["a drifted new"]);
    assert_eq!(standings(&summary(&folder, "same --since old")), ["a drifted"]);

    let folder = Folder::with_case("table-protected");
    let rule = folder.report("")["plans"][0]["findings"][0]["rule"].as_str().unwrap().to_owned();
    let (waived, open) = (folder.report(&format!("--allow {rule}")), folder.report(""));
    let folder = folder.with("old/a.json", waived.to_string()).with("new/a.json", open.to_string());
    assert_eq!(standings(&summary(&folder, "new --since old")), ["a unapplied new"]);
    assert_eq!(standings(&summary(&folder, "old --since new")), ["a unapplied"]);
}

#[test]
fn it_fails_on_what_it_is_asked_to() {
    let folder = nights();
    for (arguments, code) in [
        ("monday", 0),
        ("monday --fail-on drift", 1),
        ("monday/dns monday/billing --fail-on drift", 0),
        ("monday/dns monday/billing --fail-on drift,unapplied", 1),
        ("monday/logs-eu --fail-on unapplied", 0),
        ("tuesday/alerts --fail-on drift", 1),
        ("tuesday/logs-eu --since monday/logs-eu --fail-on new", 0),
        ("tuesday/logs-us --since monday/logs-us --fail-on new", 1),
        ("tuesday --fail-on never", 1),
    ] {
        assert_eq!(folder.run(&format!("summary {arguments}")).code, code, "{arguments}");
    }
    folder.run("summary monday --fail-on new").assert_refused("needs --since");
    folder.run("summary monday --since sunday").assert_refused("does not exist");
    folder.run("summary . --since monday").assert_refused("is in both runs");
    folder.run("summary monday --name a").assert_refused("describe one plan");
    folder.run("summary monday --log a").assert_refused("describe one plan");
    assert_has(&folder.run("summary monday --block-on warning").stdout, "keep their verdicts");
    folder.run("summary monday -o sarif=a").assert_refused("text, json, markdown, html");
}

#[test]
fn nothing_that_failed_or_cannot_be_read_is_clean() {
    let clean = report("tuesday", "dns", "");
    let refusal = Folder::new().run("check tfplan --format json").stdout;
    let mut targeted: Value =
        serde_json::from_slice(&recorded("tuesday", "dns", "plan.json")).unwrap();
    targeted["complete"] = false.into();
    for (content, code) in [
        (String::new(), 2),
        (refusal, 2),
        (clean[..clean.len() / 2].into(), 2),
        (clean[..5].into(), 2),
        (clean[..30].into(), 2),
        (clean.replace("\"1.1\"", "\"2.0\""), 2),
        ("{}".into(), 2),
        ("Error: No valid credential sources found".into(), 2),
        (r#"{"format_version": "1.1", "verdict": "pass", "plans": []}"#.into(), 2),
        (report("tuesday", "search", "--allow errored"), 1),
        (targeted.to_string(), 1),
        (fs::read_to_string(case("bucket-forced/apply.txt")).unwrap(), 1),
    ] {
        let folder = Folder::new().with("a/report.json", &content).with("b/report.json", &clean);
        let run = folder.run("summary . --format json --fail-on never");
        assert_eq!(standings(&run.json()), ["a failed", "b clean"], "{content}");
        assert_eq!(run.code, code, "{content}");
    }
    assert_eq!(Folder::new().run("summary .").code, 2);
}

#[test]
fn a_report_of_the_last_release_counts_and_says_what_it_cannot_show() {
    let old = fs::read(repository().join("tests/released/ec0bd34/report.json")).unwrap();
    let plans = serde_json::from_slice::<Value>(&old).unwrap()["plans"].as_array().unwrap().len();
    let found = summary(&Folder::new().with("report.json", old), "report.json");
    assert_eq!(found["totals"]["jobs"], plans);
    assert!(standings(&found).contains(&"mixed-ebs drifted".to_owned()), "{found}");
    assert_has(&found["notices"].to_string(), "format 1.0");
}

#[test]
fn a_plan_beside_its_report_is_one_job_and_joined_reports_are_several() {
    let folder = nights().with("tuesday/shop/tfplan", recorded("tuesday", "shop", "tfplan"));
    assert_eq!(standings(&summary(&folder, "tuesday")), ALONE);

    let folder = folder.with("tuesday/dns/tfplan", recorded("tuesday", "alerts", "tfplan"));
    assert_eq!(
        standings(&summary(&folder, "tuesday/dns")),
        ["report.json clean", "tfplan drifted"]
    );

    let joined = TUESDAY.map(|root| report("tuesday", root, &format!("--name {root}"))).concat();
    assert_eq!(standings(&summary(&folder.with("all.json", joined), "all.json")), ALONE);
}

#[test]
fn the_first_night_has_an_empty_folder_before_it() {
    let folder = nights();
    fs::create_dir(folder.path("sunday")).unwrap();
    let found = summary(&folder, "monday --since sunday");
    assert_eq!((&found["totals"]["new"], &found["verdict"]), (&json!(2), &json!("pass")));
    assert_has(&found["notices"].to_string(), "everything is new");
}
