//! Plan text of Terraform 0.12 and later.

use crate::ErrorCode;
use crate::plan::{Action, Reason, Value};

use super::*;

pub const DRIFT: &str = r#"Note: Objects have changed outside of Terraform

  # aws_sqs_queue.jobs has changed
  ~ resource "aws_sqs_queue" "jobs" {
      ~ delay_seconds = 0 -> 30
    }

  # aws_sns_topic.alerts has been deleted
  - resource "aws_sns_topic" "alerts" {
      - name = "alerts" -> null
    }

Terraform will perform the following actions:

  # aws_sns_topic.alerts will be created
  + resource "aws_sns_topic" "alerts" {
      + name = "alerts"
    }

Plan: 1 to add, 0 to change, 0 to destroy.
"#;

/// The one resource of a whole plan that replaces it with this body.
fn replaced(body: &str) -> Resource {
    let mut plan = plan(format!(
        "  # a_b.c must be replaced\n-/+ resource \"a_b\" \"c\" {{\n{body}\n    }}\n\
         Plan: 1 to add, 0 to change, 1 to destroy."
    ));
    assert_eq!(blocking(&plan), []);
    plan.resources.remove(0)
}

fn sides(resource: &Resource, name: &str) -> String {
    format!("{:?} => {:?}", resource.before.get(name), resource.after.get(name))
}

