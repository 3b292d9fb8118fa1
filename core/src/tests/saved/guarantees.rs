//! What holds for every patch, of every recorded case, in every form.

use std::fs;

use crate::Options;
use crate::fix::{Proposal, Selection, Surroundings, propose, propose_in};
use crate::rules::RULES;

use super::{Files, MAIN, Saved, options_with, recorded, source_of};
use crate::tests::recorded::cases_with;

fn everything() -> Selection {
    let rules = RULES.iter().map(|rule| rule.id.to_owned()).collect();
    Selection { rules, include_unprintable: true, ..Selection::default() }
}

/// Calls `test` with each case and form that has a fix: its name, plan, source and proposal.
fn for_each_fix(test: impl Fn(&str, &[u8], &Files, &Proposal)) {
    for (form, at_least) in [("tfplan", 15), ("plan.json", 15), ("plan.txt", 10)] {
        let mut fixed = 0;
        for case in cases_with("cases", form).iter().filter(|case| case.join("tfplan").exists()) {
            let (plan, files) = (fs::read(case.join(form)).unwrap(), source_of(case));
            let proposal = propose(&plan, &options_with(&files), &everything()).unwrap();
            if !proposal.stages.is_empty() {
                test(&format!("{} {form}", case.display()), &plan, &files, &proposal);
                fixed += 1;
            }
        }
        assert!(fixed >= at_least, "only {fixed} cases have a fix as {form}");
    }
}

/// The source after the first few stages.
fn after(files: &Files, proposal: &Proposal, stages: usize) -> Files {
    let mut files = files.clone();
    for file in proposal.stages.iter().take(stages).flat_map(|stage| &stage.files) {
        assert_eq!(
            files.insert(file.path.clone(), file.after.clone()).as_ref(),
            Some(&file.before)
        );
    }
    files
}

#[test]
fn a_patch_parses_and_holds_no_placeholder() {
    for_each_fix(|name, _, _, proposal| {
        for file in proposal.stages.iter().flat_map(|stage| &stage.files) {
            assert!(
                file.after.parse::<hcl_edit::structure::Body>().is_ok(),
                "{name}:\n{}",
                file.after
            );
            for placeholder in ["(sensitive", "(known after", "(not shown", "…", "INSTANCE_ID"] {
                assert!(!file.after.contains(placeholder), "{name}:\n{}", file.after);
            }
        }
    });
}

#[test]
fn a_second_run_changes_nothing_and_later_stages_still_follow() {
    for_each_fix(|name, plan, files, proposal| {
        // A saved plan brings its own source, and the command compares the files with that.
        if name.ends_with("tfplan") {
            return;
        }
        let once = after(files, proposal, 1);
        let again = propose(plan, &options_with(&once), &everything()).unwrap_or_default();
        assert_eq!(after(&once, &again, 1), once, "{name}");
        assert_eq!(after(&once, &again, usize::MAX), after(files, proposal, usize::MAX), "{name}");
    });
}

#[test]
fn no_patch_touches_source_that_another_root_calls_unless_it_is_allowed() {
    for_each_fix(|name, plan, files, proposal| {
        let call = "module \"m\" { source = \"../prod\" }".to_owned();
        let files_around = [("staging/main.tf".to_owned(), call)].into();
        let around =
            Surroundings { root: "prod".into(), files: files_around, ..Default::default() };
        let options = options_with(files);
        let refused = propose_in(&around, plan, &options, &everything()).unwrap();
        assert!(refused.stages.iter().all(|stage| stage.files.is_empty()), "{name}");
        assert!(refused.left.iter().any(|it| it.detail.contains("staging/main.tf uses")), "{name}");
        let around = Surroundings { may_edit_shared: true, ..around };
        let allowed = propose_in(&around, plan, &options, &everything()).unwrap();
        assert_eq!(after(files, &allowed, 1), after(files, proposal, 1), "{name}");
    });
}

#[test]
fn a_module_outside_the_root_is_not_edited() {
    let plan = Saved::of("cases/mixed-ebs-module");
    assert_eq!(plan.proposal().stages[0].files[0].path, "modules/host/main.tf");
    let plan = plan.replacing(MAIN, "./modules/", "../modules/").replacing(
        "tfconfig/modules.json",
        "modules/host",
        "../modules/host",
    );
    assert!(plan.reason_left("dual-ownership").contains("../modules/host/main.tf lies outside"));
}

#[test]
fn a_list_gets_keys_only_if_the_input_shows_all_of_it() {
    let case = recorded("cases/count-shift");
    let text = fs::read_to_string(case.join("plan.txt")).unwrap();
    let fix = |text: &str| {
        propose(text.as_bytes(), &options_with(&source_of(&case)), &everything()).unwrap()
    };
    assert_eq!(fix(&text).stages[0].files[0].after.matches("moved {").count(), 3);

    let further =
        (0..4).rev().fold(text, |text, n| text.replace(&format!("[{n}]"), &format!("[{}]", n + 2)));
    let proposal = fix(&further);
    assert!(proposal.stages.is_empty(), "{proposal:#?}");
    assert!(proposal.left.iter().any(|outcome| outcome.rule == "index-shift"));
}

#[test]
fn a_masked_key_is_never_written() {
    let key = "[\"a-key-that-is-secret\"]";
    let instance = |name: &str, change| serde_json::json!({"address": format!("aws_ecr_repository.{name}{key}"), "change": change});
    let values = serde_json::json!({"name": "images"});
    let plan = serde_json::json!({"format_version": "1.2", "variables": {"token": {"value": "a-key-that-is-secret"}}, "resource_changes": [
        instance("old", serde_json::json!({"actions": ["delete"], "before": values})),
        instance("new", serde_json::json!({"actions": ["create"], "after": values})),
    ]});
    let source = "resource \"aws_ecr_repository\" \"new\" {\n  for_each = var.names\n}\n";
    let options: Options = options_with(&[("main.tf".to_owned(), source.to_owned())].into());
    let proposal = propose(plan.to_string().as_bytes(), &options, &everything()).unwrap();
    assert!(proposal.left.iter().any(|outcome| outcome.rule == "missing-move"), "{proposal:#?}");
    assert!(proposal.stages.is_empty());
}
