//! The time to compare two large plans, against the time to check one.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use super::timing::median_seconds;
use crate::workspace;

pub const NAME: &str = "comparing";
const RESOURCES: usize = 10_000;
const TARGET: f64 = 3.0;

pub fn run(sh: &Shell, built: &Path) -> Result<()> {
    let folder = workspace::fresh_dir(sh, NAME)?;
    let [reviewed, known, other] = ["reviewed", "known", "other"].map(|name| folder.join(name));
    sh.write_file(&reviewed, plan(&Value::Null, 443))?;
    sh.write_file(&known, plan(&"subnet-1".into(), 443))?;
    sh.write_file(&other, plan(&Value::Null, 8443))?;
    let compare =
        |current: &Path| cmd!(sh, "{built}/planlens compare --format json {reviewed} {current}");
    let check = super::native(sh, built, &reviewed);
    let seconds = median_seconds([check, compare(&reviewed), compare(&known), compare(&other)])?;
    println!("\n| Two plans of {RESOURCES} resources | Time | ÷ checking one (at most {TARGET}) |");
    println!("{}|", "|---".repeat(3));
    let rows = ["the same", "each with a value that has become known", "each with another value"];
    for (row, time) in rows.iter().zip(&seconds[1..]) {
        let ratio = time / seconds[0];
        println!(
            "| {row} | {time:.2} s | {ratio:.1}×{} |",
            if ratio > TARGET { ", too slow" } else { "" }
        );
    }
    Ok(())
}

/// Creates, updates and replacements in turn. A null `subnet` is unknown.
fn plan(subnet: &Value, port: u32) -> String {
    let change = |n: usize| {
        let values = |subnet: &Value, port: u32| {
            json!({
                "id": format!("box-{n}"), "name": format!("box {n}"), "size": 20, "subnet_id": subnet,
                "tags": {"team": "shop", "number": n.to_string()},
                "rule": [{"port": 22, "sources": ["10.0.0.0/8"]}, {"port": port, "sources": ["10.1.0.0/16"]}],
            })
        };
        let actions = [&["create"][..], &["update"], &["delete", "create"]][n % 3];
        json!({"address": format!("acme_box.b[{n}]"), "change": {
            "actions": actions,
            "before": (actions != ["create"]).then(|| values(&"subnet-0".into(), 80)),
            "after": values(subnet, port),
            "after_unknown": {"id": actions != ["update"], "subnet_id": subnet.is_null()},
            "replace_paths": (actions.len() == 2).then_some([["subnet_id"]]),
        }})
    };
    let changes: Value = (0..RESOURCES).map(change).collect();
    json!({"format_version": "1.2", "resource_changes": changes}).to_string()
}
