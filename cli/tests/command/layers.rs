//! A repository's policy and its flags cannot weaken the organisation's.

use planlens_core::Request;
use serde_json::{Value, json};

use crate::support::{Folder, NO_DESTROYS, Run, assert_has, case};

const BOTH: &str = "--config org.toml --config own.toml";
const WAIVER: &str = "[[waiver]]\nrule = 'data-loss'\nreason = 'r'\n";
/// A replaced database, whose `data-loss` is the only error.
const DATABASE: &str = "database-encrypted";

fn layered(name: &str, org: &str, own: &str) -> Folder {
    Folder::with_case(name).with("org.toml", format!("{org}\n# Central.")).with("own.toml", own)
}

fn check(org: &str, own: &str, flags: &str) -> Run {
    layered(DATABASE, org, own).run(&format!("check plan.json {BOTH} {flags}"))
}

fn blocking(report: &Value) -> Vec<&str> {
    let findings = report["plans"][0]["findings"].as_array().unwrap_or_else(|| panic!("{report}"));
    findings
        .iter()
        .filter(|it| it["blocks"] == true)
        .map(|it| it["rule"].as_str().unwrap())
        .collect()
}

#[test]
fn each_way_of_loosening_is_refused_until_it_is_opened() {
    let scoped = "severity.data-loss = { level = 'note', when.type = 'aws_*' }";
    for (own, flags, opening, refusal) in [
        ("fail_on = 'never'", "", "fail_on = 'never'", "own.toml: policy line 1: `fail_on` cannot"),
        (
            "",
            "--fail-on never",
            "fail_on = 'never'",
            "its `open.fail_on` does not go down to `never`",
        ),
        ("severity.data-loss = 'off'", "", "severity = ['data-*']", "`severity.data-loss` cannot"),
        ("severity.data-loss = 'warning'", "", "severity = ['*']", "in `open.severity`"),
        (scoped, "", "severity = ['data-loss']", "in `open.severity`"),
        (
            WAIVER,
            "",
            "waive = ['data-loss']",
            "own.toml: policy line 2: this [[waiver]] is refused",
        ),
        (WAIVER, "", "severity = ['data-loss']", "does not list `data-loss` in `open.waive`"),
        ("", "--allow data-loss", "waive = ['data-loss']", "cannot allow `data-loss`"),
        ("", "--allow data-loss:aws_*", "allow = ['data-loss']", "`open.allow`"),
        (
            "catalog.'aws_db_*'.kept_when = 'old.storage_encrypted == false'",
            "",
            "catalog = ['aws_*']",
            "`catalog.aws_db_*.kept_when`",
        ),
        ("catalog.acme_box.aliases = ['aws_db_instance']", "", "catalog = ['*']", "`open.catalog`"),
    ] {
        for org in ["", "[open]\nwaive = ['outage']\ncatalog = ['acme_*']\nfail_on = 'error'"] {
            let refused = check(org, own, flags);
            refused.assert_refused(refusal);
            assert_has(&refused.stderr, "org.toml");
        }
        let opened = check(&format!("open.{opening}"), own, flags);
        assert_eq!(opened.code, 0, "{own} {flags}: {}{}", opened.stdout, opened.stderr);
    }
}

#[test]
fn a_later_layer_adds_and_tightens() {
    let with_warning = |org, own, flags| {
        layered("shop-backups-cut", org, own).run(&format!("check plan.json {BOTH} {flags}")).code
    };
    assert_eq!(with_warning("", "", ""), 0);
    assert_eq!(with_warning("fail_on = 'warning'", "", ""), 1);
    assert_eq!(with_warning("", "fail_on = 'warning'", ""), 1);
    assert_eq!(with_warning("", "", "--fail-on warning"), 1);
    assert_eq!(
        with_warning(
            "severity.safeguard-lowered = 'off'",
            "severity.safeguard-lowered = 'error'",
            ""
        ),
        1
    );

    let report = layered(DATABASE, "", NO_DESTROYS).report(BOTH);
    assert_eq!(blocking(&report), ["data-loss", "no-destroys"]);
    assert_eq!(report["policy"], "org.toml + own.toml");
}

#[test]
fn a_layer_guards_what_it_sets() {
    let open = "open.waive = ['data-loss']";
    check(NO_DESTROYS, NO_DESTROYS, "").assert_refused("already taken by org.toml line 3");
    check(NO_DESTROYS, "severity.no-destroys = 'off'", "").assert_refused("org.toml does not list");
    check("", "open.waive = ['*']", "--allow data-loss").assert_refused("org.toml does not list");
    check(open, NO_DESTROYS, "--allow no-destroys").assert_refused("own.toml does not list");
    check(open, "severity.data-loss = 'error'", "--allow data-loss")
        .assert_refused("own.toml does not list");
    let waived = format!("{NO_DESTROYS}{WAIVER}{}", WAIVER.replace("data-loss", "no-destroys"));
    assert_eq!(check(open, &waived, "").code, 0);
    check("open.waive = ['data-los']", "", "").assert_refused("did you mean `data-loss`?");
}

