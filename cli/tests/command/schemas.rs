//! The published JSON Schemas, against real reports and policies.

use std::fs;

use boon::{Compiler, Schemas};
use planlens_core::policy::Policy;
use serde_json::Value;

use crate::support::{Folder, Run, case, repository};

/// The schemas of outputs admit future keys. Here they may not, so that none goes undescribed.
pub fn validator(name: &str) -> impl Fn(&Value) -> Result<(), String> {
    let text = fs::read_to_string(repository().join("schemas").join(name)).unwrap();
    let mut schema: Value = serde_json::from_str(&text).unwrap();
    if !name.starts_with("policy") {
        close_objects(&mut schema);
    }
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("urn:planlens:schema", schema).unwrap();
    let index = compiler.compile("urn:planlens:schema", &mut schemas).unwrap();
    move |value| schemas.validate(value, index).map_err(|error| format!("{error:#}"))
}

fn close_objects(schema: &mut Value) {
    match schema {
        Value::Object(members) => {
            members.values_mut().for_each(close_objects);
            if members.contains_key("properties") {
                members.entry("additionalProperties").or_insert(false.into());
            }
        }
        Value::Array(items) => items.iter_mut().for_each(close_objects),
        _ => {}
    }
}

#[test]
fn the_report_of_every_recorded_plan_fits_the_schema() {
    let validate = validator("report.schema.json");
    let folder = Folder::new();
    let mut command = folder.command("check gone --format json --allow data-loss --allow errored");
    for entry in fs::read_dir(case("")).unwrap() {
        let files = ["plan.json", "plan.txt", "tfplan", "apply.txt"]
            .map(|file| entry.as_ref().unwrap().path().join(file));
        command.args(files.iter().filter(|file| file.is_file()));
    }
    let mut report = Run::of(&mut command).json();
    assert!(report["plans"].as_array().unwrap().len() > 100);
    validate(&report).unwrap_or_else(|problem| panic!("{problem}"));
    validate(&folder.run("check gone --format json").json()).unwrap();

    report["plans"][0]["verdict"] = "maybe".into();
    assert!(validate(&report).is_err());
}

fn as_json(value: toml::Value) -> Value {
    match value {
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(as_json).collect(),
        toml::Value::Table(table) => {
            table.into_iter().map(|(key, value)| (key, as_json(value))).collect()
        }
        scalar => serde_json::to_value(scalar).unwrap(),
    }
}

#[test]
fn the_schema_and_the_parser_agree_on_policies() {
    let validate = validator("policy.schema.json");
    let read = |path| fs::read_to_string(repository().join(path)).unwrap();
    let (manual, example) = (read("docs/policy.md"), read("examples/planlens.toml"));
    let in_manual =
        manual.split("```toml\n").skip(1).map(|block| block.split("```").next().unwrap());
    let central = read("docs/organisation.md");
    let central = central.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    for policy in in_manual.chain([example.as_str(), central]) {
        Policy::parse(policy).unwrap();
        validate(&as_json(toml::from_str(policy).unwrap())).unwrap();
    }
    for policy in [
        "version = 2",
        "failon = 'never'",
        "severity.data-loss = 'fatal'",
        "waiver = [{ rule = 'data-loss', reason = ' ' }]",
        "rule = [{ id = 'a', message = 'm', when.action = [] }]",
        "rule = [{ id = 'a b', message = 'm', when = {} }]",
        "catalog.acme_box.data = [{ what = 'all' }]",
    ] {
        assert!(Policy::parse(policy).is_err(), "{policy}");
        assert!(validate(&as_json(toml::from_str(policy).unwrap())).is_err(), "{policy}");
    }
}

#[test]
fn every_built_in_catalog_file_is_a_valid_catalog_table() {
    let validate = validator("policy.schema.json");
    for provider in fs::read_dir(repository().join("core/catalog")).unwrap() {
        for file in walkdir::WalkDir::new(provider.unwrap().path()) {
            let path = file.unwrap().into_path();
            let is_other = ["verdicts.toml", "kinds.toml", "providers.toml"]
                .iter()
                .any(|it| path.ends_with(it));
            if !is_other && path.extension().is_some_and(|extension| extension == "toml") {
                let catalog = as_json(toml::from_str(&fs::read_to_string(&path).unwrap()).unwrap());
                validate(&serde_json::json!({"catalog": catalog}))
                    .unwrap_or_else(|problem| panic!("{path:?}: {problem}"));
            }
        }
    }
}
