//! No change takes itself out of a rule, or into a waiver, an `unless` or the baseline.

use serde_json::{Value, json};

use crate::support::{Folder, NO_DESTROYS, assert_has, change, delete, plan, rule};

const SCRATCH: &str = "module.scratch.acme_box.b";

fn replace(address: &str, before: Value, after: Value) -> Value {
    let actions = ["delete", "create"];
    change(
        address,
        json!({"actions": actions, "before": before, "after": after, "replace_paths": [["size"]]}),
    )
}

fn resize(address: &str) -> Value {
    replace(address, json!({"id": "b-1", "size": 1}), json!({"size": 2}))
}

fn moved(from: &str, mut change: Value) -> Value {
    change["previous_address"] = from.into();
    change
}

fn imported(mut change: Value) -> Value {
    change["change"]["importing"] = json!({"id": "b-1"});
    change
}

fn waiving(addresses: &str) -> String {
    format!("{NO_DESTROYS}[[waiver]]\nrule = 'no-destroys'\nreason = 'r'\naddress = {addresses}")
}

fn blocks(change: Value, policy: &str) -> bool {
    Folder::with_plan([change]).with_policy(policy).report("")["verdict"] == "blocked"
}

#[test]
fn a_moved_object_is_waived_only_if_both_its_addresses_are() {
    let scratch = waiving("'module.scratch'");
    assert!(!blocks(resize(SCRATCH), &scratch));
    assert!(!blocks(moved("module.scratch.acme_box.old", resize(SCRATCH)), &scratch));
    assert!(blocks(moved(SCRATCH, resize("acme_box.b")), &scratch));

    let moved_in = || moved("module.prod.acme_box.b", resize(SCRATCH));
    let folder = Folder::with_plan([moved_in()]).with_policy(&scratch);
    let report = folder.report("");
    assert_eq!(report["verdict"], "blocked");
    assert_has(report["notices"][0].as_str().unwrap(), "moves from module.prod.acme_box.b");
    assert_eq!(folder.report("--allow no-destroys:module.prod")["verdict"], "pass");
    assert!(!blocks(moved_in(), &waiving("['module.scratch', 'module.prod']")));
}

#[test]
fn plan_text_shows_a_move_into_a_waiver_too() {
    for note in [
        "moved from module.prod.acme_box.b",
        "because acme_box.a was moved to module.scratch.acme_box.b, which is not in configuration",
    ] {
        let text = format!(
            r#"Terraform will perform the following actions:

  # module.scratch.acme_box.b will be destroyed
  # ({note})
  - resource "acme_box" "b" {{
      - size = 1 -> null
    }}

Plan: 0 to add, 0 to change, 1 to destroy.
"#
        );
        let folder =
            Folder::new().with("plan.json", text).with_policy(&waiving("'module.scratch'"));
        assert_eq!(folder.findings("")[0]["blocks"], true, "{note}");
    }
}

