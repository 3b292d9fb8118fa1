//! `planlens compare`, on recorded pairs of plans, on reports and on folders.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, Run, assert_has, case, change, plan, repository};

const FORMS: [&str; 3] = ["plan.json", "tfplan", "plan.txt"];

fn recorded(file: &str) -> Vec<u8> {
    fs::read(repository().join("tests/compare").join(file)).unwrap()
}

fn pair(reviewed: &str, current: &str) -> Folder {
    Folder::new().with("reviewed", recorded(reviewed)).with("current", recorded(current))
}

fn create(size: impl Into<Value>) -> String {
    plan([change("acme_box.a", json!({"actions": ["create"], "after": {"size": size.into()}}))])
}

#[test]
fn recorded_pairs_get_their_exit_code_from_every_form_and_its_report() {
    for (later, code) in
        [("planned-again", 0), ("second-push", 1), ("drifted", 1), ("partly-applied", 0)]
    {
        for (ours, theirs) in FORMS.into_iter().flat_map(|ours| FORMS.map(|theirs| (ours, theirs)))
        {
            let folder = pair(&format!("reviewed/{ours}"), &format!("{later}/{theirs}"));
            folder.run("check reviewed --output json=report");
            for reviewed in ["reviewed", "report"] {
                let run = folder.run(&format!("compare {reviewed} current"));
                // These leave out what the replacement keeps, which its create sets.
                let is_folded =
                    later == "partly-applied" && (reviewed == "report" || ours == "plan.txt");
                let is_right = run.code == code || (is_folded && run.code == 2);
                assert!(is_right, "{reviewed} {ours} {later}/{theirs}\n{}", run.stdout);
            }
        }
    }
}