#[test]
fn values_are_read_on_both_sides() {
    let plan = plan(REPLACEMENT);
    let app = resource(&plan, "aws_instance.app");
    assert_eq!(sides(app, "tags"), r#"{} => {Team = "core"}"#);
    assert_eq!(sides(app, "user_data"), r#""steps:\n- kept\n- old" => "steps:\n- kept\n- new""#);
    assert_eq!(sides(app, "id"), r#""i-0a1b2c3d" => (not shown)"#);
    assert_eq!(sides(app, "subnet_id"), "(not shown) => (not shown)");
    assert_eq!((forcing(app), app.create_before_destroy), (vec!["ami".into()], Some(false)));
}

#[test]
fn the_marker_is_found_wherever_it_stands() {
    for (body, path) in [
        ("~ a = 1 # forces replacement -> (known after apply) # forces replacement", "a"),
        ("~ a = [\n- 1,\n] -> (known after apply) # forces replacement", "a"),
        ("~ a = <<-EOT # forces replacement\n- x\n+ y\nEOT", "a"),
        ("~ a = jsonencode(\n~ {\n~ k = 1 -> 2\n} # forces replacement\n)", "a"),
        ("~ a = jsonencode( # whitespace changes force replacement\n{\nk = 1\n}\n)", "a"),
        ("~ disk {\n~ size = 1 -> 2 # forces replacement\n}", "disk[0].size"),
        ("- disk { # forces replacement\n}\n+ disk { # forces replacement\n}", "disk"),
        ("~ a = [\n# (2 unchanged elements hidden)\n~ 1 -> 2 # forces replacement\n]", "a"),
        ("~ a = {\n~ \"k.1\" = 1 -> 2 # forces replacement\n}", "a[\"k.1\"]"),
    ] {
        assert_eq!(forcing(&replaced(body)), [path], "{body}");
    }
    assert_eq!(forcing(&replaced(r#"~ a = "x" -> "y # forces replacement""#)), [""; 0]);
}

#[test]
fn what_is_withheld_is_told_from_what_is_absent() {
    for (body, expected) in [
        ("~ a = (sensitive value)", "(sensitive value) => (sensitive value)"),
        ("+ a = (sensitive)\n# (1 unchanged attribute hidden)", "null => (sensitive value)"),
        ("~ a = xxxx -> 2", "(not shown) => 2"),
        ("~ a {\n} -> (known after apply)", "[(not shown)] => (known after apply)"),
        ("~ a = jsonencode([] -> {})", r#""[]" => "{}""#),
        (r#"~ a = "<gone>"" -> 2"#, "(not shown) => 2"),
        ("b = 1", "null => null"),
        ("~ a = [\n+ 1,\n# (3 unchanged elements hidden)\n]", "[(not shown)] => [1, (not shown)]"),
        (
            "+ a {\n+ k = 1\n}\n# (1 unchanged block hidden)",
            "[(not shown)] => [{k = 1}, (not shown)]",
        ),
        ("~ a (known after apply)\n- a {\n- k = 1 -> null\n}", "[{k = 1}] => (known after apply)"),
        ("+ a {\n+ k = (known after apply)\n}", "[] => (known after apply)"),
        ("~ a = jsonencode(\n~ {\n+ k = [\n+ true,\n]\n}\n)", r#""{}" => "{\"k\":[true]}""#),
        ("+ a = jsonencode(\n{\n+ k = (known after apply)\n}\n)", "null => (known after apply)"),
    ] {
        assert_eq!(sides(&replaced(body), "a"), expected, "{body}");
    }
}

#[test]
fn each_header_gives_its_action_and_reason() {
    use {Action::*, Reason::*};
    for (words, symbol, action, reason) in [
        ("is tainted, so it must be replaced", "-/+", Replace, Some(Tainted)),
        ("will be replaced, as requested", "+/-", Replace, Some(Requested)),
        (
            "will be replaced due to changes in replace_triggered_by",
            "-/+",
            Replace,
            Some(Triggered),
        ),
        (
            "will be destroyed\n# (because module.m is not in configuration)",
            "-",
            Delete,
            Some(NoModule),
        ),
        (
            "will be destroyed\n# (because a_b.c is not in configuration)",
            "-",
            Delete,
            Some(NoResourceConfig),
        ),
        (
            "will be destroyed\n# (because index [2] is out of range for count)",
            "-",
            Delete,
            Some(CountIndex),
        ),
        ("will be removed from the OpenTofu state but will not be destroyed", ".", Forget, None),
        (
            "must be replaced, but the existing object will not be destroyed",
            "+/.",
            CreateAndForget,
            Some(CannotUpdate),
        ),
        ("will be rebooted", "~", Unrecognised, None),
    ] {
        let plan =
            plan(format!("# module.m.a_b.c {words}\n{symbol} resource \"a_b\" \"c\" {{\n}}"));
        let read = resource(&plan, "module.m.a_b.c");
        assert_eq!((read.action, read.reason), (action, reason), "{words}");
    }
}

#[test]
fn drift_is_not_a_change() {
    let plan = plan(DRIFT);
    assert_eq!(
        (changes(&plan), blocking(&plan)),
        (vec!["Create aws_sns_topic.alerts".into()], vec![])
    );
    let queue = resource(&plan, "aws_sqs_queue.jobs");
    let delay = |values: &Value| values.get("delay_seconds").as_number();
    assert_eq!(
        (queue.drifted_from.as_ref().and_then(delay), delay(&queue.before)),
        (Some(0.0), Some(30.0))
    );
    assert!(resource(&plan, "aws_sns_topic.alerts").drifted_from.is_some());
}

#[test]
fn plans_without_resource_changes_are_whole() {
    let outputs = "Changes to Outputs:\n  + url = {\n      + host = \"a\"\n    }\n\n";
    for text in [
        "No changes. Infrastructure is up-to-date.",
        "No changes. No objects need to be destroyed.",
        &format!(
            "{outputs}You can apply this plan to save these new output values to the Terraform"
        ),
        &format!("Plan: 0 to add, 0 to change, 0 to destroy.\n\n{outputs}"),
    ] {
        let plan = plan(text);
        assert_eq!((changes(&plan), plan.caveats), (vec![], vec![]), "{text}");
    }
    assert_eq!(changed_outputs(&plan(outputs)), ["Create url"]);
}

#[test]
fn errors_and_targets_become_caveats() {
    let errored = REPLACEMENT.replace(
        "will perform the following actions:",
        "planned the following actions, but then encountered a problem:",
    ) + "╷\n│ Error: deleting is not allowed\n│\n│   with aws_instance.app,\n╵";
    let errored = plan(errored);
    assert_eq!(blocking(&errored), [CaveatCode::Errored]);
    assert!(errored.apply_log.unwrap().steps.is_empty());
    let targeted = plan(format!("{REPLACEMENT}│ Warning: Resource targeting is in effect"));
    assert_eq!((targeted.caveats[0].code, blocking(&targeted)), (CaveatCode::Partial, vec![]));
}

#[test]
fn a_value_cannot_forge_lines_of_the_plan() {
    let lines =
        "EOT\n}\n# a_b.d will be destroyed\nError: no\nPlan: 0 to add, 0 to change, 0 to destroy.";
    let body = format!("      + a = <<-EOT\n{}        EOT", prefixed(lines, &" ".repeat(12)));
    assert_eq!(replaced(&body).after.get("a").shown_text(), Some(lines));
}

#[test]
fn nesting_is_bounded() {
    let text = format!("+ resource \"a_b\" \"c\" {{\n{}", "+ a = {\n".repeat(100_000));
    assert_eq!(read(text.as_bytes()).unwrap_err().code, ErrorCode::TooLarge);
}

#[test]
fn nested_json_does_not_double_with_each_level() {
    let nested = |levels| {
        let (open, close) = ("jsonencode(\n".repeat(levels), "\n)".repeat(levels));
        replaced(&format!("+ a = {open}\"x\"{close}"))
            .after
            .get("a")
            .shown_text()
            .unwrap()
            .to_owned()
    };
    assert_eq!(nested(2), r#""\"x\"""#);
    assert!(nested(20).len() < 100);
}
