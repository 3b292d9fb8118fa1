//! A team's own rules and catalog entries.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, block_deletes, change, delete, repository, rule};

fn example_policy() -> String {
    std::fs::read_to_string(repository().join("examples/planlens.toml")).unwrap()
}

fn resize() -> Value {
    change(
        "acme_box.web",
        json!({
            "actions": ["delete", "create"],
            "before": {"size": 1, "tags": {"env": "prod"}, "tags_all": {"env": "prod", "team": "ops"}},
            "after": {"size": 2, "tags": {}, "port": [{"open": false}, {"open": true}], "key": "hunter22"},
            "after_unknown": {"zone": true, "tags_all": true},
            "after_sensitive": {"key": true},
            "replace_paths": [["size"]],
        }),
    )
}

#[test]
fn each_condition_is_met_unmet_or_unseen() {
    let (met, unmet, unseen) = (Some("certain"), None, Some("possible"));
    for (body, expected) in [
        ("when.type = 'acme_*'", met),
        ("when.address = ['acme_box.db', 'acme_box.web']", met),
        ("when.plan = 'envs/prod'", unmet),
        ("when.action = 'delete'", unmet),
        ("when.tags.env = 'prod'", met),
        ("when.tags.env = 'dev'", unmet),
        ("when.tags.team = 'ops'", met),
        ("when = { before.size = 1, after.size = 2 }", met),
        ("when = { before.size = 1, after.size = 1 }", unmet),
        ("when.after.'port.open' = true", met),
        ("when.after.missing = '*'", unmet),
        ("when.forced_by = 'size'", met),
        ("when.forced_by = 'zone'", unmet),
        ("when.after.zone = 'a'", unseen),
        ("when.after.key = 'hunter22'", met),
        ("when = { after.zone = 'a', before.size = 9 }", unmet),
        ("when = {}\nunless.tags.env = 'prod'", unmet),
        ("when = {}\nunless.after.zone = 'a'", unseen),
    ] {
        let findings = Folder::with_plan([resize()]).with_policy(&rule(body)).findings("");
        assert_eq!(findings.first().and_then(|f| f["certainty"].as_str()), expected, "{body}");
    }
}

/// The certainty of the finding that a rule gives for deleting an object with these values.
fn on_deleting(address: &str, before: &Value, body: &str) -> Option<String> {
    let folder = Folder::with_plan([delete(address, before.clone())]).with_policy(&rule(body));
    let ours = folder.findings("").into_iter().find(|finding| finding["rule"] == "ours")?;
    ours["certainty"].as_str().map(Into::into)
}

#[test]
fn tags_are_read_in_every_shape() {
    for (type_name, before) in [
        (
            "aws_autoscaling_group",
            json!({"tag": [{"key": "a", "value": "dev"}, {"key": "env", "value": "prod"}]}),
        ),
        ("aws_autoscaling_group", json!({"tags": [{"key": "env", "value": "prod"}]})),
        ("awscc_s3_bucket", json!({"tags": [{"key": "env", "value": "prod"}]})),
        ("digitalocean_droplet", json!({"tags": ["web", "env:prod"]})),
        ("google_compute_instance", json!({"tags": ["web"], "labels": {"env": "prod"}})),
        ("google_container_cluster", json!({"resource_labels": {"env": "prod"}})),
        ("google_sql_database_instance", json!({"settings": [{"user_labels": {"env": "prod"}}]})),
        ("kubernetes_namespace", json!({"metadata": [{"labels": {"env": "prod"}}]})),
    ] {
        let with = |body| on_deleting(&format!("{type_name}.this"), &before, body);
        assert_eq!(with("when.tags.env = 'prod'").as_deref(), Some("certain"), "{before}");
        assert_eq!(with("when.tags.env = 'dev'"), None, "{before}");
    }
}