#[test]
fn differences_are_listed_down_to_the_attribute() {
    let text = |later: &str| {
        pair("reviewed/plan.json", &format!("{later}/tfplan"))
            .run("compare reviewed current")
            .stdout
    };
    assert_has(&text("second-push"), r#"cidr_blocks[0]: was to be "10.0.1.0/24", now "0.0.0.0/0""#);
    assert_has(&text("second-push"), "access-widened");
    assert_has(&text("drifted"), "retention_in_days (before the apply): was 30, now 365");
    assert_has(
        &text("partly-applied"),
        "aws_cloudwatch_log_group.app is created, and was to be replaced",
    );
    assert_eq!(text("planned-again"), "The plan is the same: 6 changes.\n");
}

#[test]
fn shape_ignores_values() {
    let folder = pair("reviewed/plan.txt", "second-push/plan.json");
    assert_eq!(folder.run("compare reviewed current --shape").code, 0);
}

#[test]
fn a_report_of_the_first_release_is_compared_as_far_as_it_goes() {
    let released = repository().join("tests/released/ec0bd34");
    let [report, plan] =
        ["acme.report.json", "acme.json"].map(|it| fs::read_to_string(released.join(it)).unwrap());
    let folder = Folder::new().with("report", report).with("plan", &plan).with("other", create(1));
    let same = folder.run("compare report plan --format json").json();
    assert_eq!(same["outcome"], "same", "{same}");
    assert_eq!(folder.run("compare report other").code, 1);
}

#[test]
fn folders_are_paired_by_place_whatever_the_form() {
    let folder = Folder::new()
        .with("old/app/plan.json", create(1))
        .with("old/db/tfplan", recorded("reviewed/tfplan"))
        .with("old/db/plan.txt", recorded("reviewed/plan.txt"))
        .with("new/app/tfplan.json", create(1))
        .with("new/db/plan.json", recorded("planned-again/plan.json"));
    folder.run("check old --output json=all.json");
    for unit in ["app", "db"] {
        fs::create_dir_all(folder.path(&format!("reports/{unit}"))).unwrap();
        folder.run(&format!("check old/{unit} --output json=reports/{unit}/report.json"));
    }
    let codes = |folder: &Folder| {
        ["old", "all.json", "reports"].map(|it| folder.run(&format!("compare {it} new")).code)
    };
    assert_eq!(codes(&folder), [0; 3]);

    let folder = folder.with("new/idle/plan.json", plan([]));
    assert_eq!(codes(&folder), [0; 3]);
    fs::remove_dir_all(folder.path("new/app")).unwrap();
    assert_eq!(codes(&folder), [2; 3]);
    assert_has(&folder.run("compare old new").stdout, "1 plan missing");
    let folder = folder.with("new/web/plan.json", create(1));
    assert_eq!(codes(&folder), [1; 3]);
    let folder = folder.with("new/app/plan.json", "");
    assert_eq!(codes(&folder), [2; 3]);
}

#[test]
fn one_root_modules_plan_does_not_stand_for_anothers() {
    let folder =
        Folder::new().with("old/app/plan.json", create(1)).with("new/db/plan.json", create(1));
    assert_eq!(folder.run("compare old new").code, 1);
    assert_eq!(folder.run("compare old/app new/db").code, 0);
}

#[test]
fn several_current_plans_are_held_against_the_report_on_all() {
    let folder = Folder::new().with("app/plan.json", create(1)).with("db/plan.json", create(2));
    folder.run("check app/plan.json db --output json=all.json");
    assert_eq!(folder.run("compare all.json db/plan.json app").code, 0);
    assert_eq!(folder.run("compare all.json app").code, 2);
    let folder = folder.with("db/plan.json", create(1));
    assert_eq!(folder.run("compare all.json app/plan.json db/plan.json").code, 1);
}

#[test]
fn json_that_is_left_from_an_earlier_run_does_not_stand_for_the_saved_plan() {
    let [json, saved] = ["plan.json", "tfplan"]
        .map(|file| fs::read(case(&format!("secret-forces-replace/{file}"))).unwrap());
    let folder = Folder::new().with("app/plan.json", &json).with("app/tfplan", saved);
    assert_eq!(folder.run("compare app/plan.json app").code, 0);
    let earlier = String::from_utf8(json).unwrap().replace("CANARY-9f3b", "CANARY-0000");
    let run = folder.with("app/plan.json", earlier).run("compare app/plan.json app");
    run.assert_refused("other values than the plan beside it");
}

#[test]
fn a_comment_has_new_findings_before_what_is_gone() {
    let delete =
        json!({"actions": ["delete"], "before": {"id": "db", "skip_final_snapshot": true}});
    let current = plan([change("aws_db_instance.a", delete)]);
    let folder = Folder::new().with("old", create(1)).with("new", current);
    let text = folder.run("compare old new --format markdown").stdout;
    assert!(text.find("**new error**").unwrap() < text.find("**gone**").unwrap(), "{text}");
}

#[test]
fn what_cannot_be_read_is_never_the_same() {
    let folder =
        Folder::new().with("plan", create(1)).with("notes", "no plan").with("empty/.keep", "");
    folder.run("compare absent plan").assert_refused("absent: it cannot be read");
    folder.run("compare plan notes").assert_refused("notes: ");
    folder.run("compare empty empty").assert_refused("holds no plan");
    folder.run("compare - -").assert_refused("standard input");
    folder.run("compare plan plan --output json=plan").assert_refused("would overwrite");
    folder.run("compare plan plan --output sarif=out").assert_refused("text, json or markdown");
    let refusal = folder.run("check notes --format json").stdout;
    assert_eq!(folder.with("refusal", refusal).run("compare refusal plan").code, 2);
}

#[test]
fn either_side_can_be_standard_input() {
    let folder = Folder::new().with("one", create(1)).with("two", create(2));
    for (arguments, code) in [("compare - one", 0), ("compare two -", 1)] {
        let input = fs::File::open(folder.path("one")).unwrap();
        assert_eq!(Run::of(folder.command(arguments).stdin(input)).code, code);
    }
}

#[test]
fn no_format_shows_a_secret_or_acts_on_a_plans_text() {
    let secret = fs::read_to_string(case("secret-forces-replace/plan.json")).unwrap();
    let folder = Folder::new()
        .with("secret", &secret)
        .with("rotated", secret.replace("CANARY-9f3b", "CANARY-0000"))
        .with("plain", create("a"))
        .with("active", create("\u{1b}[31m\n::error::`<b>"));
    for format in ["text", "json", "markdown"] {
        let run = folder.run(&format!("compare secret rotated --all --format {format}"));
        assert!(run.code == 1 && !run.stdout.contains("CANARY"), "{}", run.stdout);
        let text = folder.run(&format!("compare plain active --format {format}")).stdout;
        assert!(!text.contains('\u{1b}') && !text.contains("\n::"), "{text}");
    }
    assert_has(&folder.run("compare plain active --format markdown").stdout, "- `` size: was");
}

#[test]
fn long_lists_say_what_they_leave_out() {
    let folder = Folder::with_plan(crate::support::block_deletes(200)).with("none", plan([]));
    let run = folder.run("compare none plan.json --output markdown=out.md --max-bytes 2000");
    assert_has(&run.stdout, "… 170 more changes (see --all)");
    assert!(folder.read("out.md").len() <= 2000);
    assert_has(&folder.read("out.md"), "To fit the size limit");
}

#[test]
fn a_flag_that_describes_one_plan_is_refused() {
    for flag in ["--base .", "--base-ref main", "--log plan.json", "--source .", "--name a"] {
        let run = Folder::with_plan([]).run(&format!("compare plan.json plan.json {flag}"));
        run.assert_refused("describe one plan");
    }
}

#[test]
fn an_element_that_a_report_leaves_out_was_to_stay() {
    let folder = pair("reviewed/plan.json", "second-push/plan.json");
    let [ours, theirs] =
        ["reviewed", "current"].map(|name| folder.run(&format!("check {name} -f json")).stdout);
    let run = folder.with("reviewed", ours).with("current", theirs).run("compare reviewed current");
    assert_has(&run.stdout, "ingress[0]: was to stay as it is, now ");
}
