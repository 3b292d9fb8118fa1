//! `planlens summary --expect`.

use crate::summary::{TUESDAY, nights, nights_as, report, standings, summary};
use crate::support::{Folder, assert_has, plan};
use crate::units::recorded;

#[test]
fn a_listed_job_is_missing_however_the_others_file_their_reports() {
    for (path, flags) in [
        ("ROOT/report.json", ""),
        ("ROOT.json", ""),
        ("ROOT.json", "--name infra/tfplan"),
        ("artifact-ROOT/out.json", "--name ROOT"),
        ("artifact-ROOT/out.json", "--name ROOT/tfplan"),
    ] {
        let list = TUESDAY.join("\r\n") + "\r\nwiki\r\nmail";
        let folder = nights_as(path, flags).with("tuesday/roots.txt", list);
        let found = summary(&folder, "tuesday --expect tuesday/roots.txt --since monday");
        let mut missing = standings(&found);
        missing.retain(|it| it.contains("missing"));
        assert_eq!(missing, ["mail missing", "wiki missing new"], "{path} {flags}");
        assert_eq!(found["totals"]["jobs"], 9);
        assert_eq!(found["notices"].to_string(), "[]");
    }
}

#[test]
fn a_missing_job_fails_the_run_and_one_that_left_the_list_does_not() {
    let folder = nights().with("all", "dns\nmail").with("fewer", "dns");
    let run = folder.run("summary monday --expect all --expect all --fail-on never");
    assert_eq!(run.code, 1);
    assert_has(&run.stdout, "blocked: 1 missing job");
    let folder = folder.with("later/dns/report.json", report("tuesday", "dns", ""));
    let run = folder.run("summary later --since monday --expect fewer");
    assert_eq!(run.code, 0);
    assert_has(&run.stdout, "no longer reporting, and not expected");
    folder.run("summary monday --expect all -o json=all").assert_refused("list of units");
    folder.with("all", "").run("summary monday --expect all").assert_refused("names no unit");
}

#[test]
fn a_report_counts_for_one_entry() {
    let clean = report("tuesday", "dns", "");
    let folder = Folder::new().with("n/prod/app/report.json", &clean).with("n/prod/db.json", clean);
    let folder =
        folder.with("n/dev/report.json", "").with("list", "prod\nprod/app\nprod/db\napp\ndev\n.");
    assert_eq!(
        standings(&summary(&folder, "n --expect list")),
        [
            ". missing",
            "app missing",
            "dev failed",
            "prod missing",
            "prod/app clean",
            "prod/db clean"
        ]
    );
}

#[test]
fn terragrunts_run_report_outweighs_a_plan_from_an_earlier_run() {
    let folder = recorded("failed").with("plans/prod/db/tfplan.json", plan([]));
    let checked = folder.run("check plans -f json").stdout;
    let folder = folder.with("report.json", checked);
    for input in ["plans", "report.json"] {
        let found = summary(&folder, &format!("{input} --expect run.json"));
        let totals = ["jobs", "clean", "missing"].map(|it| found["totals"][it].as_u64().unwrap());
        assert_eq!(totals, [4, 2, 2], "{input}");
        assert_has(&found["jobs"].to_string(), "may be left from an earlier run");
    }
}

#[test]
fn each_unit_in_terragrunts_console_output_is_a_job() {
    let folder = recorded("failed");
    for log in ["pretty.log", "json.log", "key-value.log"] {
        let found = &summary(&folder, &format!("{log} --expect run.csv"))["totals"];
        let found = ["clean", "failed", "missing"].map(|it| found[it].as_u64().unwrap());
        assert_eq!(found, [2, 1, 1], "{log}");
    }
}

#[test]
fn what_a_job_found_missing_or_stale_is_not_clean() {
    for (run, flag, totals) in [
        ("failed", "--expect run.json", [2, 0, 2]),
        ("replaced", "--dependencies units.json", [1, 3, 0]),
    ] {
        let folder = recorded(run);
        let checked = folder.run(&format!("check plans -f json {flag}")).stdout;
        let folder = folder.with("report.json", checked);
        for arguments in ["report.json", "report.json --expect run.json"] {
            let found = &summary(&folder, arguments)["totals"];
            let found = ["clean", "unapplied", "missing"].map(|it| found[it].as_u64().unwrap());
            assert_eq!(found, totals, "{run} {arguments}");
        }
    }
}
