//! What the source adds: links, settings and locations.

use std::convert::Infallible;
use std::fs;

use planlens_core::plan::{Config, Reference};
use planlens_core::report::{CaveatCode, Location, OrderQuality, PlanReport};
use planlens_core::source::Sources;
use planlens_core::{Options, read};

use super::{MAIN, Saved, recorded, report};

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
    let folder = recorded(case);
    let main = if folder.join("after.tf").exists() { "after.tf" } else { "before.tf" };
    let sources = Sources::gather(None, |module| {
        let entries = fs::read_dir(folder.join(module)).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let loaded = names
            .filter(|name| Sources::is_source_file(name) && (!module.is_empty() || name == main));
        let text = |name: &str| edit(fs::read_to_string(folder.join(module).join(name)).unwrap());
        Ok::<_, Infallible>(
            loaded.map(|name| (name.replace(main, "main.tf"), text(&name))).collect(),
        )
    });
    let options = Options { sources: Some(sources.unwrap().into()), ..Options::default() };
    report(&fs::read(folder.join("plan.json")).unwrap(), &options)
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
