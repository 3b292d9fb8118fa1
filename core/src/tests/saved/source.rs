//! What the source adds: links, settings and locations.

use std::fs;

use crate::plan::{Address, Config, Reference};
use crate::report::{CaveatCode, Finding, Location, OrderQuality, PlanReport};
use crate::{Options, read};

use super::{MAIN, Saved, options_with, recorded, report, source_of};
use crate::tests::recorded::cases_with;

fn config(plan: &Saved) -> Config {
    read::read(&plan.bytes()).unwrap().remove(0).config.unwrap()
}

fn at(file: &str, line: u32) -> Option<Location> {
    Some(Location { file: file.into(), line })
}

#[test]
fn changes_are_located_in_both_syntaxes_and_name_whom_they_inherit_from() {
    let report = Saved::of("order/source-only").report();
    let change = |address| report.changes.iter().find(|it| it.address == address).unwrap();
    let first = change("module.outer.terraform_data.first");
    assert_eq!(first.location, at("modules/outer/main.tf.json", 8));
    assert_eq!(first.create_before_destroy_from.as_deref(), Some("terraform_data.create_first"));
    assert_eq!(change("terraform_data.base").location, at("main.tf", 9));
    assert_eq!(change("terraform_data.triggered").root_causes, ["terraform_data.base"]);
}

#[test]
fn dynamic_blocks_keep_their_references_but_not_their_iterators() {
    let source = r#"
        resource "a_b" "c" {
          dynamic "rule" {
            for_each = local.rules
            iterator = it
            content { target = [it.value, a_b.d[0].id] }
          }
          lifecycle { ignore_changes = [tags["Name"], ami] }
        }"#;
    let config = config(&Saved::of("cases/tainted").with(MAIN, source));
    let block = &config.root.resources["a_b.c"];
    let arguments =
        block.arguments.iter().map(|it| (it.path.as_str(), it.expression.references.clone()));
    let expected = [("rule", "local.rules"), ("rule.target", "a_b.d[0].id")];
    assert!(
        arguments.eq(expected.map(|(path, text)| (path, vec![Reference::parse(text).unwrap()])))
    );
    assert_eq!(block.lifecycle.ignore_changes, ["tags.Name", "ami"]);
}

#[test]
fn a_module_uses_the_provider_that_its_call_passes() {
    let plan = Saved::of("cases/inline-disk-added");
    let provider = |plan| {
        config(plan).root.calls["app"].module.resources["aws_instance.this"].provider.clone()
    };
    assert_eq!(provider(&plan), "aws");
    let passed =
        plan.clone().replacing(MAIN, "  disks", "  providers = { aws = aws.west }\n  disks");
    assert_eq!(provider(&passed), "aws.west");
}

#[test]
fn source_that_cannot_be_parsed_is_a_caveat_that_quotes_none_of_it() {
    let deep = format!("{{\"locals\":\n{{\"a\":{}", "[".repeat(100_000));
    for (name, text) in [("bad.tf", "\npassword = \"CANARY"), ("deep.tf.json", deep.as_str())] {
        let report = Saved::of("cases/cascade").with(&format!("tfconfig/m-/{name}"), text).report();
        let caveat = report.caveats.iter().find(|it| it.code == CaveatCode::Source).unwrap();
        assert!(caveat.message.contains(&format!("{name} (line 2)")), "{}", caveat.message);
        assert!(!caveat.message.contains("CANARY"));
        assert_ne!(report.order, OrderQuality::Exact);
    }
}

#[test]
fn a_module_that_calls_itself_ends() {
    let source = "module \"a\" { source = \"./\" }\nmodule \"b\" { source = \"./\" }\n";
    assert!(!config(&Saved::of("cases/tainted").with(MAIN, source)).from_source);
}

/// The JSON plan of a case, with its source after `edit`.
fn with_source(case: &str, edit: impl Fn(String) -> String) -> PlanReport {
    form_with_source(case, "plan.json", edit)
}

fn form_with_source(case: &str, form: &str, edit: impl Fn(String) -> String) -> PlanReport {
    let mut files = source_of(&recorded(case));
    files.values_mut().for_each(|text| *text = edit(text.clone()));
    report(&fs::read(recorded(case).join(form)).unwrap(), &options_with(&files))
}

fn source_caveat(report: &PlanReport) -> &str {
    let caveat = report.caveats.iter().find(|it| it.code == CaveatCode::Source);
    caveat.map_or("", |caveat| &caveat.message)
}

#[test]
fn a_json_plan_takes_its_locations_from_a_folder() {
    for case in
        ["cases/cascade", "cases/inline-disk-added", "cases/mixed-rules", "order/source-only"]
    {
        let locations = |report: PlanReport| {
            let findings = report.findings.into_iter().map(|finding| finding.location);
            report
                .changes
                .into_iter()
                .map(|change| change.location)
                .chain(findings)
                .collect::<Vec<_>>()
        };
        let report = with_source(case, |text| text);
        assert!(
            report.caveats.iter().all(|it| it.code != CaveatCode::Source),
            "{:?}",
            report.caveats
        );
        assert_eq!(locations(report), locations(Saved::of(case).report()), "{case}");
    }
}

