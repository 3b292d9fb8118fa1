//! A team's own entries: they match under any name of a type, or are remarked on.

use crate::catalog::{Catalog, Holds};
use crate::policy::Policy;
use crate::report::{CaveatCode, PlanReport};
use crate::{Options, Report, check};
use serde_json::json;

use crate::tests::rules::written::*;

const CITED: &str = "source = 'https://example.com'\nconfirmed = true";

fn under(policy: &str, changes: &[Change]) -> Report {
    let options = Options { policy: Policy::parse(policy).unwrap(), ..Options::default() };
    check(plan_of(changes).to_string().as_bytes(), &options).unwrap()
}

fn deleting(type_name: &str, policy: &str) -> PlanReport {
    under(policy, &[delete(&format!("{type_name}.a"), json!({"id": "a"}))]).plans.remove(0)
}

pub fn has_no_verdict(plan: &PlanReport) -> bool {
    plan.caveats.iter().any(|caveat| caveat.code == CaveatCode::UnknownTypes)
}

#[test]
fn a_verdict_alone_gives_a_finding_and_no_other_fact_is_one() {
    let with = |field| deleting("acme_ledger", &format!("[catalog.acme_ledger]\n{field}"));
    let data = with("holds = 'data'");
    assert_eq!(summary(&data.findings), ["error data-loss acme_ledger.a"]);
    assert_eq!(data.findings[0].reference, None);
    assert_eq!(
        summary(&with("holds = 'in-transit'").findings),
        ["warning data-loss acme_ledger.a"]
    );
    for field in ["holds = 'nothing'", "harmless = true"] {
        assert!(with(field).findings.is_empty() && !has_no_verdict(&with(field)));
    }
    let on_update = format!("[[catalog.acme_ledger.data]]\nwhat = 'x'\non_update = true\n{CITED}");
    for field in ["", "harmless = false", "forces_replacement = ['name']", &on_update] {
        assert!(has_no_verdict(&with(field)), "{field}");
    }
}

#[test]
fn what_is_in_transit_is_a_warning_at_most() {
    let policy = format!(
        "catalog.acme_queue.holds = 'in-transit'\n[[catalog.acme_queue.data]]\nwhat = 'jobs'\n{CITED}"
    );
    assert_eq!(
        summary(&deleting("acme_queue", &policy).findings),
        ["warning data-loss acme_queue.a"]
    );
    for builtin in ["google_cloud_tasks_queue", "azurerm_redis_cache"] {
        let expected = format!("warning data-loss {builtin}.a");
        assert_eq!(summary(&deleting(builtin, "").findings), [expected]);
    }
}

#[test]
fn a_pattern_does_not_lower_a_builtin_verdict() {
    let store = "azurerm_app_configuration";
    let losses = |key| deleting(store, &format!("catalog.'{key}'.harmless = true")).findings.len();
    assert_eq!((losses("azurerm_*"), losses(store)), (1, 0));
}

#[test]
fn an_entry_matches_under_any_name_of_its_type() {
    for (key, type_name) in [
        ("aws_alb", "aws_lb"),
        ("aws_lb", "aws_alb"),
        ("aws_al*", "aws_alb"),
        ("*_ledger_*", "acme_ledger_table"),
    ] {
        let policy = format!("[[catalog.'{key}'.data]]\nwhat = 'its records'\n{CITED}");
        let found = deleting(type_name, &policy).findings;
        assert!(found.iter().any(|finding| finding.message.contains("its records")), "{key}");
    }
    let policy = format!("[[catalog.acme_cert.in_use]]\nwith.aws_alb_listener = ['cert']\n{CITED}");
    let changes = [
        delete("acme_cert.a", json!({"id": "cert-0123456789"})),
        keep("aws_lb_listener.a", json!({"cert": "cert-0123456789"})),
    ];
    assert_eq!(
        summary(&under(&policy, &changes).plans[0].findings),
        ["warning in-use-delete acme_cert.a"]
    );
}

