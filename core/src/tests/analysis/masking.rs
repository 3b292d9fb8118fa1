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
        ("t.a", json!({"pwd": SECRET})),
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
fn a_number_is_masked_only_under_the_name_of_a_secret_itself() {
    let after = json!({"password": 42_424_242, "token_lifetime": 86_400});
    let text = shown(&[created("t.a", after)], json!({}));
    assert!(!text.contains("42424242") && text.contains("86400"), "{text}");
}

#[test]
fn a_marked_block_hides_copies_of_its_values_and_not_of_its_labels() {
    let after = json!({"set": [{"name": "DATABASE_HOST", "value": SECRET}]});
    let marked = json!({"actions": ["create"], "after": after, "after_sensitive": {"set": true}});
    let copy = created("t.copy", json!({"note": SECRET, "env": {"DATABASE_HOST": "db.internal"}}));
    let text = shown(&[entry("t.a", marked), copy], json!({}));
    assert!(!text.contains(SECRET) && text.contains("db.internal"), "{text}");
}

#[test]
fn the_keys_of_a_marked_map_are_not_shown_when_they_force_a_replacement() {
    let mut forced =
        replaced("t.a", "1", "map", json!({SECRET: "1", "b": "1"}), json!({SECRET: "2", "b": "2"}));
    forced["change"]["after_sensitive"] = json!({"map": true});
    for paths in [json!([["map"]]), json!([["map", SECRET], ["map", "b"]])] {
        forced["change"]["replace_paths"] = paths;
        let report = report(&[forced.clone()], json!({}));
        assert!(!serde_json::to_string(&report).unwrap().contains(SECRET));
        let change = change(&report, "t.a");
        assert_eq!((&change.forced_by[..], change.causes.len()), (&["map".to_owned()][..], 1));
    }
}

#[test]
fn a_reference_still_finds_an_instance_whose_key_is_masked() {
    let keyed = format!("t.source[\"{SECRET}\"]");
    let changes = [
        created(&keyed, json!({})),
        created("t.source[\"other\"]", json!({})),
        created("t.user", json!({})),
    ];
    let reference = format!("{keyed}.id");
    let mut extra = super::wired(&[("t.source", "x", &[]), ("t.user", "x", &[&reference])], &[]);
    extra["variables"] = json!({"db_password": {"value": SECRET}});
    let sources: Vec<_> =
        report(&changes, extra).dependencies.into_iter().map(|it| it.to).collect();
    assert_eq!(sources, ["t.source[\"(sensitive 1)\"]"]);
}

#[test]
fn unchanged_values_are_shown_only_on_request() {
    let side = |mode: &str| {
        let hook = json!([{"url": SECRET, "mode": mode}]);
        let document = json!({"a": SECRET, "b": mode}).to_string();
        json!({"name": "front", "url": SECRET, "hook": hook, "args": [SECRET, mode], "doc": document})
    };
    let update = json!({"actions": ["update"], "before": side("one"), "after": side("two")});
    let input = super::plan(&[entry("t.a", update)], json!({}));
    for (show_values, folded) in [(false, 4), (true, 0)] {
        let options = crate::Options { show_values, ..Default::default() };
        let report = crate::check(input.as_bytes(), &options).unwrap();
        let text = serde_json::to_string(&report).unwrap();
        assert!(text.contains("front") && text.contains("two"), "{text}");
        assert_eq!(text.contains(SECRET), show_values, "{text}");
        assert_eq!(report.plans[0].changes[0].diff_folded, folded);
    }
}

#[test]
fn a_refusal_never_quotes_a_value() {
    let input = format!(r#"{{"format_version": "1.2", "resource_changes": "{SECRET}"}}"#);
    let error = crate::check(input.as_bytes(), &Default::default()).unwrap_err();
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