#[test]
fn source_from_another_commit_is_a_caveat() {
    let report =
        with_source("cases/launch-config-in-use", |text| text.replace("t3.small", "t3.large"));
    let caveat = report.caveats.iter().find(|it| it.code == CaveatCode::Source).unwrap();
    assert!(caveat.message.contains("aws_launch_configuration.agent"));
    assert_eq!(report.changes[0].location, at("main.tf", 11));
}

#[test]
fn the_planned_source_never_differs() {
    for form in ["plan.json", "plan.txt"] {
        for case in cases_with("cases", form).iter().filter(|case| case.join("tfplan").exists()) {
            let report =
                report(&fs::read(case.join(form)).unwrap(), &options_with(&source_of(case)));
            assert!(
                !source_caveat(&report).contains("differs"),
                "{case:?} {form}: {}",
                source_caveat(&report)
            );
        }
    }
}

#[test]
fn a_later_edit_is_noticed_and_leaves_the_findings_as_they_were() {
    let name = "  name          = \"agent\"\n";
    let with = |line: &str| format!("{name}  {line}\n");
    let (both, json) = (&["plan.json", "plan.txt"][..], &["plan.json"][..]);
    let agent = "cases/launch-config-in-use";
    for (case, forms, old, new) in [
        (agent, both, name, with("lifecycle { create_before_destroy = true }")),
        (agent, both, name, with("lifecycle { prevent_destroy = true }")),
        (agent, both, name, with("lifecycle { ignore_changes = [image_id] }")),
        (agent, both, name, with("lifecycle { ignore_changes = all }")),
        (agent, both, "ami-12c6146b", "ami-1".into()),
        (
            agent,
            both,
            "\"aws_launch_configuration\" \"agent\"",
            "\"aws_launch_configuration\" \"other\"".into(),
        ),
        (agent, json, name, with("depends_on = [aws_subnet.a]")),
        (agent, json, name, with("provisioner \"local-exec\" { when = destroy }")),
        (agent, json, name, format!("{name}}}\nresource \"a_b\" \"c\" {{\n")),
        (
            "cases/mixed-rules",
            both,
            "  ingress {",
            "  lifecycle { ignore_changes = [ingress] }\n  ingress {".into(),
        ),
        ("cases/mixed-rules", json, "443", "444".into()),
        ("cases/count-shift", both, "count ", "# count ".into()),
    ] {
        for form in forms {
            let edited = form_with_source(case, form, |text| text.replace(old, &new));
            assert!(source_caveat(&edited).contains("differs"), "{form}: {new}");
            let mut findings = edited.findings;
            findings.iter_mut().for_each(|finding| finding.location = None);
            let alone = report(&fs::read(recorded(case).join(form)).unwrap(), &Options::default());
            assert_eq!(findings, alone.findings, "{form}: {new}");
        }
    }
}

#[test]
fn source_that_differs_still_locates_the_findings_of_text() {
    let report = form_with_source("cases/launch-config-in-use", "plan.txt", |text| {
        text.replace("ami-12c6146b", "ami-1")
    });
    assert_eq!(report.findings[0].location, at("main.tf", 11));
}

#[test]
fn no_setting_in_the_source_lowers_a_finding() {
    let mut restored = 0;
    for setting in ["ignore_changes = all", "create_before_destroy = true"] {
        for case in
            cases_with("cases", "plan.json").iter().filter(|case| case.join("tfplan").exists())
        {
            let plan = fs::read(case.join("plan.json")).unwrap();
            let alone = report(&plan, &Options::default());
            let Some(finding) = alone.findings.iter().find(|finding| finding.blocks) else {
                continue;
            };
            let address = Address::parse(&finding.address).unwrap();
            let heading = format!("\"{}\" \"{}\" {{\n", address.type_name, address.name);
            let mut files = source_of(case);
            for text in files.values_mut() {
                *text = text.replace(&heading, &format!("{heading}  lifecycle {{ {setting} }}\n"));
            }
            let edited = report(&plan, &options_with(&files));
            let is_same =
                |it: &Finding| (&it.rule, &it.address) == (&finding.rule, &finding.address);
            assert!(
                edited.findings.iter().any(|it| is_same(it) && it.blocks),
                "{case:?}: {setting}"
            );
            assert_eq!(edited.verdict, alone.verdict);
            restored += usize::from(source_caveat(&edited).contains("so that stands"));
        }
    }
    assert!(restored > 0, "no case has an edit that cannot be noticed");
}
