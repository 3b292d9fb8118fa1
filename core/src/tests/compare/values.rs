//! Which values are the same, which differ, and which cannot be compared.

use serde_json::{Value, json};

use super::{assert_outcomes, between, change, plan, report};
use crate::compare::Outcome::{self, Different, Less, Same, Unsure};
use crate::limits::MOST_FULL_DIFFS;

fn create(value: Value) -> Value {
    change("acme_box.a", "create", Value::Null, json!({"it": value}))
}

/// An update that also has an edit of its own.
fn update([before, after]: [Value; 2]) -> Value {
    let side = |it, size| json!({"id": "box-1", "it": it, "size": size});
    change("acme_box.a", "update", side(before, 1), side(after, 2))
}

fn policy(actions: Value) -> Value {
    json!({"Statement": [{"Effect": "Allow", "Action": actions, "Resource": "*"}]})
        .to_string()
        .into()
}

#[test]
fn planned_values() {
    let rule = |port, source| json!({"port": port, "source": source});
    for (reviewed, current, expected) in [
        (json!("?"), json!({"any": ["thing"]}), Same),
        (json!("a"), json!("?"), Different),
        (json!(null), json!("?"), Different),
        (json!(true), json!(null), Different),
        (json!(null), json!(false), Different),
        (json!(null), json!([]), Same),
        (json!("1.10"), json!("1.1"), Different),
        (json!({"a": 1}), json!({"a": 1, "b": 2}), Different),
        (json!(["a", "b"]), json!(["b", "a"]), Different),
        (json!(["a", "b"]), json!(["a"]), Different),
        (json!(["a"]), json!(["a", "a"]), Different),
        (json!(["b", "?"]), json!(["a", "b"]), Same),
        (json!(["b", "?"]), json!(["a", "c"]), Different),
        (json!(["?"]), json!(["a", "b"]), Different),
        (json!(["a", "?"]), json!(["?", "a"]), Different),
        (json!(["a", "?", "b"]), json!(["b", "c", "a"]), Different),
        (json!(["a", ""]), json!(["a", ""]), Same),
        (json!(["a", ""]), json!(["a"]), Different),
        (json!({"allow": [{}], "block": []}), json!({"allow": [{}], "block": []}), Same),
        (json!({"allow": [{}], "block": []}), json!({"allow": [], "block": [{}]}), Different),
        (json!(r#"{"a": {"Allow": {}}}"#), json!(r#"{"a": {"Block": {}}}"#), Different),
        (json!({"ingress": ["a", "b"]}), json!({"ingress": ["b", "a"]}), Different),
        (json!({"subnet_ids": ["a", "b"]}), json!({"subnet_ids": ["b", "a"]}), Same),
        (
            json!([rule(json!("?"), "?"), rule(json!(1), "?")]),
            json!([rule(json!(1), "a"), rule(json!(2), "b")]),
            Same,
        ),
        (
            json!([rule(json!(1), "a"), rule(json!(2), "b")]),
            json!([rule(json!(1), "b"), rule(json!(2), "a")]),
            Different,
        ),
        (json!(r#"{"a": 1, "b": 2}"#), json!(r#"{"b":2,"a":1}"#), Same),
        (json!(r#"{"a": 1}"#), json!(r#"{"a": 2}"#), Different),
        (json!("a: 1\nb: 2\n"), json!("a: 1\nb: 3\n"), Different),
        (policy(json!(["a", "b"])), policy(json!(["b", "a"])), Same),
        (policy(json!("a")), policy(json!(["a", "b"])), Different),
    ] {
        assert_outcomes(&[create(reviewed)], &[create(current)], [expected; 2]);
    }
}

#[test]
fn what_parsing_drops_still_differs_between_two_plans() {
    for texts in [
        [r#"{"a": 1}"#, r#"{"a": 1, "a": 2}"#],
        [r#"{"a": 1, "b": {}}"#, r#"{"a": 1, "c": {}}"#],
        ["# x\na: 1\nb: 2\n", "# y\na: 1\nb: 2\n"],
    ] {
        let [reviewed, current] = texts.map(|text| plan(&[create(text.into())]));
        assert_eq!(between(reviewed, current).outcome, Different);
    }
}

#[test]
fn edits() {
    let edit = |text: &str| serde_json::from_str::<[Value; 2]>(text).unwrap();
    for (reviewed, current, expected) in [
        ("[10, 20]", "[30, 20]", [Different; 2]),
        ("[10, 20]", "[20, 20]", [Less; 2]),
        ("[10, 20]", "[10, 10]", [Different; 2]),
        ("[10, 10]", "[30, 30]", [Same; 2]),
        ("[10, 10]", "[30, 10]", [Different; 2]),
        ("[10, 10]", r#"[10, "?"]"#, [Different; 2]),
        (r#"[10, "?"]"#, "[11, 12]", [Same; 2]),
        (r#"[{"a": 1}, {"a": 2}]"#, r#"[{"a": 1, "b": 1}, {"a": 2}]"#, [Different; 2]),
        ("[[1], [1, 2]]", "[[1, 3], [1, 2]]", [Different; 2]),
        ("[[1], [1, 2]]", "[[1], [2]]", [Different; 2]),
        ("[[1], [1, 2, 3]]", "[[1, 2], [1, 2, 3]]", [Less; 2]),
        ("[[1, 2, 3], [1]]", "[[1, 2], [1]]", [Less; 2]),
        ("[[1, 2, 3], [1]]", "[[1, 2, 3], [1, 3]]", [Different; 2]),
        ("[[1, 2], [1, 2]]", "[[1, 2], [2, 1]]", [Different, Unsure]),
        ("[[1, 2], [1, 3, 2]]", "[[1, 2], [1, 3, 2]]", [Same; 2]),
        ("[[1, 2], [1, 3, 2]]", "[[1, 2], [3, 1, 2]]", [Different; 2]),
        ("[[1], [1, 2, 3]]", "[[1], [1, 3, 2]]", [Different; 2]),
        ("[[], []]", "[[], [{}]]", [Different; 2]),
        ("[[{}], [{}]]", "[[{}], []]", [Different; 2]),
        ("[[{}], []]", "[[{}], []]", [Same; 2]),
        (r#"[[{"a": 1}], [{}]]"#, r#"[[{"a": 1}], [{}]]"#, [Same; 2]),
        (r#"[[{"a": 1}], []]"#, r#"[[{"a": 1}], [{}]]"#, [Different; 2]),
        (r#"[{"a": {}}, {"a": {}}]"#, r#"[{"a": {}}, {"b": {}}]"#, [Different, Unsure]),
    ] {
        assert_outcomes(&[update(edit(reviewed))], &[update(edit(current))], expected);
    }
}

#[test]
fn an_object_that_goes_may_change_by_itself_or_through_the_apply_but_not_otherwise() {
    let delete = |name: &str, value: Value| {
        let mut before = json!({"id": "db-1", "size": 1, "skip_final_snapshot": false,
            "latest_restorable_time": "2030-01-01T00:00:00Z"});
        before[name] = value;
        change("acme_db.a", "delete", before, Value::Null)
    };
    let other = change("acme_lid.a", "delete", json!({"id": "lid-1"}), Value::Null);
    let reviewed = [delete("size", json!(1)), other.clone()];
    for (name, value, untouched, begun) in [
        ("latest_restorable_time", json!("2030-01-02T00:00:00Z"), Same, Less),
        ("read_by_a_newer_provider", json!("a"), Same, Less),
        ("size", json!(2), Different, Less),
        ("skip_final_snapshot", json!(true), Different, Different),
    ] {
        assert_outcomes(&reviewed, &[delete(name, value.clone()), other.clone()], [untouched; 2]);
        assert_outcomes(&reviewed, &[delete(name, value)], [begun; 2]);
    }
}

#[test]
fn a_create_that_is_left_of_a_replacement_needs_the_values_that_a_report_folds() {
    let side = |zone, kind| json!({"zone": zone, "kind": kind});
    let reviewed = [change("acme_box.a", "delete,create", side("a", "small"), side("b", "small"))];
    let create = |kind| [change("acme_box.a", "create", Value::Null, side("b", kind))];
    assert_outcomes(&reviewed, &create("small"), [Less, Unsure]);
    assert_outcomes(&reviewed, &create("large"), [Different, Unsure]);
}

#[test]
fn secrets_are_compared_between_plans_and_shown_by_neither() {
    let secret = |value: &Value, is_marked: bool| {
        let mut entry = create(value.clone());
        entry["change"]["after_sensitive"] = json!({"it": is_marked});
        [entry]
    };
    for [one, other] in [
        ["hunter-one", "hunter-two"].map(|it| json!(it)),
        ["hunter-one", "hunter-two"].map(|it| json!({it: [it]})),
    ] {
        assert_outcomes(&secret(&one, true), &secret(&one, true), [Same, Unsure]);
        assert_outcomes(&secret(&one, true), &secret(&other, true), [Different, Unsure]);
        for marks in [[true, true], [true, false], [false, true]] {
            let found = between(plan(&secret(&one, marks[0])), plan(&secret(&other, marks[1])));
            assert_eq!(found.outcome, Different);
            assert!(!format!("{found:?}").contains("hunter"), "{found:?}");
        }
    }
}

#[test]
fn a_secret_key_is_compared_as_it_is_spelt_and_not_by_its_number() {
    let keyed = |key: &str| {
        let mut source = change("acme_key.a", "no-op", json!({"it": key}), json!({"it": key}));
        source["change"]["before_sensitive"] = json!({"it": true});
        [source, change(&format!("acme_box.a[\"{key}\"]"), "create", Value::Null, json!({}))]
    };
    let (one, other) = (keyed("hunter-number-one"), keyed("hunter-number-two"));
    assert_outcomes(&one, &one, [Same, Unsure]);
    assert_outcomes(&one, &other, [Different, Unsure]);
    assert!(!format!("{:?}", between(plan(&one), plan(&other))).contains("hunter"));
}

#[test]
fn a_secret_that_text_shows_as_changing_is_in_doubt_in_its_report_too() {
    let text = |line: &str| {
        format!(
            "  # acme_box.a will be updated in-place\n  ~ resource \"acme_box\" \"a\" {{\n        \
             id   = \"box-1\"\n      ~ size = 1 -> 2\n{line}\n    }}\n\nPlan: 0 to add, 1 to change, 0 to destroy.\n"
        )
    };
    let reviewed = plan(&[update([json!("a"), json!("a")])]);
    for (line, expected) in [
        ("      ~ it   = (sensitive value)", Unsure),
        ("      ~ it   = REDACTED -> REDACTED", Unsure),
        ("        it   = (sensitive value)", Same),
        ("        # (1 unchanged attribute hidden)", Same),
    ] {
        for current in [text(line).into_bytes(), report(text(line))] {
            let found = between(&reviewed, current);
            assert_eq!(found.outcome, expected, "{line}");
            assert!(expected == Unsure || !found.plans[0].notices.is_empty(), "{line}");
        }
    }
}

#[test]
fn a_capped_diff_is_compared_as_far_as_it_goes() {
    let many = |actions: &str, last: u32| -> Vec<Value> {
        let entry = |n: usize| {
            let size = if n == MOST_FULL_DIFFS { last } else { 2 };
            let id = if actions == "update" { "box" } else { "?" };
            let before = (actions != "create").then(|| json!({"id": "box", "size": 1}));
            let after = (actions != "delete").then(|| json!({"id": id, "size": size}));
            change(&format!("acme_box.a[{n}]"), actions, json!(before), json!(after))
        };
        (0..=MOST_FULL_DIFFS).map(entry).collect()
    };
    let table: [(_, _, [Outcome; 2]); 5] = [
        ("create", 2, [Same; 2]),
        ("create", 3, [Different; 2]),
        ("update", 2, [Same; 2]),
        ("update", 3, [Different; 2]),
        ("delete", 2, [Same, Unsure]),
    ];
    for (actions, last, expected) in table {
        let [reviewed, current] = [2, last].map(|size| plan(&many(actions, size)));
        let found = [between(&reviewed, &current), between(report(&reviewed), &current)];
        assert_eq!(found.map(|it| it.outcome), expected, "{actions} {last}");
    }
    let (reviewed, mut current) = (many("update", 2), many("update", 2));
    current[0]["change"]["after"]["limit"] = 0.into();
    assert_outcomes(&reviewed, &current, [Different, Unsure]);
}
