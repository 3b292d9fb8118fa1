//! What counts as doing less, and what as doing something else.

use serde_json::{Value, json};

use super::{assert_outcomes, between, change, plan, report, snapshot};
use crate::compare::Outcome::{Different, Less, Same, Unsure};
use crate::compare::{Depth, Status, compare};
use crate::tests::recorded::case_file;

fn boxed(name: &str, actions: &str) -> Value {
    let old = json!({"id": "box-1", "size": 1});
    let (before, after) = match actions {
        "create" => (Value::Null, json!({"id": "?", "size": 2})),
        "update" => (old, json!({"id": "box-1", "size": 2})),
        "delete" | "forget" => (old, Value::Null),
        "no-op" => (old.clone(), old),
        _ => (old, json!({"id": "?", "size": 2})),
    };
    change(&format!("acme_box.{name}"), actions, before, after)
}

fn with(mut entry: Value, path: &[&str], value: Value) -> Value {
    *path.iter().fold(&mut entry, |at, name| &mut at[*name]) = value;
    entry
}

#[test]
fn each_action_is_held_against_each_other() {
    let all =
        ["create", "update", "delete", "forget", "delete,create", "create,delete", "create,forget"];
    for reviewed in all {
        for current in all.into_iter().chain(["no-op"]) {
            let expected = match current {
                _ if current == reviewed => Same,
                "no-op" => Less,
                "create" if reviewed.contains(',') => Less,
                _ => Different,
            };
            assert_outcomes(&[boxed("a", reviewed)], &[boxed("a", current)], [expected; 2]);
        }
        assert_outcomes(&[boxed("a", "no-op")], &[boxed("a", reviewed)], [Different; 2]);
    }
}

#[test]
fn a_deposed_object_is_the_rest_of_its_replacement_and_no_other_object_is() {
    let deposed = with(boxed("a", "delete"), &["deposed"], "00ab".into());
    let reviewed = [boxed("a", "create,delete")];
    assert_outcomes(&reviewed, &[boxed("a", "no-op"), deposed.clone()], [Less; 2]);
    assert_outcomes(&reviewed, &[boxed("a", "create,delete"), deposed.clone()], [Different; 2]);
    let other = with(deposed.clone(), &["change", "before", "id"], "box-0".into());
    assert_outcomes(&reviewed, &[boxed("a", "no-op"), other.clone()], [Different; 2]);
    assert_outcomes(std::slice::from_ref(&deposed), &[other], [Different; 2]);
    assert_outcomes(&[deposed], &[boxed("a", "delete")], [Different; 2]);
}

#[test]
fn a_delete_is_not_less_without_the_create_that_went_with_it() {
    for leaving in ["delete", "forget"] {
        let reviewed = [boxed("old", leaving), boxed("new", "create")];
        assert_outcomes(&reviewed, &reviewed[..1], [Different; 2]);
        assert_outcomes(&reviewed, &reviewed[1..], [Less; 2]);
        let half_done = [boxed("old", leaving), boxed("new", "no-op")];
        assert_outcomes(&reviewed, &half_done, [Less; 2]);
        assert_eq!(between(plan(&reviewed), report(plan(&half_done))).outcome, Unsure);
    }
    let retyped =
        [boxed("old", "delete"), change("acme_box_v2.old", "create", Value::Null, json!({}))];
    assert_outcomes(&retyped, &retyped[..1], [Different; 2]);
    let unrelated =
        [boxed("old", "delete"), change("acme_lid.a", "create", Value::Null, json!({}))];
    assert_outcomes(&unrelated, &unrelated[..1], [Less; 2]);
}

