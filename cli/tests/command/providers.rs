//! Rules that go by an object's provider configuration.

use crate::support::{Folder, rule};

/// The topics that a condition matches in one form of the plan, with `?` where it cannot tell.
fn matched(form: &str, when: &str) -> String {
    let folder = Folder::new()
        .with_copy("plan.json", &format!("../policy/two-provider-configurations/{form}"));
    let findings = folder.with_policy(&rule(&format!("when.{when}"))).findings("");
    let ours = findings.iter().filter(|finding| finding["rule"] == "ours").map(|finding| {
        let name = finding["address"].as_str().unwrap().replace("aws_sns_topic.", "");
        if finding["certainty"] == "possible" { name + "?" } else { name }
    });
    let mut names = Vec::from_iter(ours);
    names.sort();
    names.join(" ")
}

#[test]
fn a_configuration_is_told_by_its_name_or_its_arguments() {
    let (all, but_removed) =
        ("module.alerts.this prod retired", "module.alerts.this prod retired?");
    for (when, saved, json) in [
        ("provider = 'aws.prod'", all, but_removed),
        ("provider = 'aws'", "dev", "dev retired?"),
        ("provider = 'google*'", "", ""),
        ("provider_config.region = 'us-*'", all, all),
        ("provider_config.allowed_account_ids = '1234*'", all, but_removed),
        ("provider_config.max_retries = 3", all, "module.alerts.this? prod? retired?"),
    ] {
        assert_eq!([matched("tfplan", when), matched("plan.json", when)], [saved, json], "{when}");
    }
}

#[test]
fn text_does_not_show_the_configuration() {
    assert_eq!(
        matched("plan.txt", "provider = 'aws.prod'"),
        "dev? module.alerts.this? prod? retired?"
    );
}
