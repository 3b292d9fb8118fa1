use crate::report::{CauseKind, Change, DiffKind, LinkReason};
use serde_json::{Value, json};

use super::{change, entry, replaced, report, wired};
use crate::tests::recorded::{case_file, report_on};

#[test]
fn forcing_goes_down_to_the_element_with_or_without_replace_paths() {
    for case in ["mixed-ebs/plan.json", "v012-mixed-ebs/plan.json", "mixed-ebs/plan.txt"] {
        let report = report_on(case_file(case));
        let instance = change(&report, "aws_instance.db");
        assert_eq!(instance.forced_by, ["ebs_block_device[\"/dev/sdg\"]"], "{case}");
        let disks: Vec<_> =
            instance.diff[0].children.iter().map(|row| (row.kind, row.forces)).collect();
        assert_eq!(disks[..2], [(DiffKind::Removed, true), (DiffKind::Computed, false)], "{case}");
        assert_eq!(
            change(&report, "aws_volume_attachment.data").forced_by,
            ["instance_id"],
            "{case}"
        );
    }
}

#[test]
fn set_elements_are_paired_by_key_before_a_field_is_blamed() {
    let disk = |device: &str, size: u32| json!({"device_name": device, "volume_size": size});
    let (old, new) = (
        json!([disk("/dev/a", 1), disk("/dev/b", 2)]),
        json!([disk("/dev/b", 3), disk("/dev/a", 1)]),
    );
    let report =
        report(&[replaced("aws_instance.a", "i-1", "ebs_block_device", old, new)], json!({}));
    assert_eq!(report.changes[0].forced_by, ["ebs_block_device[\"/dev/b\"].volume_size"]);
}

#[test]
fn a_cascade_is_followed_through_locals_outputs_and_keyed_modules() {
    let report = report_on(case_file("cascade/plan.json"));
    let instance = change(&report, "module.app[\"b\"].aws_instance.this");
    assert_eq!(
        instance.causes[0].from.as_deref(),
        Some("module.network.aws_subnet.private[\"b\"]")
    );
    assert_eq!(instance.causes.len(), 1);
    assert!(
        report.changes.iter().all(|change| change.root_causes == ["module.network.aws_vpc.this"])
    );
    let through_local =
        report.dependencies.iter().find(|link| link.from.ends_with("private[\"a\"]")).unwrap();
    assert_eq!(
        (through_local.reason, through_local.attribute.as_deref()),
        (LinkReason::MatchingId, Some("vpc_id"))
    );
}

#[test]
fn an_indexed_reference_blames_only_the_instance_that_it_held() {
    let host = |n: u32| {
        replaced(&format!("t.host[{n}]"), &format!("i-0000000{n}"), "image", json!("a"), json!("b"))
    };
    let disk = replaced("t.disk[0]", "d", "host", json!("i-00000001"), Value::Null);
    let wiring =
        wired(&[("t.host", "image", &[]), ("t.disk", "host", &["t.host", "count.index"])], &[]);
    assert_eq!(
        change(&report(&[host(0), host(1), disk], wiring), "t.disk[0]").root_causes,
        ["t.host[1]"]
    );
}

#[test]
fn a_known_new_name_is_traced_to_where_it_was_edited() {
    let changes = [
        replaced("t.group", "g", "name", json!("old"), json!("new")),
        replaced("t.member", "m", "group", json!("team/old"), json!("team/new")),
    ];
    let wiring = wired(
        &[("t.group", "name", &[]), ("t.member", "group", &["t.group.name", "t.group"])],
        &[],
    );
    assert_eq!(change(&report(&changes, wiring), "t.member").root_causes, ["t.group"]);
}

#[test]
fn an_unknown_behind_a_local_is_put_down_to_the_stored_dependency() {
    let changes = [
        replaced("t.host", "h", "image", json!("a"), json!("b")),
        replaced("t.disk", "d", "zone", json!("z"), Value::Null),
    ];
    let root_of_disk = |references: &[&str]| {
        let wiring = wired(
            &[("t.host", "image", &[]), ("t.disk", "zone", references)],
            &[("t.host", &[]), ("t.disk", &["t.host"])],
        );
        let disk = change(&report(&changes, wiring), "t.disk").clone();
        (disk.root_causes[0].clone(), disk.causes[0].kind)
    };
    assert_eq!(root_of_disk(&["local.zone"]), ("t.host".to_owned(), CauseKind::Upstream));
    assert_eq!(
        root_of_disk(&[]),
        ("t.disk".to_owned(), CauseKind::Unknown),
        "a bare function call has no source"
    );
}

#[test]
fn a_requested_replacement_keeps_its_other_cause() {
    let mut requested = replaced("t.a", "1", "image", json!("a"), json!("b"));
    requested["action_reason"] = json!("replace_by_request");
    let kinds: Vec<_> =
        report(&[requested], json!({})).changes[0].causes.iter().map(|cause| cause.kind).collect();
    assert_eq!(kinds, [CauseKind::Requested, CauseKind::Edit]);
}