#[test]
fn a_lone_file_binds_the_flags_only_if_it_is_central() {
    let code = |org, flag| {
        layered(DATABASE, org, "")
            .run(&format!("check plan.json {flag} org.toml --fail-on never"))
            .code
    };
    assert_eq!(
        [code("", "--config"), code("", "--central"), code("[open]", "--config")],
        [0, 2, 2]
    );
    let found = layered(DATABASE, "", "").with_policy("fail_on = 'never'");
    found.run("check plan.json --central org.toml").assert_refused("planlens.toml: policy line 1");
}

#[test]
fn a_level_that_only_the_plan_shows_to_be_lower_is_passed_over() {
    let org = "severity.safeguard-lowered = { level = 'error', when.type = 'aws_db_instance' }";
    let own =
        "severity.safeguard-lowered = { level = 'warning', when.address = 'module.orders_db' }";
    let report = layered("shop-backups-cut", org, own).report(BOTH);
    assert_eq!(blocking(&report), ["safeguard-lowered"]);
    assert_has(&report["notices"].to_string(), "(own.toml line 1) lowers no finding: org.toml");
}

#[test]
fn an_open_rule_cannot_be_raised_to_hide_a_closed_one() {
    let org = "severity.name-clash = 'warning'\nopen.waive = ['name-clash']";
    let own =
        format!("severity.name-clash = 'error'\n{}", WAIVER.replace("data-loss", "name-clash"));
    let report = layered("launch-config-name-clash", org, &own).report(BOTH);
    assert_eq!(blocking(&report), ["in-use-delete"]);
}

#[test]
fn waiving_an_open_rule_does_not_pass_the_closed_one_that_it_would_hide() {
    let waiver = WAIVER.replace("data-loss", "name-clash");
    let raised = format!("severity.name-clash = 'error'\n{waiver}");
    let report = |org, own| layered("launch-config-name-clash", org, own).report(BOTH);
    for (org, own) in
        [("severity.name-clash = 'off'", &raised), ("open.waive = ['name-clash']", &waiver)]
    {
        assert_eq!(blocking(&report(org, own)), ["in-use-delete"], "{org}");
    }
    assert_eq!(report("open.waive = ['*']", &waiver)["verdict"], "pass");
    assert_eq!(blocking(&report("", "")), ["name-clash"]);
}

#[test]
fn a_log_clears_only_what_a_run_may_allow() {
    let run = |org, arguments| {
        let folder = layered("launch-config-name-clash", org, "");
        folder.with_copy("apply.txt", "launch-config-name-clash/apply.txt").run(arguments)
    };
    assert_eq!(run("", "check plan.json --log apply.txt --config org.toml").code, 0);
    for arguments in [
        "check plan.json --log apply.txt --central org.toml",
        "check plan.json apply.txt --central org.toml",
    ] {
        let held = run("", arguments);
        assert_eq!(held.code, 1, "{arguments}");
        assert_has(&held.stdout, "the log speaks against `name-clash`, which stands: org.toml");
        assert_eq!(run("open.allow = ['*']", arguments).code, 0);
    }
}

#[test]
fn the_organisations_layer_can_be_neither_undercut_nor_empty() {
    let folder = layered(DATABASE, "[open]", "").with("first.toml", "open.allow = ['*']");
    for layers in [BOTH, "--config org.toml"] {
        let run =
            folder.run(&format!("check plan.json {layers} --central first.toml --allow data-loss"));
        run.assert_refused("give --central before --config");
    }
    let folder = folder.with("org.toml", "\n");
    for layers in [BOTH, "--central org.toml"] {
        folder.run(&format!("check plan.json {layers}")).assert_refused("org.toml is empty");
    }
}

#[test]
fn catalog_entries_for_closed_types_only_add() {
    let entry = "[[catalog.archive_file.data]]\nwhat = 'notes'\nsource = ''\nconfirmed = true\n";
    let added = layered("unknown-type-removed", "", entry).report(BOTH);
    assert_eq!(blocking(&added), ["data-loss"]);
    assert_eq!((added["plans"][0]["findings"].get(1), added.get("notices")), (None, None));

    let (strict, mild) =
        ("severity.unreviewed-delete = 'error'", format!("{entry}severity = 'note'"));
    let held = layered("unknown-type-removed", strict, &mild).report(BOTH);
    assert_eq!(blocking(&held), ["unreviewed-delete"]);
    assert_has(
        &held["notices"].to_string(),
        "`catalog` of own.toml speaks against unreviewed-delete",
    );
    let opened = format!("{strict}\nopen.catalog = ['archive_*']");
    assert_eq!(layered("unknown-type-removed", &opened, &mild).report(BOTH)["verdict"], "pass");
}

