//! What plan text and logs cannot show is in doubt, and what they do show is compared.

use serde_json::{Value, json};

use super::{between, change, plan, report, snapshot};
use crate::compare::Outcome::{self, Different, Same, Unsure};
use crate::compare::{Depth, compare};
use crate::tests::recorded::case_file;

fn printed(body: &str) -> String {
    format!(
        "  # acme_box.a will be created\n  + resource \"acme_box\" \"a\" {{\n      + {body}\n    }}\n\n\
         Plan: 1 to add, 0 to change, 0 to destroy.\n"
    )
}

fn created(value: Value) -> String {
    plan(&[change("acme_box.a", "create", Value::Null, json!({"it": value}))])
}

fn heredoc(lines: &[&str]) -> String {
    let lines: Vec<_> = lines.iter().map(|line| ["            ", line, "\n"].concat()).collect();
    format!("it = <<-EOT\n{}        EOT", lines.concat())
}

fn blocks(bodies: &[&str]) -> String {
    let block = |body: &&str| format!("it {{\n          + {body}\n        }}");
    bodies.iter().map(block).collect::<Vec<_>>().join("\n      + ")
}

#[test]
fn text_is_held_against_json_in_either_role() {
    let (secret, unknown) = ("it = (sensitive value)", "a = (known after apply)");
    let table: [(String, Value, [Outcome; 2]); 10] = [
        (secret.into(), json!("?"), [Unsure, Same]),
        (secret.into(), json!(""), [Unsure; 2]),
        (heredoc(&["a", "\x1b[31mb"]), json!("a\n\x1b[31mb"), [Unsure; 2]),
        (heredoc(&["a", "\x1b[31mb"]), json!("a\n\x1b[31mc"), [Different; 2]),
        (heredoc(&["# x", "a: 1", "b: 2"]), json!("# x\na: 1\nb: 2\n"), [Same; 2]),
        (blocks(&[unknown]), json!([{"a": "?", "b": null}]), [Same; 2]),
        (blocks(&[unknown]), json!([{"a": "?", "b": true}]), [Unsure, Different]),
        (blocks(&["allow {}"]), json!([{"allow": [{"a": null}], "block": []}]), [Same; 2]),
        (blocks(&["allow {}"]), json!([{"allow": [], "block": [{}]}]), [Different; 2]),
        (blocks(&["a = 1", "a = 2"]), json!([{"a": 2}, {"a": 1}]), [Unsure; 2]),
    ];
    for (body, value, expected) in table {
        let (text, json) = (printed(&body), created(value));
        for form in [text.clone().into_bytes(), report(&text)] {
            let found = [between(&form, &json), between(&json, &form)];
            assert_eq!(found.each_ref().map(|it| it.outcome), expected, "{text}{json}{found:#?}");
        }
    }
}

#[test]
fn a_comment_in_yaml_counts_in_text_and_is_named_as_left_out_of_a_report() {
    let with = |comment| printed(&heredoc(&[comment, "a: 1", "b: 2"]));
    let (reviewed, current) = (with("#cloud-config"), with("#!/bin/sh"));
    assert_eq!(between(&reviewed, &current).outcome, Different);
    assert_eq!(between(report(&reviewed), with("# a note")).plans[0].notices.len(), 1);
}

#[test]
fn an_output_that_turns_null_is_the_one_that_text_deletes() {
    let text = "Changes to Outputs:\n  - url = \"a\" -> null\n\nYou can apply this plan to save \
                these new output values to the Terraform state, without changing any real infrastructure.\n";
    for (after, expected) in [(Value::Null, Same), (json!("b"), Different)] {
        let url = json!({"actions": ["update"], "before": "a", "after": after});
        let json = json!({"format_version": "1.2", "resource_changes": [], "output_changes": {"url": url}}).to_string();
        assert_eq!([between(text, &json).outcome, between(&json, text).outcome], [expected; 2]);
    }
}

#[test]
fn blocks_that_text_shows_in_part_are_in_doubt_in_its_report_unless_a_value_differs() {
    let rule = |old, new| {
        format!(
            "      ~ rule {{\n          ~ port = {old} -> {new}\n            \
             # (1 unchanged attribute hidden)\n        }}\n"
        )
    };
    let text = format!(
        "  # acme_box.a must be replaced\n-/+ resource \"acme_box\" \"a\" {{\n{}{}    }}\n\n\
         Plan: 1 to add, 0 to change, 1 to destroy.\n",
        rule(1, 3),
        rule(2, 4)
    );
    let side = |[a, b]: [u8; 2]| json!({"rule": [{"port": a, "to": "a"}, {"port": b, "to": "b"}]});
    let json = |after| plan(&[change("acme_box.a", "delete,create", side([1, 2]), side(after))]);
    assert_eq!(between(&text, json([3, 4])).outcome, Same);
    assert_eq!(between(report(&text), json([3, 4])).outcome, Unsure);
    assert_eq!(between(report(&text), json([3, 5])).outcome, Different);
}

#[test]
fn what_a_log_without_its_plan_does_not_show_is_not_new() {
    let log = snapshot(
        "acme_box.a: Creating...\nacme_box.a: Creation complete after 1s [id=a]\n\n\
         Apply complete! Resources: 1 added, 0 changed, 0 destroyed.\n",
    );
    let outcome = |action| {
        let create = change("acme_box.a", "create", Value::Null, json!({}));
        let other = change("acme_box.b", action, json!({"id": "b"}), Value::Null);
        compare(&log, &snapshot(plan(&[create, other])), Depth::Shape).outcome
    };
    assert_eq!(["no-op", "forget", "delete"].map(outcome), [Same, Unsure, Different]);
    let [failed, plan] =
        ["apply.txt", "plan.json"].map(|it| case_file(&format!("target-group-in-use/{it}")));
    assert_eq!(between(failed, plan).outcome, Unsure);
}
