//! Logs of applies that failed, hung or finished.

use crate::plan::Outcome;
use crate::report::InputForm;

use super::*;

pub const OLD_LOG: &str = r#"module.ci.aws_launch_configuration.pool: Refreshing state... (ID: pool-7)
module.ci.aws_eip.out.0: Destroying... (ID: eipalloc-9)
module.ci.aws_launch_configuration.pool: Destroying... (ID: pool-7)
module.ci.aws_eip.out.0: Destruction complete after 1s
module.ci.aws_eip.out.0: Creating...
  vpc: "" => "true"
module.ci.aws_eip.out.0: Still creating... (1m10s elapsed)

Error: Error applying plan:

1 error(s) occurred:

* module.ci.aws_launch_configuration.pool (destroy): 1 error(s) occurred:

* aws_launch_configuration.pool: ResourceInUse: still attached
	status code: 400

Terraform does not automatically rollback in the face of errors.
"#;

/// Each step as `op address: outcome`, then the errors that belong to none.
fn steps(plan: &Plan) -> Vec<String> {
    let log = plan.apply_log.as_ref().unwrap();
    let steps = log.steps.iter().map(|step| {
        let outcome = match &step.outcome {
            Outcome::Done => "done".into(),
            Outcome::Running { seconds } => format!("{seconds}s"),
            Outcome::Failed(message) => message.lines().next().unwrap().to_owned(),
        };
        format!("{} {}: {outcome}", step.op.as_str(), plan.resources[step.resource].address)
    });
    steps.chain(log.other_errors.iter().map(|error| error.message.clone())).collect()
}

#[test]
fn an_old_log_alone_gives_its_resources_and_steps() {
    let plan = plan(OLD_LOG);
    assert_eq!(
        steps(&plan),
        [
            "delete module.ci.aws_eip.out[0]: done",
            "delete module.ci.aws_launch_configuration.pool: ResourceInUse: still attached status code: 400",
            "create module.ci.aws_eip.out[0]: 70s",
        ]
    );
    assert_eq!(changes(&plan)[1], "Replace module.ci.aws_eip.out[0]");
    assert_eq!(resource(&plan, "module.ci.aws_eip.out[0]").after.get("vpc").as_bool(), Some(true));
    assert_eq!(blocking(&plan), [CaveatCode::Incomplete, CaveatCode::Errored]);
}

#[test]
fn a_real_failed_apply_is_read_as_text_and_as_a_stream() {
    for log in [
        include_str!("recorded/failed-apply-opentofu.txt"),
        include_str!("recorded/failed-apply-stream.jsonl"),
    ] {
        let plan = plan(log);
        let (done, failed): (Vec<_>, Vec<_>) =
            steps(&plan).into_iter().partition(|s| s.ends_with("done"));
        assert_eq!(failed, ["create terraform_data.bad[0]: local-exec provisioner error"]);
        assert_eq!((done.len(), changes(&plan).len()), (5, 4));
        assert_eq!((plan.input, blocking(&plan)), (InputForm::ApplyLog, vec![CaveatCode::Errored]));
    }
}

#[test]
fn every_recorded_log_fits_its_plan_and_has_each_error_placed() {
    for case in cases_with(&["plan.txt", "apply.txt"]) {
        let [text, log] = ["plan.txt", "apply.txt"].map(|file| bytes(&case, file));
        let finished = String::from_utf8_lossy(&log).contains("complete! Resources:");
        let (before, applied) = (plan(&text), plan([&text[..], &log].concat()));
        assert_eq!(changes(&applied), changes(&before), "{case:?}");
        assert_eq!(blocking(&applied).is_empty(), finished, "{case:?}");
        let unplaced = applied.apply_log.unwrap().other_errors;
        assert!(
            unplaced.iter().all(|error| error.message == "execution halted"),
            "{case:?}: {unplaced:?}"
        );
        assert_eq!(blocking(&plan(&log)).is_empty(), finished, "{case:?}");
    }
}

#[test]
fn an_error_without_an_address_finds_its_step() {
    let running = "aws_security_group.a: Destroying... [id=sg-1]\naws_security_group.b: Destroying... [id=sg-2]\n\
                   aws_volume_attachment.c: Destroying... [id=vai-3]\naws_instance.d: Creating...\n";
    for (error, culprits) in [
        ("│ Error: deleting Security Group (sg-2): DependencyViolation", "b"),
        ("Γöé Error: waiting for Volume (vol-4) to detach from Instance (i-5)", "c"),
        ("Error: denied\n\n  on main.tf line 3, in resource \"aws_instance\" \"d\":", "d"),
        ("Error: security group is busy\nError: security group is busy", "ab"),
        ("Error: security group is busy", ""),
        ("Error: execution halted", ""),
    ] {
        let plan = plan(format!("{running}{error}"));
        let steps = plan.apply_log.iter().flat_map(|log| &log.steps);
        let failed = steps.filter(|step| matches!(step.outcome, Outcome::Failed(_)));
        let names: String =
            failed.map(|step| &*plan.resources[step.resource].address.name).collect();
        assert_eq!(names, culprits, "{error}");
    }
}

