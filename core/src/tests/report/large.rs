use serde_json::json;

use super::{flat, report_with};
use crate::limits::MOST_FULL_DIFFS;

#[test]
fn a_create_has_its_known_values_however_large_the_plan() {
    let create = |n: usize| {
        let change = json!({"actions": ["create"], "after": {"size": n, "password": "hunter22"},
            "after_unknown": {"id": true}});
        json!({"address": format!("acme_disk.a[{n}]"), "change": change})
    };
    let changes: Vec<_> = (0..=MOST_FULL_DIFFS).map(create).collect();
    let report = report_with(json!({"resource_changes": changes}));
    let last = report.changes.iter().find(|it| it.address == "acme_disk.a[1000]").unwrap();
    assert_eq!(flat(&last.diff), ["password: - > Sensitive", "size: - > 1000"]);
    assert_eq!(last.diff_omitted, 1);
}
