use serde_json::{Value, json};

use super::{flat, report_with, update};
use crate::report::{Change, DiffKind};

fn change(before: Value, after: Value) -> Change {
    let side = |statements| json!({"policy": json!({"Statement": statements}).to_string()});
    let change = update("acme_role.a", side(before), side(after));
    report_with(json!({"resource_changes": [change]})).changes.remove(0)
}

fn allow(actions: Value, resource: &str) -> Value {
    json!({"Effect": "Allow", "Action": actions, "Resource": resource})
}

fn with(mut statement: Value, name: &str, value: Value) -> Value {
    statement[name] = value;
    statement
}

#[test]
fn order_spelling_and_labels_leave_the_meaning_alone() {
    let before = json!([allow(json!(["a:Get", "a:Put"]), "x"), allow(json!("b:Get"), "y")]);
    let second = allow(json!(["b:Get"]), "y");
    let first = allow(json!(["a:Put", "a:Get"]), "x");
    let reordered = change(before.clone(), json!([second, first]));
    assert!(reordered.diff[0].same_meaning && reordered.edits().is_empty());
    let labelled = change(before, json!([with(second.clone(), "Sid", json!("B")), first]));
    assert!(labelled.diff[0].same_meaning);
    assert_eq!(flat(&labelled.diff), [r#"policy.Statement["B"].Sid: - > "B""#]);
    assert!(change(second.clone(), json!([second])).diff[0].same_meaning);
}

#[test]
fn any_other_edit_changes_the_meaning() {
    let plain = with(allow(json!("a:Get"), "x"), "Principal", json!({"AWS": "p"}));
    for (name, value) in [
        ("Effect", json!("Deny")),
        ("Action", json!(["a:Get", "a:Put"])),
        ("Principal", json!({"Service": "p"})),
        ("Condition", json!({"Bool": {"Sid": false}})),
        ("Unheard", json!("of")),
    ] {
        let change = change(json!([plain]), json!([with(plain.clone(), name, value)]));
        assert!(!change.diff[0].same_meaning && !change.edits().is_empty(), "{name}");
    }
    assert!(!change(json!([plain]), json!([])).diff[0].same_meaning);
}

#[test]
fn statements_are_paired_by_their_sid_and_compared_word_by_word() {
    let named = |sid: &str, actions, resource| with(allow(actions, resource), "Sid", json!(sid));
    let before = json!([named("A", json!("a:Get"), "x"), named("B", json!("b:Get"), "y")]);
    let after = json!([named("B", json!(["b:Get", "b:Put"]), "y"), named("A", json!("*"), "*")]);
    assert_eq!(
        flat(&change(before, after).diff),
        [
            r#"policy.Statement["B"].Action[1]: - > "b:Put""#,
            r#"policy.Statement["A"].Action: "a:Get" > "*""#,
            r#"policy.Statement["A"].Resource: "x" > "*""#,
        ]
    );
}

#[test]
fn a_changed_statement_keeps_what_it_allows_but_not_its_conditions() {
    let guarded = |resource| {
        with(allow(json!("a:Get"), resource), "Condition", json!({"Equals": {"Ref": "kept-text"}}))
    };
    let other = allow(json!("b:Untouched"), "z");
    let change = change(json!([guarded("x"), other]), json!([other, guarded("y")]));
    let [statement] = change.diff[0].children[0].children.as_slice() else { panic!("{change:?}") };
    assert!(statement.statement);
    assert_eq!(
        Vec::from_iter(statement.children.iter().map(|row| (row.name.as_str(), row.kind))),
        [
            ("Effect", DiffKind::Unchanged),
            ("Action", DiffKind::Unchanged),
            ("Resource", DiffKind::Changed)
        ]
    );
}