#[test]
fn paths_lead_into_json_and_through_keys_with_dots() {
    let statements =
        json!({"Statement": [{"Action": "s3:GetObject"}, {"Action": ["iam:PassRole", "ec2:*"]}]});
    let deep = format!("{}1{}", r#"{"a":"#.repeat(200), "}".repeat(200));
    let before = json!({"policy": statements.to_string(), "deep": deep, "labels": {"example.com/tier": "db"}, "note": "", "on": true});
    for (test, expected) in [
        ("'policy.Statement.Action' = 'iam:PassRole'", Some("certain")),
        ("'policy.Statement.Action' = 'ec2:\\*'", Some("certain")),
        ("'policy.Statement.Action' = 's3:\\*'", None),
        ("'policy.Statement.Principal' = '*'", None),
        ("policy = '*iam:PassRole*'", Some("certain")),
        ("'deep.a' = 'x'", Some("possible")),
        ("'labels.example.com/tier' = 'db'", Some("certain")),
        ("note = '*'", None),
        ("on = 'True'", Some("certain")),
    ] {
        assert_eq!(
            on_deleting("acme_box.b", &before, &format!("when.before.{test}")).as_deref(),
            expected,
            "{test}"
        );
    }
}

#[test]
fn a_type_matches_in_any_case_and_by_any_of_its_names() {
    for (pattern, type_name, fires) in [
        ("AWS_IAM_Role", "aws_iam_role", true),
        ("aws_alb", "aws_lb", true),
        ("aws_lb", "aws_alb", true),
        ("aws_alb_*", "aws_lb_listener", true),
        ("aws_alb", "aws_lb_listener", false),
    ] {
        let found = on_deleting(
            &format!("{type_name}.this"),
            &json!({}),
            &format!("when.type = '{pattern}'"),
        );
        assert_eq!(found.is_some(), fires, "{pattern} on {type_name}");
    }
}

#[test]
fn an_empty_unless_exempts_nothing() {
    assert!(on_deleting("acme_box.b", &json!({}), "when = {}\nunless = {}").is_some());
}

#[test]
fn an_unseen_value_is_named_and_blocks_on_request() {
    let folder = Folder::with_plan([resize()]).with_policy(&rule("when.after.zone = 'a'"));
    let finding = &folder.findings("")[0];
    assert_eq!(finding["severity"], "warning");
    assert_has(finding["check"].as_str().unwrap(), "zone");
    let strict = folder.with_policy(&rule("when.after.zone = 'a'\nif_unseen = 'error'"));
    assert_eq!(strict.report("")["verdict"], "blocked");
}

#[test]
fn tags_that_plan_text_hides_do_not_pass_silently() {
    let text = r#"Terraform will perform the following actions:

  # acme_box.web must be replaced
-/+ resource "acme_box" "web" {
      ~ size = 1 -> 2 # forces replacement
        # (4 unchanged attributes hidden)
    }

Plan: 1 to add, 0 to change, 1 to destroy.
"#;
    let folder = Folder::new().with("plan.txt", text).with_policy(&example_policy());
    assert_has(&folder.run("check plan.txt").stdout, "warning[prod-stays]: acme_box.web may break");
}

#[test]
fn a_rule_sees_what_it_tests_in_a_saved_plan() {
    let folder = Folder::new().with_copy("tfplan", "database-encrypted/tfplan");
    let text = folder.with_policy(&rule("when.after.username = 'ap*'")).run("check tfplan").stdout;
    assert_has(&text, "error[ours]: aws_db_instance.main: not allowed");
}

#[test]
fn a_limit_fires_only_past_it() {
    let findings =
        |count| Folder::with_plan(block_deletes(count)).with_policy(&example_policy()).findings("");
    assert_eq!(findings(10), [] as [Value; 0]);
    assert_eq!(findings(11)[0]["message"], "11 changes: too many deletes for one plan");
}

#[test]
fn a_catalog_entry_brings_a_built_in_rule_to_a_new_type() {
    let folder = Folder::with_plan([delete("acme_ledger.main", json!({"id": "l-1"}))]);
    assert_eq!(folder.report("")["verdict"], "pass");
    assert_eq!(folder.with_policy(&example_policy()).findings("")[0]["rule"], "data-loss");
}