#[test]
fn an_error_stands_for_a_step_whose_lines_were_left_out() {
    for (text, step) in [
        (format!("{REPLACEMENT}Error: terminating (i-0a1b2c3d)"), "delete aws_instance.app: terminating (i-0a1b2c3d)"),
        ("│ Error: creating role\n│\n│   with aws_iam_role.ci,".into(), "create aws_iam_role.ci: creating role"),
        ("* a_b.c (deposed #0): ResourceInUse: busy".into(), "delete a_b.c: ResourceInUse: busy"),
        ("a_b.c: Destroying...\na_b.c: Error: busy\nError applying plan:\n\n1 error(s) occurred:\n\n* busy".into(), "delete a_b.c: busy"),
    ] {
        assert_eq!(steps(&plan(text)), [step]);
    }
}

#[test]
fn a_hanging_apply_is_not_a_pass() {
    let again = "aws_instance.app: Refreshing state... [id=i-0a1b2c3d]\n";
    let plan = plan(format!(
        "{REPLACEMENT}{again}aws_instance.app: Still destroying... [id=i-0a1b2c3d, 01h02m03s elapsed]"
    ));
    assert_eq!(steps(&plan), ["delete aws_instance.app: 3723s"]);
    assert_eq!(blocking(&plan), [CaveatCode::Incomplete]);
}

#[test]
fn a_bullet_behind_a_box_or_a_heading_is_the_steps_error() {
    for line in ["│ * ResourceInUse: still attached", "Error: * ResourceInUse: still attached"] {
        let log = format!("aws_launch_configuration.a: Destroying... [id=a]\n\n{line}\n");
        let plan = crate::read::read(log.as_bytes()).unwrap().remove(0);
        let outcome = &plan.apply_log.unwrap().steps[0].outcome;
        assert!(matches!(outcome, Outcome::Failed(why) if why.contains("ResourceInUse")), "{line}");
    }
}

#[test]
fn a_warning_that_quotes_an_error_is_no_error() {
    let boxed = |kind| format!("╷\n│ {kind}: Cache not written\n│\n│ Error: it is read-only\n╵\n");
    let record = |text: &str| {
        format!("{{\"time\":\"t\",\"level\":\"error\",\"msg\":{}}}\n", serde_json::json!(text))
    };
    let plain = |kind| format!("\n{kind}: Cache not written\n\nError: it is read-only\n\n");
    let layouts: [&dyn Fn(&'static str) -> String; 6] = [
        &boxed,
        &plain,
        &|kind| record(&boxed(kind)),
        &|kind| record(&plain(kind)),
        &|kind| boxed(kind).lines().map(record).collect(),
        &|kind| prefixed(&boxed(kind), "time=t level=error msg="),
    ];
    for layout in layouts {
        let before_plan = |text: String| blocking(&plan(text + REPLACEMENT));
        assert_eq!(before_plan(layout("Warning")), [], "{}", layout("Warning"));
        assert_eq!(before_plan(layout("Error")), [CaveatCode::Errored]);
        assert_eq!(before_plan(layout("Warning") + &layout("Error")), [CaveatCode::Errored]);
    }
    let unclosed = format!("{REPLACEMENT}│ Warning: Old\n│\n│ Error: No lock\n");
    assert_eq!(blocking(&plan(unclosed)), [CaveatCode::Errored]);
}

#[test]
fn a_failed_apply_names_its_step_whatever_the_error_says() {
    let told = |done: &str| {
        let log = format!(
            "a_b.c: Destroying... [id=1]\na_b.d: Destroying... [id=2]\n{done}╷\n│ Error: no\n╵\n"
        );
        let caveats = crate::tests::recorded::report_on(log).caveats;
        caveats.into_iter().find(|it| it.code == CaveatCode::Errored).unwrap().message
    };
    let one = told("a_b.c: Destruction complete after 1s\n");
    assert!(one.ends_with("It failed at the delete of a_b.d (step 1)."), "{one}");
    let either = "It did not finish the delete of a_b.c (step 1) and the delete of a_b.d (step 1).";
    assert!(told("").ends_with(either), "{}", told(""));
}
