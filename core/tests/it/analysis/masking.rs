use serde_json::{Value, json};

use super::{change, entry, replaced, report};

const SECRET: &str = "hunter2-Zq81xkP4";

fn shown(changes: &[Value], extra: Value) -> String {
    serde_json::to_string(&report(changes, extra)).unwrap()
}

fn created(address: &str, after: Value) -> Value {
    entry(address, json!({"actions": ["create"], "after": after}))
}

#[test]
fn an_unmarked_value_with_a_plain_name_is_shown() {
    assert!(shown(&[created("t.a", json!({"label": SECRET}))], json!({})).contains(SECRET));
}

#[test]
fn secrets_are_masked_by_name() {
    for (address, after) in [
        ("t.a", json!({"master_password": SECRET})),
        ("t.a", json!({"environment": [{"variables": {"API_KEY": SECRET}}]})),
        ("t.a", json!({"env": [{"name": "DB_PASSWORD", "value": SECRET}]})),
        ("t.a", json!({"url": format!("postgres://app:{SECRET}@db/app")})),
        ("t.a", json!({"script": format!("export TOKEN={SECRET}")})),
        ("aws_ssm_parameter.a", json!({"value": SECRET})),
        ("random_password.a", json!({"result": SECRET})),
    ] {
        assert!(!shown(&[created(address, after.clone())], json!({})).contains(SECRET), "{after}");
    }
}

#[test]
fn copies_of_a_secret_are_masked_wherever_it_was_learnt() {
    let copies = [
        created("t.copy", json!({"label": format!("x-{SECRET}-y"), "tags": {SECRET: "1"}})),
        created(&format!("t.keyed[\"{SECRET}\"]"), json!({})),
        entry(
            "t.imported",
            json!({"actions": ["no-op"], "before": {"id": SECRET}, "importing": {"id": SECRET}}),
        ),
    ];
    let marked = entry(
        "t.a",
        json!({"actions": ["create"], "after": {"x": [SECRET]}, "after_sensitive": {"x": [true]}}),
    );
    let variable = json!({
        "variables": {"v": {"value": SECRET}},
        "configuration": {"root_module": {"variables": {"v": {"sensitive": true}}}},
    });
    let output = json!({"output_changes": {"o": {"actions": ["create"], "after": SECRET, "after_sensitive": true}}});
    let old_variable = json!({"variables": {"db_password": {"value": SECRET}}});
    for (source, extra) in
        [(Some(marked), json!({})), (None, variable), (None, output), (None, old_variable)]
    {
        let changes: Vec<Value> = copies.iter().cloned().chain(source).collect();
        assert!(!shown(&changes, extra.clone()).contains(SECRET), "{extra}");
    }
}

#[test]
fn a_masked_value_still_shows_that_it_changes() {
    let report =
        report(&[replaced("t.a", "1", "password", json!("old-one"), json!(SECRET))], json!({}));
    assert_eq!(change(&report, "t.a").causes[0].message, "password changes (sensitive value)");
}

#[test]
fn a_refusal_never_quotes_a_value() {
    let input = format!(r#"{{"format_version": "1.2", "resource_changes": "{SECRET}"}}"#);
    let error = planlens_core::check(input.as_bytes(), &Default::default()).unwrap_err();
    assert!(error.message.contains("wrong type") && !error.message.contains(SECRET), "{error}");
}

#[test]
fn each_call_of_one_module_gives_up_its_own_secret() {
    let secrets = [SECRET, "another-Yt72mmQ9"];
    let call = |secret| {
        json!({
            "expressions": {"v": {"constant_value": secret}},
            "module": {"variables": {"v": {"sensitive": true}}},
        })
    };
    let calls = json!({"a": call(secrets[0]), "b": call(secrets[1])});
    let text = shown(
        &[created("t.copy", json!({"labels": secrets}))],
        json!({"configuration": {"root_module": {"module_calls": calls}}}),
    );
    assert!(text.contains("labels") && secrets.iter().all(|secret| !text.contains(secret)));
}