#[test]
fn the_written_layer_overrides_the_generated_one() {
    let own = "[aws_backup_selection]\nidentity = ['id']\nparents = {}\nlinks = { plan_id = 'acme_plan' }";
    let (builtin, team) = (
        Catalog::builtin(),
        Catalog::with_entries(
            toml::from_str::<crate::catalog::Entries>(own).unwrap().into_iter().collect(),
        ),
    );
    let [generated, written] = [&builtin, &team].map(|it| it.describe("aws_backup_selection"));
    assert!(generated.links().contains(&("plan_id", "aws_backup_plan")));
    assert!(written.links().contains(&("plan_id", "acme_plan")));
    assert!(!written.links().contains(&("plan_id", "aws_backup_plan")));
    assert_eq!((written.identity(), written.holds), (vec!["id"], Some(Holds::Nothing)));

    let database = builtin.describe("azurerm_mssql_database");
    assert_eq!(database.identity(), ["name", "server_id"]);
    assert_eq!(database.parents(), [("server_id", "azurerm_mssql_server")]);
    assert_eq!(builtin.describe("aws_alb").protection(), ["enable_deletion_protection"]);
    assert_eq!(builtin.describe("aws_launch_template").protection(), QUIET);
}

fn remarks(policy: &str) -> Vec<String> {
    let values = json!({"id": "a", "locked": true, "tags": {"a": "b"}, "disk": [{"size": 1}]});
    under(policy, &[delete("acme_ledger.a", values)]).notices
}

#[test]
fn an_entry_that_can_never_match_is_remarked_on() {
    let guard =
        |rest| format!("[[catalog.acme_ledger.guard]]\nkind = 'protection'\n{CITED}\n{rest}");
    let entry = |section, rest| format!("[[catalog.acme_ledger.{section}]]\n{CITED}\n{rest}");
    let table = [
        ("catalog.aws_db_instnace.holds = 'data'".into(), "did you mean `aws_db_instance`?"),
        ("catalog.acme_ledgre.holds = 'data'".into(), "did you mean `acme_ledger`?"),
        ("catalog.'aws_nothing_*'.holds = 'data'".into(), "is no type of aws"),
        ("catalog.aws_ebs_volume.harmless = true".into(), "a waiver does"),
        ("catalog.'acme_*'.aliases = ['acme_x']".into(), "cannot have `aliases`"),
        (guard("when = 'old.lokced == true'"), "did you mean `locked`?"),
        (guard("when = 'old.disk.szie > 0'"), "did you mean `size`?"),
        (guard("when = 'other.locked == true'"), "involves no other object"),
        (guard("versions = '>= 2 or so'"), "is not a range"),
        (entry("in_use", ""), "needs a type and its paths"),
        (entry("in_use", "with.aws_subnte = ['id']"), "did you mean `aws_subnet`?"),
        (entry("detach", "host = 'id'\nvolume = 'id'"), "needs `id` in `links`"),
        (entry("update", "attributes = []"), "has an empty `attributes`"),
    ];
    for (policy, expected) in table {
        let said = remarks(&policy);
        assert!(said.iter().any(|remark| remark.contains(expected)), "{policy}: {said:?}");
    }
    for sound in [
        guard("when = \"old.locked == true and old.tags.stage == 'prod' and old.disk.size > 0\""),
        guard("when = 'not old.newer_flag exists'\nversions = '2.x and later'"),
        "catalog.acme_other.holds = 'data'\ncatalog.'acme_*'.known_by = ['serial']".into(),
    ] {
        assert_eq!(remarks(&sound), QUIET, "{sound}");
    }
}

#[test]
fn a_misspelt_key_of_an_entry_is_refused() {
    let policy = format!("[[catalog.acme_ledger.data]]\nwhat = 'x'\ncopy_whne = 'y'\n{CITED}");
    assert!(Policy::parse(&policy).unwrap_err().to_string().contains("copy_whne"));
}

#[test]
fn every_key_of_the_first_catalog_format_still_works() {
    let policy = include_str!("first-format.toml");
    let changes = [
        delete("acme_journal.a", json!({"id": "a", "gigabytes": 5, "locked": true})),
        delete("acme_role_grant.a", json!({"id": "b"})),
    ];
    let plan = under(policy, &changes).plans.remove(0);
    let expected = [
        "error delete-blocked acme_journal.a",
        "warning data-loss acme_journal.a",
        "warning live-detach acme_journal.a",
    ];
    assert_eq!(summary(&plan.findings), expected);
    assert!(!has_no_verdict(&plan));
}
