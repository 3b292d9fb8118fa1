//! `--expect` and `--dependencies`, on Terragrunt's recorded runs.

use std::fs;

use planlens_core::render::Format;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::{Folder, assert_has, change, delete, plan, repository};

/// A copy of a recorded run, with the lists of dependencies.
pub fn recorded(run: &str) -> Folder {
    let units = repository().join("tests/units");
    let (run, lists) = (units.join(run), ["units.json", "units.dot"].map(|it| units.join(it)));
    let files = WalkDir::new(&run).into_iter().map(|entry| entry.unwrap().into_path());
    files.chain(lists).filter(|path| path.is_file()).fold(Folder::new(), |folder, path| {
        let name = path.strip_prefix(&run).or(path.strip_prefix(&units)).unwrap();
        folder.with(name.to_str().unwrap(), fs::read(&path).unwrap())
    })
}

fn report(folder: &Folder, arguments: &str) -> Value {
    folder.run(&format!("check --format json {arguments}")).json()
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().into_iter().flatten().map(|it| it[field].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_missing(folder: &Folder, arguments: &str, units: &[&str]) {
    let run = folder.run(&format!("check --format json {arguments}"));
    let errors = &run.json()["errors"];
    assert_eq!(each(errors, "source"), units, "{arguments}");
    assert!(each(errors, "code").iter().all(|code| *code == "missing"));
    assert_eq!(run.code, i32::from(!units.is_empty()), "{arguments}");
}

/// Each plan with stale inputs, and what its caveat says.
fn stale(report: &Value) -> Vec<(&str, &str)> {
    let plans = report["plans"].as_array().unwrap().iter();
    let found = plans.filter_map(|plan| {
        let mut caveats = plan["caveats"].as_array()?.iter();
        let caveat = caveats.find(|caveat| caveat["code"] == "stale-inputs")?;
        Some((plan["source"].as_str()?, caveat["message"].as_str()?))
    });
    found.collect()
}

fn with_output(change: Value) -> String {
    let plan =
        json!({"format_version": "1.2", "resource_changes": [], "output_changes": {"id": change}});
    plan.to_string()
}

fn changed_output() -> String {
    with_output(json!({"actions": ["update"], "before": "a", "after": "b"}))
}

/// Terragrunt's list, from each unit and the one that it depends on.
fn dependencies(pairs: &[(&str, &str)]) -> String {
    let unit = |&(path, on): &(&str, &str)| json!({"type": "unit", "path": path, "dependencies": on.split_whitespace().collect::<Vec<_>>()});
    pairs.iter().map(unit).collect::<Value>().to_string()
}

#[test]
fn a_unit_that_failed_or_never_ran_blocks_the_run() {
    let folder = recorded("failed");
    assert_missing(&folder, "plans", &[]);
    for list in ["run.csv", "run.json"] {
        assert_missing(&folder, &format!("plans --expect {list}"), &["prod/app", "prod/db"]);
        let report = report(&folder, &format!("plans --expect {list}"));
        assert_has(each(&report["errors"], "message")[0], "did not run it, as db failed");
        assert!(!report.to_string().contains("var.size"));
    }
    assert_missing(&folder, "plans --expect run.csv --expect run.json", &["prod/app", "prod/db"]);
    assert_missing(&folder, "plans --expect units.json", &["old", "prod/app", "prod/db"]);
    assert_missing(&recorded("replaced"), "plans --expect run.json", &[]);
}

#[test]
fn a_missing_plan_blocks_in_every_format() {
    let folder = recorded("failed");
    for (_, format, _) in Format::ALL {
        let run = folder.run(&format!("check plans --expect run.csv --fail-on never -f {format}"));
        assert_eq!(run.code, i32::from(*format != "atlantis"), "{format}");
        match *format {
            "baseline" => assert_has(&run.stderr, "prod/db: its plan is missing"),
            "gitlab-terraform" => assert_has(&run.stdout, "changes unknown"),
            "atlantis" => assert_has(&run.stdout, "FAIL - prod/db - missing-plan"),
            _ => assert_has(&run.stdout, "its plan is missing"),
        }
    }
    assert_has(&folder.run("check plans --expect run.csv -f markdown").stdout, "2 missing plans");
}

#[test]
fn a_file_from_an_earlier_run_does_not_stand_for_a_unit_that_failed() {
    let folder = recorded("failed").with("plans/prod/db/tfplan.json", plan([]));
    let report = report(&folder, "plans --expect run.json");
    assert_has(each(&report["errors"], "message")[1], "may be left from an earlier run");
}

#[test]
fn a_list_names_files_or_folders_from_any_folder_that_was_named() {
    let folder = Folder::new()
        .with("out/dev/app/plan.json", plan([]))
        .with("out/prod/deep/plan.json", plan([]));
    let absolute = folder.path("out/prod").canonicalize().unwrap().display().to_string();
    let present = ["dev/app", "./out/dev/app/plan.json", "prod/", "dev\\app", &absolute];
    let inputs = ["out", "./out/", "out/dev/app/plan.json out/prod/deep/plan.json"];
    let mut folder = folder;
    for entry in present.into_iter().chain(["dev/app/terragrunt.hcl"]) {
        folder = folder.with("list", format!("# units\n\n{entry}\n"));
        inputs.iter().for_each(|it| assert_missing(&folder, &format!("{it} --expect list"), &[]));
    }
    for entry in ["app", "dev/ap", "prod/deep/tfplan", "deep"] {
        folder = folder.with("list", entry);
        inputs
            .iter()
            .for_each(|it| assert_missing(&folder, &format!("{it} --expect list"), &[entry]));
    }
}

#[test]
fn a_nested_units_plan_is_not_its_parents() {
    let folder = Folder::new()
        .with("plans/prod/db/tfplan.json", plan([]))
        .with("list", "prod\nprod/db\n")
        .with("run.json", r#"[{"Name": "prod", "Result": "succeeded"}]"#);
    assert_missing(&folder, "plans --expect list", &["prod"]);
    assert_missing(&folder, "plans --expect run.json", &["prod"]);
}

#[test]
fn a_plan_in_terragrunts_cache_or_in_a_second_form_is_there() {
    let folder = Folder::new()
        .with("db/.terragrunt-cache/a/b/tfplan.json", plan([]))
        .with("units.json", dependencies(&[("db", "")]))
        .with_copy("app/tfplan", "no-changes/tfplan")
        .with_copy("app/plan.json", "no-changes/plan.json")
        .with("list", "app/tfplan\n");
    assert_missing(&folder, "db/.terragrunt-cache --expect units.json", &[]);
    assert_missing(&folder, "app --expect list", &[]);
}

#[test]
fn a_list_is_read_however_it_was_saved_and_is_no_input_itself() {
    let folder = recorded("failed");
    let text = format!("\u{feff}{}", folder.read("run.csv").replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder.with("plans/run.csv", text).with("wide.csv", utf16);
    let plain = report(&folder, "plans --expect plans/run.csv");
    assert_eq!(each(&plain["plans"], "source").len(), 2);
    assert_eq!(report(&folder, "plans --expect plans/run.csv --expect wide.csv"), plain);
    assert_eq!(each(&plain["errors"], "source"), ["prod/app", "prod/db"]);
    folder.run("check plans --expect wide.csv -o json=wide.csv").assert_refused("list of units");
}

#[test]
fn a_list_that_is_empty_damaged_or_something_else_is_refused() {
    let run = recorded("failed");
    let [csv, json] = ["run.csv", "run.json"].map(|name| run.read(name));
    let (header, cause) = (csv.lines().next().unwrap(), csv.find("Failed to").unwrap());
    for (content, message) in [
        ("# nothing\n", "names no unit"),
        (header, "names no unit"),
        ("[]", "names no unit"),
        (&csv[..cause], "cut off"),
        (&json[..json.len() / 2], "cut off"),
        ("digraph {\n\t\"a\" ;", "cut off"),
        (&plan([]), "not the JSON of Terragrunt's"),
        (r#"[{"Name": "a", "Result": "postponed"}]"#, "does not know"),
        ("a\0b", "not UTF-8"),
        (&csv.replace(',', ";"), "line 1 is no path"),
        (&format!("# units\n{json}"), "line 4 is no path"),
        ("\"dns\"", "without quotes"),
    ] {
        let folder = Folder::with_plan([]).with("list", content);
        folder.run("check plan.json --expect list").assert_refused(message);
    }
    run.run("check plans --expect absent").assert_refused("--expect absent: it cannot be read");
}

#[test]
fn the_error_summary_of_a_run_is_no_plan() {
    let folder = recorded("failed");
    for log in ["pretty.log", "json.log", "key-value.log"] {
        let alone = report(&folder, log);
        let mut units = each(&alone["plans"], "unit");
        units.iter_mut().for_each(|unit| *unit = unit.trim_start_matches("/srv/live/"));
        units.sort_unstable();
        assert_eq!(units, ["dns", "prod/db", "prod/vpc"], "{log}");
        assert_eq!(alone["verdict"], "blocked");
        assert_missing(&folder, &format!("{log} --expect run.csv"), &["prod/app"]);
    }
}

#[test]
fn an_error_that_only_the_summary_holds_still_blocks() {
    let folder = recorded("failed");
    let log = folder.read("key-value.log").replace("in ./prod/db/", "in ./prod/queue/");
    let report = report(&folder.with("log", log), "log");
    let mut plans = report["plans"].as_array().unwrap().iter();
    assert!(plans.any(|plan| plan["source"] == "log" && plan["verdict"] == "blocked"));
}

#[test]
fn units_below_a_changing_output_are_stale_through_the_chain() {
    let folder = recorded("replaced");
    assert_eq!(stale(&report(&folder, "plans")), []);
    for list in ["units.json", "units.dot"] {
        let report = report(&folder, &format!("plans --dependencies {list}"));
        let [app, db] = stale(&report)[..] else { panic!("{report}") };
        assert_eq!((app.0, db.0), ("plans/prod/app/tfplan.json", "plans/prod/db/tfplan.json"));
        assert_has(db.1, "the old outputs of prod/vpc, where `id` becomes unknown");
        assert_has(app.1, "prod/db, which may change: that depends on prod/vpc");
        assert_eq!(each(&report["plans"], "look")[..3], ["clean", "warnings", "warnings"]);
        assert!(!each(&report["plans"], "headline")[2].contains("No changes"));
        assert_eq!((&report["verdict"], &report["notices"]), (&json!("pass"), &Value::Null));
    }
    assert_eq!(stale(&report(&recorded("failed"), "plans --dependencies units.json")), []);
}

#[test]
fn a_layer_can_make_stale_inputs_block_and_open_that_to_waivers() {
    let blocks = "block_on = ['stale-inputs']\n";
    let waiver = "[[waiver]]\nrule = 'stale-inputs'\nreason = 'r'\nplan = 'plans/prod/db'\n";
    let run = |org: &str, own: &str, flags: &str| {
        let folder = recorded("replaced").with("org.toml", org).with_policy(own);
        folder.run(&format!("check plans --dependencies units.json --central org.toml {flags}"))
    };
    let blocked = run(blocks, "", "");
    assert_eq!(blocked.code, 1);
    assert_has(&blocked.stdout, "org.toml does not let a run allow this");
    run(blocks, waiver, "").assert_refused("does not list `stale-inputs` in `open.waive`");
    run(blocks, "", "--allow stale-inputs").assert_refused("does not list `stale-inputs`");
    run("version = 1", waiver, "").assert_refused("needs no waiver, as no `block_on` lists it");

    let opened = format!("{blocks}open.waive = ['stale-inputs']");
    let waived = run(&opened, waiver, "-f json").json();
    assert_eq!(each(&waived["plans"], "verdict"), ["pass", "blocked", "pass", "pass"]);
    assert_eq!(waived["notices"], Value::Null);
    assert_eq!(run(&opened, "", "--allow stale-inputs").code, 0);
}

#[test]
fn a_file_that_cannot_hold_dependencies_is_refused_and_so_hides_no_plan() {
    let folder = recorded("replaced").with("list", "dns\rprod/vpc\r");
    assert_missing(&folder, "plans --expect list", &[]);
    let folder = folder.with_copy("plans/old/plan.txt", "database-encrypted/plan.txt");
    for list in ["list", "run.json", "plans/old/plan.txt"] {
        folder.run(&format!("check plans --dependencies {list}")).assert_refused(list);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_shared_file_is_no_plan() {
    let folder = Folder::new()
        .with("envs/dev/plan.json", plan([]))
        .with("envs/dev/provider.tf", "")
        .with("envs/prod/main.tf", "")
        .with("list", "dev\nprod\n");
    std::os::unix::fs::symlink("../dev/provider.tf", folder.path("envs/prod/provider.tf")).unwrap();
    assert_missing(&folder, "envs --expect list", &["prod"]);
    folder.run("check envs/dev envs/prod").assert_refused("envs/prod: this folder holds no plan");
}

#[test]
fn a_new_output_matters_only_to_a_unit_that_changes() {
    let create = change("acme_box.b", json!({"actions": ["create"], "after": {"vpc": "mock"}}));
    let folder = Folder::new()
        .with("p/vpc/plan.json", with_output(json!({"actions": ["create"], "after_unknown": true})))
        .with("p/idle/plan.json", plan([]))
        .with("p/new/plan.json", plan([create]))
        .with("units", dependencies(&[("vpc", ""), ("idle", "vpc"), ("new", "../vpc")]));
    let report = report(&folder, "p --dependencies units");
    let [(unit, message)] = stale(&report)[..] else { panic!("{report}") };
    assert_eq!(unit, "p/new/plan.json");
    assert_has(message, "mock outputs, as vpc does not have `id` yet");
}

#[test]
fn a_run_that_destroys_everything_has_no_stale_unit() {
    let mut destroy: Value =
        plan([delete("terraform_data.a", json!({"id": "a"}))]).parse().unwrap();
    destroy["output_changes"] = json!({"id": {"actions": ["delete"], "before": "a"}});
    let folder = Folder::new()
        .with("p/vpc/plan.json", destroy.to_string())
        .with("p/db/plan.json", destroy.to_string())
        .with("units", dependencies(&[("vpc", ""), ("db", "vpc")]));
    assert_eq!(stale(&report(&folder, "p --dependencies units")), []);
    let folder = folder.with("p/db/plan.json", plan([]));
    assert_has(stale(&report(&folder, "p --dependencies units"))[0].1, "`id` is removed");
}

#[test]
fn what_the_list_of_dependencies_cannot_tell_is_said() {
    let folder = Folder::new()
        .with("p/vpc/plan.json", changed_output())
        .with("p/app/plan.json", plan([]))
        .with("p/other/plan.json", plan([]))
        .with("units", dependencies(&[("vpc", ""), ("db", "vpc"), ("app", "db")]))
        .with("bare", dependencies(&[("vpc", "")]));
    let partial = report(&folder, "p --dependencies units");
    assert_eq!(stale(&partial), []);
    assert_has(&partial["notices"].to_string(), "has no unit for p/other/plan.json");
    assert_has(&partial["notices"].to_string(), "outputs that db may read");
    assert_eq!(stale(&report(&folder, "p --expect units"))[0].0, "p/app/plan.json");
    assert_has(&folder.run("check p --dependencies bare").stdout, "names none");
}

#[test]
fn a_cycle_of_units_ends() {
    let folder = Folder::new()
        .with("p/a/plan.json", changed_output())
        .with("p/b/plan.json", plan([]))
        .with("units", dependencies(&[("a", "b"), ("b", "a")]));
    assert_eq!(stale(&report(&folder, "p --dependencies units")).len(), 2);
}

#[test]
fn the_report_says_which_version_made_it() {
    let folder = Folder::with_plan([]).with("empty", "");
    let version = env!("CARGO_PKG_VERSION");
    assert_eq!(folder.report("")["planlens_version"], version);
    assert_eq!(report(&folder, "empty")["planlens_version"], version);
    for format in ["markdown", "junit", "sarif"] {
        assert_has(&folder.run(&format!("check plan.json -f {format}")).stdout, version);
    }
}