#[test]
fn an_unmarked_replacement_of_an_unknown_type_names_suspects_and_no_culprit() {
    let unmarked = entry(
        "t.a",
        json!({"actions": ["delete", "create"], "before": {"x": "1"}, "after": {"x": "2"}}),
    );
    let report = report(&[unmarked], json!({}));
    assert_eq!(
        (report.changes[0].forced_by.len(), report.changes[0].causes[0].kind),
        (0, CauseKind::Unseen)
    );
    assert_eq!(report.changes[0].causes[0].attribute.as_deref(), Some("x"));
}

#[test]
fn json_in_a_string_is_compared_member_by_member() {
    let policy = |effect: &str| json!(json!({"Version": "1", "Effect": effect}).to_string());
    let report =
        report(&[replaced("t.a", "1", "policy", policy("Allow"), policy("Deny"))], json!({}));
    let row = &report.changes[0].diff[0];
    let members: Vec<_> = row.children.iter().map(|row| (row.name.as_str(), row.kind)).collect();
    assert!(row.json && row.forces);
    assert_eq!(members, [("Effect", DiffKind::Changed)]);
    assert_eq!(report.changes[0].diff_folded, 1);
}

#[test]
fn text_finds_the_same_root_causes_as_json() {
    for case in
        ["cascade", "launch-config-rolling-group", "volume-follows-instance", "mixed-ebs-module"]
    {
        let roots = |form: &str| {
            let changes = report_on(case_file(&format!("{case}/{form}"))).changes.into_iter();
            let replaced = changes.filter(|change| !change.forced_by.is_empty());
            replaced.map(|change| (change.address, change.root_causes)).collect::<Vec<_>>()
        };
        assert_eq!(roots("plan.txt"), roots("plan.json"), "{case}");
    }
}

#[test]
fn a_zero_that_goes_away_is_removed_and_one_that_turns_null_is_not_a_change() {
    let change = json!({"actions": ["update"], "before": {"flag": false, "list": ["0"]}, "after": {"list": ["1"]}});
    let Change { diff, diff_folded, .. } =
        report(&[entry("t.a", change)], json!({})).changes.remove(0);
    let elements: Vec<_> = diff[0].children.iter().map(|row| row.kind).collect();
    assert_eq!(
        (diff.len(), diff_folded, elements),
        (1, 1, vec![DiffKind::Removed, DiffKind::Added])
    );
}

#[test]
fn an_id_is_matched_in_each_spelling_that_its_cloud_uses() {
    let network = "projects/p1/global/networks/main";
    for (id, held) in [
        ("/subscriptions/s1/resourceGroups/App", "/subscriptions/s1/resourcegroups/app".to_owned()),
        (network, format!("https://www.googleapis.com/compute/v1/{network}")),
    ] {
        let owner = replaced("t.owner", id, "name", json!("a"), json!("b"));
        let holder = replaced("t.holder", "h-1", "parent", json!(held), Value::Null);
        let report = report(&[owner, holder], json!({}));
        assert_eq!(change(&report, "t.holder").root_causes, ["t.owner"], "{held}");
    }
}

/// Each cause of an update from `now` to `planned`, where the state had `saved` before the refresh.
fn causes_after_drift(saved: Value, now: Value, planned: Value) -> Vec<(String, CauseKind)> {
    let update = |before: &Value, after: &Value| {
        let change = json!({"actions": ["update"], "before": before, "after": after});
        json!([{"address": "acme_thing.x", "change": change}])
    };
    let plan = json!({
        "format_version": "1.2",
        "resource_drift": update(&saved, &now),
        "resource_changes": update(&now, &planned),
    });
    let causes = report_on(plan.to_string()).changes.remove(0).causes.into_iter();
    causes.map(|cause| (cause.attribute.unwrap(), cause.kind)).collect()
}

#[test]
fn drift_and_edits_in_one_map_are_told_apart() {
    let causes = causes_after_drift(
        json!({"tags": {"a.io/back": "1", "edited": "1", "lost": "1", "twice": "1", "unset": "1"}}),
        json!({"tags": {"a.io/back": "2", "edited": "1", "foreign": "1", "twice": "2", "unset": "2"}}),
        json!({"tags": {"a.io/back": "1", "edited": "2", "lost": "1", "new": "1", "twice": "3"}}),
    );
    let of_kind =
        |kind| Vec::from_iter(causes.iter().filter(|it| it.1 == kind).map(|it| it.0.as_str()));
    assert_eq!(of_kind(CauseKind::Drift), [r#"tags["a.io/back"]"#, "tags.foreign", "tags.lost"]);
    assert_eq!(of_kind(CauseKind::Edit), ["tags.edited", "tags.new", "tags.twice", "tags.unset"]);
}

#[test]
fn drift_and_edits_in_one_list_of_blocks_are_told_apart() {
    let rules = |rules: &[(&str, u16)]| {
        let rules = rules.iter().map(|(name, port)| json!({"name": name, "port": port}));
        json!({"rule": Vec::from_iter(rules)})
    };
    let causes = causes_after_drift(
        rules(&[("a", 80), ("b", 90)]),
        rules(&[("a", 81), ("b", 90), ("c", 22)]),
        rules(&[("a", 80), ("b", 80)]),
    );
    let wanted = [
        (r#"rule["c"]"#, CauseKind::Drift),
        (r#"rule["a"].port"#, CauseKind::Drift),
        (r#"rule["b"].port"#, CauseKind::Edit),
    ];
    assert_eq!(causes, wanted.map(|(path, kind)| (path.to_owned(), kind)));
}
