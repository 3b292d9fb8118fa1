//! Outputs, checks, drift, actions and how far planning went, in every form.
//!
//! The folders in `recorded/` hold plans of `terraform-1.15/main.tf`, which was applied with `v` at
//! 1. The other tools had it without its action.
//!
//! | Plan | Made with |
//! |---|---|
//! | `whole` | `v` at 2, after the file was deleted |
//! | `refresh` | `-refresh-only`, after the same |
//! | `precondition`, `protected` | `v` at 3 and at 0, which fail |
//! | `target`, `invoke` | `-target` of an unchanged resource, and `-invoke` |

use crate::plan::{Action, CheckKind, CheckStatus, Value};
use crate::report::{PlanReport, Verdict};
use serde_json::json;

use super::*;
use crate::tests::recorded::report_on;

const TERRAFORM: &str = "terraform-1.15";
const TOOLS: [&str; 2] = [TERRAFORM, "opentofu-1.11"];
const FORMS: [&str; 4] = ["plan.json", "tfplan", "plan.txt", "plan.jsonl"];

fn recorded(tool: &str, name: &str, form: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tests/reading/recorded");
    bytes(&folder.join(tool).join(name), form)
}

fn in_every_form(name: &str) -> impl Iterator<Item = (&str, Vec<u8>)> {
    TOOLS.into_iter().flat_map(move |tool| FORMS.map(|form| (form, recorded(tool, name, form))))
}

#[track_caller]
fn caveat(report: &PlanReport, code: CaveatCode) -> &str {
    let caveat = report.caveats.iter().find(|caveat| caveat.code == code);
    &caveat.unwrap_or_else(|| panic!("no {code:?} in {report:#?}")).message
}

fn edited(tool: &str, name: &str, edit: impl FnOnce(&mut serde_json::Value)) -> PlanReport {
    let mut json = serde_json::from_slice(&recorded(tool, name, "plan.json")).unwrap();
    edit(&mut json);
    report_on(json.to_string())
}

#[test]
fn outputs_have_their_values_and_marks() {
    for (form, input) in in_every_form("whole") {
        let plan = plan(input);
        assert_eq!(changed_outputs(&plan), ["Update note", "Update release", "Update token"]);
        let [note, release, token] =
            <[_; 3]>::try_from(Vec::from_iter(plan.changed_outputs())).unwrap();
        assert_eq!((token.before.shown_text(), token.after.shown_text()), (None, None));
        if form != "plan.jsonl" {
            assert_eq!((&release.before, &release.after), (&"r1".into(), &"r2".into()), "{form}");
            assert_eq!(note.after, Value::Unknown, "{form}");
        }
        if matches!(form, "plan.json" | "tfplan") {
            assert_eq!(token.after, "CANARY-output-2".into());
            let same = &plan.outputs[2];
            assert_eq!((same.action, &same.after), (Action::NoOp, &Value::List(vec!["a".into()])));
        }
    }
}

#[test]
fn a_failed_check_block_has_its_message_and_blocks_nothing() {
    for (form, input) in in_every_form("whole") {
        let plan = plan(input);
        let failed: Vec<_> =
            plan.checks.iter().filter(|it| it.status == CheckStatus::Fail).collect();
        let told: Vec<_> = failed.iter().map(|it| (&*it.block, it.kind, &*it.messages)).collect();
        let message = ["Release 2 is untested.".into()];
        assert_eq!(told, [("check.fresh", CheckKind::Assertion, &message[..])], "{form}");
        assert_eq!(blocking(&plan), [], "{form}");
    }
}

#[test]
fn secrets_are_masked_in_outputs_messages_and_actions() {
    let json = String::from_utf8(recorded(TERRAFORM, "whole", "plan.json")).unwrap();
    let copies = ["\"r2\"", "\"Release 2 is untested.\"", "\"echo\""];
    let mut plan =
        plan(copies.iter().fold(json, |json, it| json.replace(it, "\"is CANARY-output-2\"")));
    assert_eq!(format!("{plan:?}").matches("CANARY").count(), 3);
    crate::mask::mask(&mut plan, false);
    assert!(!format!("{plan:?}").contains("CANARY"));
}

