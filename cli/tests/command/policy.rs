//! Severities, waivers, the baseline and mistakes in the policy file.

use planlens_core::Request;
use serde_json::{Value, json};

use crate::support::{Folder, NO_DESTROYS, Run, assert_has, case, instance_deletes, plan};

const WAIVER: &str = "
[[waiver]]
rule = 'in-use-delete'
address = 'aws_launch_configuration.*'
reason = 'the group is drained'
expires = 2030-01-31
";

fn failing() -> Folder {
    Folder::with_case("launch-config-in-use")
}

fn notice(report: &Value) -> &str {
    report["notices"][0].as_str().unwrap_or_default()
}

#[test]
fn severities_and_the_blocking_level_decide_the_verdict() {
    let milder = "[severity]\nin-use-delete = 'warning'";
    let strict = format!("fail_on = 'warning'\n{milder}");
    for (policy, flags, code) in [
        ("", "", 1),
        ("", "--fail-on never", 0),
        ("", "--allow in-use-delete", 0),
        ("", "--allow in-use-delete:aws_instance.*", 1),
        (milder, "", 0),
        (milder, "--no-config", 1),
        (&strict, "", 1),
        (&strict, "--fail-on error", 0),
        ("[severity]\nin-use-delete = 'off'", "--fail-on warning", 0),
    ] {
        let run = failing().with_policy(policy).run(&format!("check plan.json {flags}"));
        assert_eq!(run.code, code, "{policy} {flags}: {}", run.stderr);
    }
}

#[test]
fn a_waived_finding_stays_visible_until_the_waiver_expires() {
    let folder = failing().with_policy(WAIVER);
    let last_day = folder.run("check plan.json --today 2030-01-31");
    assert_eq!(last_day.code, 0);
    assert_has(&last_day.stdout, "the group is drained (until 2030-01-31)");

    let next_day = folder.report("--today 2030-02-01");
    assert_eq!(next_day["verdict"], "blocked");
    assert_has(notice(&next_day), "(policy line 3) expired on 2030-01-31");
}

#[test]
fn a_waiver_that_matches_nothing_is_reported() {
    let report = Folder::with_case("no-changes").with_policy(WAIVER).report("--today 2030-01-01");
    assert_has(notice(&report), "matches nothing");
}

#[test]
fn a_grouped_finding_is_waived_only_when_every_instance_is() {
    let folder = Folder::with_plan(instance_deletes(2)).with_policy(NO_DESTROYS);
    let half = folder.report("--allow no-destroys:acme_box.b[0]");
    assert_eq!(half["verdict"], "blocked");
    assert_has(notice(&half), "covers 1 of the 2 resources");
    let both = folder.report("--allow no-destroys:acme_box.b[0] --allow no-destroys:acme_box.b[1]");
    assert_eq!(both["verdict"], "pass");
}

#[test]
fn a_plan_that_was_not_understood_passes_only_when_allowed() {
    let mut errored: Value = serde_json::from_str(&plan([])).unwrap();
    errored["errored"] = true.into();
    let folder = Folder::new().with("plan.json", errored.to_string());
    assert_eq!(folder.report("--fail-on never")["verdict"], "blocked");
    assert_eq!(folder.report("--allow incomplete")["verdict"], "blocked");
    assert_eq!(folder.report("--allow errored")["verdict"], "pass");
    let folder = folder.with_policy("[[waiver]]\nrule = 'errored'\nreason = 'first run'");
    assert_eq!(folder.report("")["verdict"], "pass");
}

#[test]
fn with_config_no_other_policy_is_read() {
    let folder = failing().with_policy("fail_on = 'never'").with("base.toml", "version = 1");
    assert_eq!(folder.run("check plan.json --config base.toml").code, 1);
    folder.run("check plan.json --config gone.toml").assert_refused("gone.toml");
}

#[test]
fn the_policy_is_found_above_only_within_a_repository() {
    let code = |folder: &Folder| {
        Run::of(folder.command("check ../plan.json").current_dir(folder.path("unit"))).code
    };
    let folder =
        failing().with_policy("fail_on = 'never'").with(".git/HEAD", "").with("unit/main.tf", "");
    assert_eq!(code(&folder), 0);
    assert_eq!(code(&folder.with("unit/.git/HEAD", "")), 1);
}

