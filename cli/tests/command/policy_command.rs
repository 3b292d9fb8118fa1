//! `planlens policy show` and `test`, and what `explain` knows of a policy.

use std::fs;

use planlens_core::policy::Date;
use serde_json::json;

use crate::support::{Folder, NO_DESTROYS, assert_has, repository};

const LAYERS: &str = "--config org.toml --config planlens.toml --repository acme/shop";

fn blocks(language: &str) -> Vec<String> {
    let page = fs::read_to_string(repository().join("docs/organisation.md")).unwrap();
    let fence = format!("```{language}\n");
    page.split(&fence).skip(1).map(|block| block.split("```").next().unwrap().into()).collect()
}

/// The files of the manual's recipe, whose waiver has a month to go.
fn recipe() -> Folder {
    let [org, tests, own] = &blocks("toml")[..] else { panic!("the recipe has three files") };
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let own = own.replace("2030-03-31", &Date::from_unix_seconds(now + 30 * 86_400).to_string());
    let folder = Folder::new().with_copy("replace-database.json", "database-encrypted/plan.json");
    folder.with("org.toml", org).with("org.test.toml", tests).with_policy(&own)
}

#[test]
fn the_recipe_in_the_manual_works() {
    let (folder, script) = (recipe(), blocks("sh").concat());
    let expected = ["2 passed, 0 failed", "Layers: org.toml, then planlens.toml", "OPS-1432"];
    assert_eq!(script.lines().count(), expected.len());
    for (command, expected) in script.lines().zip(expected) {
        let run = folder.run(command.strip_prefix("planlens").unwrap());
        assert_eq!(run.code, 0, "{command}: {}{}", run.stdout, run.stderr);
        assert_has(&run.stdout, expected);
    }
}

#[test]
fn show_says_which_layer_set_each_part() {
    let shown =
        recipe().run(&format!("policy show {LAYERS} --fail-on warning --format json")).json();
    let rows = shown["settings"].as_array().unwrap().iter();
    let rows = Vec::from_iter(rows.map(|it| json!([it["section"], it["key"], it["set_by"]])));
    let expected = json!([
        ["blocking", "fail_on", "flags"],
        ["blocking", "block_on", "org.toml"],
        ["require", "max_days", "org.toml"],
        ["require", "owner", "org.toml"],
        ["require", "ticket", "org.toml"],
        ["waiver", "data-loss", "planlens.toml"],
        ["open", "data-loss", "org.toml"],
        ["open", "stale-rollout", "org.toml"],
        ["open", "fail_on", "org.toml"],
    ]);
    assert_eq!(json!(rows), expected);
}

#[test]
fn explain_knows_the_rules_and_types_of_a_policy() {
    let folder = recipe();
    let own = folder.run("explain databases-stay --central org.toml").stdout;
    for part in
        ["error[databases-stay]: a payments", "(org.toml:13)", "acme/payments-*", "cannot lower"]
    {
        assert_has(&own, part);
    }
    assert_has(&folder.run("explain --central org.toml").stdout, "databases-stay");
    assert_has(
        &folder.run("explain data-loss").stdout,
        "restored from a snapshot.  (planlens.toml:2)",
    );
    folder
        .run("explain database-stay -c org.toml")
        .assert_refused("did you mean `databases-stay`?");

    let folder = folder.with_policy("catalog.acme_ledger.holds = 'data'");
    assert_has(&folder.run("explain acme_ledger").stdout, "acme_ledger");
    let broken = folder.with_policy("fail_on =").run("explain data-loss");
    assert_has(&broken.stdout, "What it finds");
    assert_has(&broken.stderr, "the policy is left out");
}

#[test]
fn a_test_fails_on_each_kind_of_difference() {
    let run = |keys: &str| {
        let test = format!("[[test]]\nname = 'it'\nplan = '../plan.json'\n{keys}");
        let folder = Folder::with_case("database-encrypted").with_policy(NO_DESTROYS);
        folder
            .with("tests/own.toml", "fail_on = 'never'")
            .with("tests/a.test.toml", test)
            .run("policy test")
    };
    for (keys, fault) in [
        ("verdict = 'pass'", "blocked by error[data-loss] on aws_db_instance.main"),
        ("findings = []", "unexpected: error[no-destroys] on aws_db_instance.main"),
        ("findings = [{ rule = 'no-destroys', address = 'a.b' }]", "missing: no-destroys on a.b"),
        ("findings = [{ rule = 'no-destroys', severity = 'note' }]", "missing: note[no-destroys]"),
        ("findings = [{ rule = 'no-destroys', waived = true }]", "missing: waived no-destroys"),
        ("absent = ['data-loss']", "unexpected: error[data-loss]"),
        ("absent = ['data-los']", "did you mean `data-loss`?"),
        ("refused = 'open'", "expected a refusal with `open`"),
        ("config = ['own.toml']\nverdict = 'pass'", "the policy is refused: tests/own.toml"),
    ] {
        let failed = run(keys);
        assert_eq!(failed.code, 1, "{keys}: {}", failed.stderr);
        assert_has(&failed.stdout, "FAIL  tests/a.test.toml: it");
        assert_has(&failed.stdout, fault);
    }
    assert_has(&run("verdict = 'blocked'").stdout, "No test expects a finding of: no-destroys");
    run("").assert_refused("test line 2: a test expects");
    Folder::new().with_policy("").run("policy test").assert_refused("no test was found");
    Folder::new().with_policy("").run("policy test a").assert_refused("a: it cannot be read");
}