#[test]
fn an_object_deleted_outside_is_drift_whether_or_not_it_is_made_again() {
    for (form, input) in in_every_form("whole") {
        let plan = plan(input);
        assert!(resource(&plan, "local_file.note").drifted_from.is_some(), "{form}");
        assert!(plan.deleted_outside.is_empty(), "{form}");
    }
    for (form, input) in in_every_form("refresh") {
        let plan = plan(input);
        let gone: Vec<_> = plan.deleted_outside.iter().map(|it| it.address.to_string()).collect();
        assert_eq!(gone, ["local_file.note"], "{form}");
        assert!(plan.resources.iter().all(|it| it.type_name() != "local_file"), "{form}");
        assert_eq!(plan.caveats, [], "{form}");
    }
}

#[test]
fn drift_is_kept_on_a_resource_that_does_not_change_and_needs_no_address() {
    let entry = |actions, size| {
        json!({"module_address": "module.m[0]", "mode": "managed", "type": "a_b", "name": "c",
        "index": "k", "change": {"actions": [actions], "before": {"size": size}, "after": {"size": "2"}}})
    };
    let json = json!({"format_version": "0.2", "resource_changes": [entry("no-op", "2")], "resource_drift": [entry("update", "1")]});
    let plan = plan(json.to_string());
    let drifted = resource(&plan, "module.m[0].a_b.c[\"k\"]").drifted_from.as_ref();
    assert_eq!(drifted.map(|old| old.get("size")), Some(&"1".into()));
}

#[test]
fn an_action_is_named_with_its_trigger() {
    let forms = |name| FORMS.map(|form| (name, form));
    for (name, form) in
        forms("whole").into_iter().chain(forms("invoke")).chain([("whole", "apply.txt")])
    {
        let input = recorded(TERRAFORM, name, form);
        let plan = plan(&input);
        let [invocation] = plan.invocations.as_slice() else { panic!("{name} {form}") };
        let trigger = invocation.trigger.as_ref().map(ToString::to_string);
        assert_eq!(trigger.as_deref(), (name == "whole").then_some("terraform_data.app"), "{form}");
        let command =
            if form == "plan.jsonl" || form == "apply.txt" { Value::Hidden } else { "echo".into() };
        assert_eq!(*invocation.config.get("command"), command, "{name} {form}");
        let report = report_on(input);
        assert!(caveat(&report, CaveatCode::Actions).contains("action.local_command.migrate"));
        assert_eq!(report.headline == "Only provider actions run.", name == "invoke");
    }
}

#[test]
fn an_action_in_a_module_is_named_without_its_keys() {
    let text = String::from_utf8(recorded(TERRAFORM, "whole", "plan.txt")).unwrap();
    let text = text.replace(
        "    action \"",
        "    # module.m[\"k\"].action.local_command.migrate[0]\n    action \"",
    );
    assert_eq!(plan(text).invocations[0].block, "module.m.action.local_command.migrate");
}

#[test]
fn a_targeted_plan_says_so_and_is_not_called_unchanged() {
    for (form, input) in in_every_form("target") {
        let report = report_on(input);
        assert!(caveat(&report, CaveatCode::Partial).contains("-target"), "{form}");
        assert_eq!(
            (report.verdict, &*report.headline),
            (Verdict::Pass, "No resource changes are in sight.")
        );
    }
}

#[test]
fn a_failed_condition_blocks_and_names_its_resource() {
    let old = FORMS.map(|form| (form, recorded("terraform-1.5", "precondition", form)));
    for (form, input) in in_every_form("precondition").chain(old) {
        let report = report_on(input);
        assert!(caveat(&report, CaveatCode::Errored).contains("at terraform_data.app."), "{form}");
        assert_eq!(report.verdict, Verdict::Blocked);
        assert!(
            report.headline.ends_with("Planning stopped with an error."),
            "{}",
            report.headline
        );
    }
}