#[test]
fn the_report_names_the_policy_and_the_baseline_from_the_top_of_the_repository() {
    let folder =
        failing().with(".git/HEAD", "").with("infra/planlens.toml", "").with("infra/a/x", "");
    folder.run("check plan.json --output baseline=infra/known.json");
    let mut command = folder.command("check ../../plan.json --format json --baseline");
    command.arg(folder.path("infra/known.json")).current_dir(folder.path("infra/a"));
    let report = Run::of(&mut command).json();
    assert_eq!(report["policy"], "infra/planlens.toml");
    assert_eq!(report["baseline"], "infra/known.json");
    let plain = folder.report("");
    assert_eq!((plain.get("policy"), plain.get("baseline")), (None, None));
}

#[test]
fn a_policy_and_a_baseline_are_read_as_editors_and_powershell_save_them() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
    };
    let encodings = |text: &str| {
        let marked = format!("\u{feff}{text}").into_bytes();
        [marked, utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)]
    };
    for policy in encodings("# größe\r\nfail_on = 'never'\r\n") {
        assert_eq!(failing().with("planlens.toml", policy).report("")["verdict"], "pass");
    }
    for baseline in encodings(&failing().run("check plan.json --format baseline").stdout) {
        assert_eq!(failing().with("known", baseline).report("--baseline known")["verdict"], "pass");
    }
    let latin1 = failing().with("planlens.toml", b"# gr\xf6\xdfe");
    latin1.run("check plan.json").assert_refused("planlens.toml: it is not UTF-8 or UTF-16");
}

#[test]
fn a_mistake_is_an_error_with_its_line_and_a_suggestion() {
    let rule = "[[rule]]\nid = 'x'\nmessage = 'm'";
    for (policy, expected) in [
        ("\nfailon = 'never'", "line 2: unknown key `failon`; did you mean `fail_on`?"),
        ("fail_on = 'warn'", "line 1: unknown value `warn`; did you mean `warning`?"),
        ("version = 2\nnew_key = 1", "line 1: this planlens reads version 1, not 2"),
        (
            "[severity]\n\ndata-los = 'off'",
            "line 3: unknown rule `data-los`; did you mean `data-loss`?",
        ),
        (
            "[[waiver]]\nreason = 'r'\nrule = 'live-detatch'",
            "line 3: unknown rule `live-detatch`; did you mean `live-detach`?",
        ),
        (
            "[[waiver]]\nrule = 'data-loss'\nreason = 'r'\nadress = 'a.b'",
            "line 4: unknown key `adress`; did you mean `address`?",
        ),
        ("[[waiver]]\nrule = 'data-loss'", "line 1: missing field `reason`"),
        (
            "[[waiver]]\nrule = 'data-loss'\nreason = 'r'\nexpires = 'soon'",
            "line 4: `soon` is not a date",
        ),
        (
            &format!("{rule}\nwhen.action = 'delte'"),
            "line 4: unknown value `delte`; did you mean `delete`?",
        ),
        (
            &format!("{rule}\nwhen.tag.env = 'prod'"),
            "line 4: unknown key `tag`; did you mean `tags`?",
        ),
        (
            "[[rule]]\nid = 'data-loss'\nmessage = 'm'\nwhen = {}",
            "line 2: the rule id `data-loss` is already taken",
        ),
        (
            "[catalog.acme_box]\nharmles = true",
            "line 2: unknown key `harmles`; did you mean `harmless`?",
        ),
    ] {
        failing().with_policy(policy).run("check plan.json").assert_refused(expected);
    }
    failing().run("check plan.json --allow dataloss").assert_refused("did you mean `data-loss`?");
}

#[test]
fn json_options_have_the_same_effect_as_flags() {
    let bytes = std::fs::read(case("launch-config-in-use/plan.json")).unwrap();
    let report = |options: Value| {
        let request = Request::from_json(options.to_string().as_bytes()).unwrap();
        json!(planlens_core::check(&bytes, &request.options).unwrap())
    };
    let options = json!({"policy": WAIVER, "today": "2030-01-01", "source": "plan.json", "fail_on": "warning", "allow": ["data-loss"]});
    let flags = "--today 2030-01-01 --fail-on warning --allow data-loss";
    assert_eq!(report(options), failing().with_policy(WAIVER).report(flags));

    let undated = report(json!({"policy": WAIVER}));
    assert_eq!(undated["verdict"], "blocked");
    assert_has(notice(&undated), "today's is not given");
    assert_has(
        &Request::from_json(br#"{"polcy": ""}"#).unwrap_err().message,
        "did you mean `policy`?",
    );
}
