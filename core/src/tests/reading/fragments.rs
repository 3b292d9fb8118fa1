//! Parts of plans, as people paste them.

use crate::plan::Value;

use super::*;

#[test]
fn a_part_is_reported_and_marked_incomplete() {
    let without = |part: &str| REPLACEMENT.replace(part, "");
    for text in [
        without("Plan: 1 to add, 0 to change, 1 to destroy."),
        without("    }\n\n"),
        without("        EOT\n"),
        without("      ~ tags      = {\n"),
        REPLACEMENT.replace("1 to add", "7 to add"),
        REPLACEMENT.replace("Plan: ", "Plan: 1 to import, "),
        REPLACEMENT.replace("      ~ tags ", "[... more of the same]\n      ~ tags "),
        REPLACEMENT.replace("# (9 unchanged attributes hidden)", "# ..."),
        REPLACEMENT[..REPLACEMENT.find("ami-2").unwrap()].into(),
        "  # aws_instance.app must be replaced".into(),
    ] {
        let plan = plan(&text);
        assert_eq!(changes(&plan), ["Replace aws_instance.app"], "{text}");
        assert_eq!(blocking(&plan), [CaveatCode::Incomplete], "{text}");
    }
}

#[test]
fn what_a_cut_may_have_taken_is_hidden_rather_than_absent() {
    for text in [
        "-/+ resource \"a_b\" \"c\" {\n  ~ x = 1 -> 2",
        "-/+ a_b.c\n  x: \"1\" => \"2\"\n[removed]\n  z: \"1\" => \"1\"\nPlan: 1 to add, 0 to change, 1 to destroy.",
    ] {
        let plan = plan(text);
        assert_eq!(*plan.resources[0].before.get("y"), Value::Hidden);
        assert_eq!(blocking(&plan), [CaveatCode::Incomplete]);
    }
}

#[test]
fn a_plan_is_read_without_its_indentation_or_its_header() {
    let flush: String = REPLACEMENT.lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
    for text in [
        flush,
        REPLACEMENT.replace("  # aws_instance.app must be replaced\n", ""),
        REPLACEMENT.replace("  # aws_instance.app must", "aws_instance.app must"),
        REPLACEMENT.replace("# aws_instance.app", "# module.<redacted>.aws_instance.app"),
        REPLACEMENT.replace('\n', "\n\n"),
        REPLACEMENT.replace("    ", "\t"),
    ] {
        let plan = plan(&text);
        assert_eq!(forcing(resource(&plan, "aws_instance.app")), ["ami"], "{text}");
        assert_eq!(blocking(&plan), [], "{text}");
    }
}

#[test]
fn a_header_and_its_forcing_attribute_are_enough_to_tell_the_cause() {
    for text in [
        "# a_b.c must be replaced\n...\n  ~ ami = \"x\" -> \"y\" # forces replacement\n...",
        "-/+ a_b.c\n  ami: redacted => \"y\" (forces new resource)",
    ] {
        let plan = plan(text);
        let read = &plan.resources[0];
        assert_eq!(
            (forcing(read), read.after.get("ami").shown_text()),
            (vec!["ami".into()], Some("y"))
        );
        assert_eq!(blocking(&plan), [CaveatCode::Incomplete]);
    }
}

#[test]
fn the_prose_and_configuration_of_a_bug_report_are_passed_over() {
    let plan = plan(format!(
        "### Versions\nTerraform v1.6.2\n+ provider.aws v5.1.0\n- main.tf\n* aws_instance.app: my server\n\n\
         ```hcl\nresource \"aws_instance\" \"app\" {{\n  ami = var.ami\n}}\n```\n\
         ```\n{REPLACEMENT}```\nWhy? I only touched\n- aws_instance.other\n"
    ));
    assert_eq!(
        (changes(&plan), blocking(&plan)),
        (vec!["Replace aws_instance.app".into()], vec![])
    );
    assert_eq!(plan.tool.version, Some((1, 6)));
}