#[test]
fn an_import_that_is_altered_is_waived_only_by_name_for_one_run() {
    let folder = Folder::with_plan([imported(resize(SCRATCH))])
        .with_policy(&waiving(&format!("['module.scratch', '{SCRATCH}']")));
    let blocking = |flags: &str| {
        let findings = folder.findings(&format!("--allow import-replace:module.scratch {flags}"));
        let blocking = findings.into_iter().filter(|finding| finding["blocks"] == true);
        blocking.map(|finding| finding["rule"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(blocking(""), ["no-destroys"]);
    assert_eq!(blocking("--allow no-destroys:module.scratch"), ["no-destroys"]);
    assert_eq!(blocking(&format!("--allow no-destroys:{SCRATCH}")), [] as [Value; 0]);
}

#[test]
fn a_rule_matches_either_side_and_an_exemption_needs_the_old_one() {
    let env = |old, new| {
        replace(
            "acme_box.b",
            json!({"size": 1, "tags": {"env": old}}),
            json!({"size": 2, "tags": {"env": new}}),
        )
    };
    let new_dev =
        || change("acme_box.b", json!({"actions": ["create"], "after": {"tags": {"env": "dev"}}}));
    let only_moved = || {
        moved(
            "acme_box.a",
            change("acme_box.b", json!({"actions": ["no-op"], "before": {}, "after": {}})),
        )
    };
    let mut forced_twice =
        replace("acme_box.b", json!({"size": 1, "zone": "a"}), json!({"size": 2, "zone": "b"}));
    forced_twice["change"]["replace_paths"] = json!([["size"], ["zone"]]);
    let mut tainted = resize("acme_box.b");
    tainted["action_reason"] = "replace_because_tainted".into();
    let destroys = "when.action = ['replace', 'delete']\n";
    for (change, body, fires) in [
        (moved("module.prod.acme_box.b", resize(SCRATCH)), "when.address = 'module.prod'", true),
        (moved("acme_box.b", resize(SCRATCH)), "when.address = 'module.scratch'", true),
        (moved("acme_old.b", resize("acme_box.b")), "when.type = 'acme_old'", true),
        (env("prod", "dev"), "when.tags.env = 'prod'", true),
        (env("dev", "prod"), "when.tags.env = 'prod'", true),
        (resize(SCRATCH), "unless.address = 'module.scratch'", false),
        (moved("acme_box.b", resize(SCRATCH)), "unless.address = 'module.scratch'", true),
        (imported(resize(SCRATCH)), "unless.address = 'module.scratch'", true),
        (
            imported(resize(SCRATCH)),
            "when.action = 'import'\nunless.address = 'module.scratch'",
            false,
        ),
        (moved("acme_old.b", resize("acme_box.b")), "unless.type = 'acme_box'", true),
        (env("dev", "dev"), "unless.tags.env = 'dev'", false),
        (env("prod", "dev"), "unless.tags.env = 'dev'", true),
        (new_dev(), "unless.tags.env = 'dev'", false),
        (only_moved(), "unless.action = 'move'", false),
        (moved("acme_box.a", resize("acme_box.b")), "unless.action = 'move'", true),
        (imported(resize("acme_box.b")), "unless.action = 'import'", true),
        (resize("acme_box.b"), "unless.forced_by = 'size'", false),
        (forced_twice, "unless.forced_by = 'size'", true),
        (tainted, "unless.forced_by = 'size'", true),
        (env("prod", "dev"), &format!("{destroys}unless.after.'tags.env' = 'dev'"), true),
        (env("dev", "dev"), &format!("{destroys}unless.after.'tags.env' = 'dev'"), false),
        (
            resize("acme_box.b"),
            &format!("{destroys}unless = {{ before.size = 1, after.size = 2 }}"),
            false,
        ),
        (resize("acme_box.b"), "when.action = ['create', 'replace']\nunless.after.size = 2", false),
    ] {
        let when = if body.contains("when") { "" } else { "when = {}\n" };
        let findings = Folder::with_plan([change.clone()])
            .with_policy(&rule(&format!("{when}{body}")))
            .findings("");
        assert_eq!(findings.iter().any(|it| it["rule"] == "ours"), fires, "{body} on {change}");
    }
}

#[test]
fn a_baseline_entry_follows_its_object_and_takes_in_no_other() {
    let folder = Folder::with_plan([resize(SCRATCH)]).with_policy(NO_DESTROYS);
    folder.run("check plan.json --output baseline=known");
    for (change, is_accepted) in [
        (resize(SCRATCH), true),
        (moved(SCRATCH, resize("acme_box.renamed")), true),
        (moved("acme_box.ledger", resize(SCRATCH)), false),
        (imported(resize(SCRATCH)), false),
    ] {
        std::fs::write(folder.path("plan.json"), plan([change.clone()])).unwrap();
        let findings = folder.findings("--baseline known");
        let ours = findings.iter().find(|finding| finding["rule"] == "no-destroys").unwrap();
        assert_eq!(ours["blocks"], !is_accepted, "{change}");
    }
}

#[test]
fn a_pattern_sees_a_key_that_the_report_masks() {
    let secret = "tenant-4f9a77c1e0";
    let holder = json!({"actions": ["create"], "after": {"value": secret}, "after_sensitive": {"value": true}});
    let changes =
        [delete(&format!("acme_box.b[\"{secret}\"]"), json!({})), change("acme_secret.s", holder)];
    let folder =
        Folder::with_plan(changes).with_policy(&rule("when.address = 'acme_box.b[tenant-*]'"));
    let blocked = folder.run("check plan.json --output baseline=-");
    assert_eq!((blocked.code, blocked.stdout.contains(secret)), (1, false));
    assert_eq!(folder.run("check plan.json --allow ours:acme_box.b[tenant-*]").code, 0);
}

#[test]
fn a_star_in_a_quoted_key_allows_that_one_instance() {
    let sites = ["*.example.com", "shop.example.com"];
    let sites = sites.map(|key| delete(&format!("acme_box.b[\"{key}\"]"), json!({})));
    let folder = Folder::with_plan(sites.clone()).with_policy(NO_DESTROYS);
    let one = folder.report("--allow no-destroys:acme_box.b[\"*.example.com\"]");
    assert_has(one["notices"][0].as_str().unwrap(), "covers 1 of the 2 resources");
    assert_eq!(folder.report("--allow no-destroys:acme_box.b[*.example.com]")["verdict"], "pass");

    let for_star = rule("when.address = 'acme_box.b[\"*.example.com\"]'");
    let findings = folder.with_policy(&for_star).findings("");
    assert_eq!((findings.len(), findings[0].get("instances")), (1, None));
    let report = Folder::with_plan([sites[1].clone()]).with_policy(&for_star).report("");
    assert_eq!(report["verdict"], "blocked");
    assert_has(report["notices"][0].as_str().unwrap(), "no key has this very star");
}