#[test]
fn a_baseline_accepts_and_lists_only_what_is_open() {
    let folder = layered(DATABASE, &format!("open.baseline = ['data-loss']{NO_DESTROYS}"), "");
    folder.run("check plan.json --config org.toml --output baseline=open.json");
    assert_eq!(blocking(&folder.report(&format!("{BOTH} --baseline open.json"))), ["no-destroys"]);

    let folder = folder.with_policy(NO_DESTROYS);
    folder.run("check plan.json --output baseline=all.json");
    let refused = folder.run(&format!("check plan.json {BOTH} --baseline all.json"));
    refused
        .assert_refused("all.json: the baseline is refused: org.toml does not list `no-destroys`");
}

#[test]
fn any_caveat_can_be_made_to_block() {
    let targeted = |org: &str, own: &str, flags| {
        let folder = layered("detach-targeted", &format!("fail_on = 'never'\n{org}"), own);
        folder
            .with_copy("tfplan", "detach-targeted/tfplan")
            .run(&format!("check tfplan {BOTH} {flags}"))
    };
    let (blocks, waiver) = ("block_on = ['partial']\n", WAIVER.replace("data-loss", "partial"));
    assert_eq!(targeted("", "", "").code, 0);
    let blocked = targeted(blocks, "block_on = []", "").stdout;
    assert_has(&blocked, "error[partial]");
    assert_has(&blocked, "org.toml does not let a run allow this");
    assert_eq!(targeted("", blocks, "").code, 1);
    assert_eq!(targeted("", &format!("{blocks}{waiver}"), "").code, 0);
    assert_eq!(targeted(&format!("{blocks}open.waive = ['partial']"), &waiver, "").code, 0);
    targeted(blocks, &waiver, "").assert_refused("does not list `partial` in `open.waive`");
    targeted("", "", "--allow errored").assert_refused("does not list `errored`");
    targeted(blocks, &NO_DESTROYS.replace("no-destroys", "partial"), "")
        .assert_refused("already taken");
    targeted("block_on = ['partal']", "", "").assert_refused("did you mean `partial`?");
}

#[test]
fn waivers_must_meet_the_requirements() {
    let org = "require = { owner = true, ticket = 'OPS-*', max_days = 30 }\n\
               open = { waive = ['data-loss'], today = true }";
    let waiving = |keys: &str| {
        check(org, &format!("require.owner = false\n{WAIVER}{keys}"), "--today 2030-01-01")
    };
    let (owner, both) = ("owner = 'shop'\n", "owner = 'shop'\nticket = 'OPS-1'\n");
    waiving("owner = ' '").assert_refused("needs `owner` (`require.owner` in org.toml)");
    waiving(&format!("{owner}ticket = 'soon'")).assert_refused("needs `ticket` like `OPS-*`");
    waiving(both).assert_refused("needs `expires`, at most 30 days ahead");
    waiving(&format!("{both}expires = 2030-02-01")).assert_refused(
        "(own.toml line 3) must expire by 2030-01-31 (`require.max_days` in org.toml)",
    );
    let sound = waiving(&format!("{both}expires = 2030-01-31"));
    assert_eq!(sound.code, 0);
    assert_has(&sound.stdout, "r · shop · OPS-1 (until 2030-01-31)");
    check(org, "", "--allow data-loss").assert_refused("org.toml has requirements for waivers");
}

#[test]
fn another_date_neither_revives_a_waiver_nor_stretches_one() {
    let (open, old) = ("open.waive = ['data-loss']\n", format!("{WAIVER}expires = 2001-01-31"));
    assert_eq!(check(open, &old, "--today 2001-02-01").code, 1);
    check(open, &old, "--today 2001-01-01").assert_refused("org.toml does not set `open.today`");
    assert_eq!(check(&format!("{open}open.today = true"), &old, "--today 2001-01-01").code, 0);
    let far = format!("{WAIVER}expires = 9000-01-31");
    check(&format!("{open}require.max_days = 90"), &far, "--today 9000-01-01")
        .assert_refused("must expire by");
}

#[test]
fn the_module_takes_the_same_layers() {
    let plan = std::fs::read(case("database-encrypted/plan.json")).unwrap();
    let request = |policy: Value| {
        Request::from_json(json!({"policy": policy, "source": "plan.json"}).to_string().as_bytes())
    };
    let (org, own) = (format!("open.waive = ['data-loss']{NO_DESTROYS}"), WAIVER);
    let named =
        request(json!([{"name": "org.toml", "text": org}, {"name": "own.toml", "text": own}]));
    let report = planlens_core::check(&plan, &named.unwrap().options).unwrap();
    assert_eq!(json!(report), layered(DATABASE, &org, own).report(BOTH));
    assert_has(&request(json!(["", own])).unwrap_err().message, "layer 2: policy line 2");
    assert_has(
        &request(json!([{"text": own}])).unwrap_err().message,
        "`policy` is a text, or a list",
    );
}