#[test]
fn moves_and_imports_may_be_done_already_but_not_new_or_other() {
    let moved = |actions, from: &str| with(boxed("a", actions), &["previous_address"], from.into());
    let imported =
        |actions, id: &str| with(boxed("a", actions), &["change", "importing"], json!({"id": id}));
    let kinds = [&moved as &dyn Fn(&'static str, &str) -> Value, &imported];
    for kind in kinds {
        let reviewed = [kind("update", "acme_box.b")];
        assert_outcomes(&reviewed, &reviewed, [Same; 2]);
        assert_outcomes(&reviewed, &[boxed("a", "update")], [Less; 2]);
        assert_outcomes(&reviewed, &[kind("no-op", "acme_box.b")], [Less; 2]);
        assert_outcomes(&reviewed, &[kind("update", "acme_box.c")], [Different; 2]);
        assert_outcomes(&[boxed("a", "update")], &reviewed, [Different; 2]);
        assert_outcomes(&[kind("no-op", "acme_box.b")], &reviewed, [Different; 2]);
    }
}

#[test]
fn the_same_action_on_another_object_or_by_another_provider_differs() {
    for actions in ["update", "delete", "forget", "delete,create"] {
        let mut other = with(boxed("a", actions), &["change", "before", "id"], "box-2".into());
        if actions == "update" {
            other["change"]["after"]["id"] = "box-2".into();
        }
        assert_outcomes(&[boxed("a", actions)], &[other], [Different; 2]);
    }
    let by =
        |provider: &str| plan(&[with(boxed("a", "create"), &["provider_name"], provider.into())]);
    assert_eq!(between(by("one.example/acme/acme"), by("two.example/acme/acme")).outcome, Same);
    assert_eq!(
        between(by("one.example/acme/acme"), by("one.example/other/acme")).outcome,
        Different
    );
}

#[test]
fn outputs_and_provider_actions_count() {
    let with_key = |key: &str, value: Value| {
        json!({"format_version": "1.2", "resource_changes": [], key: value}).to_string()
    };
    let output = |after: &str| {
        with_key("output_changes", json!({"url": {"actions": ["create"], "after": after}}))
    };
    let action = |payload: &str| {
        with_key(
            "action_invocations",
            json!([{"address": "action.acme_run.a", "config_values": {"payload": payload}}]),
        )
    };
    for [one, other] in [["a", "b"].map(output), ["a", "b"].map(action)] {
        assert_eq!(between(&one, &one).outcome, Same);
        assert_eq!(between(&one, other).outcome, Different);
        assert_eq!(between(report(plan(&[])), &one).outcome, Different);
        assert_eq!(between(&one, plan(&[])).outcome, Less);
    }
    assert_eq!(between(report(action("a")), action("b")).outcome, Unsure);
    assert_eq!(between(plan(&[]), report(action("b"))).outcome, Unsure);
    assert_eq!(between(report(action("a")), plan(&[])).exit_code(), 0);
}

#[test]
fn a_plan_that_is_not_whole_is_never_less() {
    let whole = plan(&[boxed("a", "create")]);
    let errored = json!({"format_version": "1.2", "errored": true, "resource_changes": []});
    assert_eq!(between(&whole, errored.to_string()).outcome, Unsure);
    let strange = plan(&[boxed("a", "teleport")]);
    assert_eq!(between(&strange, &strange).outcome, Unsure);
    let text = String::from_utf8(case_file("cascade/plan.txt")).unwrap();
    let cut = &text[..text.rfind("  # aws_").unwrap()];
    assert_eq!(between(&text, cut).outcome, Unsure);
    assert_eq!(between(cut, &text).outcome, Unsure);
}

#[test]
fn shape_leaves_the_values_out_and_the_worst_comes_first() {
    let staging = snapshot(plan(&[boxed("a", "update"), boxed("b", "update")]));
    let larger = with(boxed("a", "update"), &["change", "after", "size"], 9.into());
    let production = snapshot(plan(&[larger.clone(), boxed("b", "update")]));
    assert_eq!(compare(&staging, &production, Depth::Shape).outcome, Same);
    let other = snapshot(plan(&[larger, boxed("c", "create"), boxed("d", "delete")]));
    let found = compare(&staging, &other, Depth::Values);
    let listed: Vec<_> =
        found.plans[0].changes.iter().map(|it| (it.status, &it.address[9..])).collect();
    let expected =
        [(Status::New, "d"), (Status::Different, "a"), (Status::New, "c"), (Status::Gone, "b")];
    assert_eq!(listed, expected);
    assert_eq!(found.plans[0].findings[0].rule, "unreviewed-delete");
    assert_eq!(compare(&staging, &other, Depth::Shape).plans[0].changes.len(), 3);
}