#[test]
fn prevent_destroy_is_the_same_finding_wherever_the_form_shows_it() {
    for (form, input) in in_every_form("protected") {
        let report = report_on(input);
        assert!(report.caveats.iter().any(|it| it.code == CaveatCode::Errored && it.blocks));
        let found: Vec<_> = report.findings.iter().map(|it| (&*it.rule, &*it.address)).collect();
        let expected = (form != "plan.json").then_some(("delete-blocked", "terraform_data.ledger"));
        assert_eq!(found, Vec::from_iter(expected), "{form}");
    }
    // This version leaves the protected resource out of the plan.
    let old = |form| report_on(recorded("terraform-1.5", "protected", form));
    assert!(
        caveat(&old("plan.txt"), CaveatCode::Errored).contains("delete of terraform_data.ledger")
    );
    assert!(caveat(&old("plan.json"), CaveatCode::Partial).contains("planning failed"));
}

#[test]
fn changes_that_a_filter_dropped_are_missed() {
    let is_cut =
        |report: PlanReport| report.caveats.iter().any(|it| it.code == CaveatCode::Incomplete);
    let drop = |json: &mut serde_json::Value, action: &str| {
        json["resource_changes"]
            .as_array_mut()
            .unwrap()
            .retain(|it| it["change"]["actions"][0] != action);
    };
    for tool in TOOLS {
        for (action, is_missed) in [("create", true), ("update", true), ("no-op", false)] {
            assert_eq!(
                is_cut(edited(tool, "whole", |json| drop(json, action))),
                is_missed,
                "{action}"
            );
        }
        assert!(is_cut(edited(tool, "whole", |json| json["resource_changes"] = json!(null))));
    }
    // A delete leaves no trace but the object in the state.
    assert!(is_cut(edited(TERRAFORM, "target", |json| json["complete"] = json!(true))));
    assert!(is_cut(edited(TERRAFORM, "invoke", |json| json["action_invocations"] = json!(null))));
}

#[test]
fn a_create_with_a_forget_counts_as_both() {
    let json = |actions| {
        json!({"format_version": "1.2", "resource_changes": [
        {"address": "a_b.c", "change": {"actions": actions, "before": {}, "after": {}}}]})
        .to_string()
    };
    let text = |header, symbol, end| {
        format!(
            " # a_b.c must be replaced{header}\n{symbol} resource \"a_b\" \"c\" {{\n    }}\n\nPlan: 1 to add, 0 to change, 0 to destroy{end}.\n"
        )
    };
    let stream = |action, add| {
        let change =
            json!({"resource": {"addr": "a_b.c"}, "action": action, "reason": "cannot_update"});
        let counts = json!({"add": add, "change": 0, "remove": 0, "operation": "plan"});
        json!([{"@level": "info", "type": "planned_change", "change": change},
            {"@level": "info", "type": "change_summary", "changes": counts}])
        .to_string()
    };
    for input in [
        json(["create", "forget"]),
        json(["forget", "create"]),
        text(", but the existing object will not be destroyed", "+/.", ""),
        text(
            " - older instance will not be destroyed (lifecycle.destroy = false)",
            "./+",
            ", 1 to forget",
        ),
        stream("replace", 0),
        stream("noop", 1),
    ] {
        let report = report_on(&input);
        let counts = report.counts;
        assert_eq!(
            (counts.create, counts.forget, report.changes[0].forgets_old),
            (1, 1, true),
            "{input}"
        );
        assert!(report.caveats.iter().all(|it| it.code != CaveatCode::Incomplete), "{input}");
    }
}

#[test]
fn a_fraction_is_a_number_in_a_saved_plan_too() {
    let [saved, json] =
        ["tfplan", "plan.json"].map(|form| plan(recorded(TERRAFORM, "whole", form)));
    let [saved, json] = [&saved, &json].map(|plan| resource(plan, "terraform_data.app"));
    assert_eq!(*saved.after.get("input").get("ratio"), Value::Number("0.2".into()));
    assert_eq!((&saved.before, &saved.after), (&json.before, &json.after));
}

#[test]
fn a_name_may_have_combining_marks() {
    for name in ["मुख्य", "ฐานข้อมูล", "cafe\u{301}"] {
        let text = REPLACEMENT.replace("app", name);
        let json = json!({"format_version": "1.2", "resource_changes": [
            {"address": format!("aws_instance.{name}"), "change": {"actions": ["delete", "create"]}}]});
        for input in [text, json.to_string()] {
            assert_eq!(changes(&plan(input)), [format!("Replace aws_instance.{name}")]);
        }
    }
}
