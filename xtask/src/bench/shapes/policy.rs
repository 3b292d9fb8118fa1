//! As many waivers or baseline entries as there are findings.

use serde_json::{Map, Value, json};

use super::Run;
use super::plan::Plan;

fn address(n: usize) -> String {
    format!("module.team{n}.aws_ebs_volume.data")
}

/// A `data-loss` finding on each volume.
fn deletes(count: usize) -> Run {
    let mut plan = Plan::default();
    for n in 0..count {
        let volume = json!({"id": format!("vol-{n:08}"), "size": 100});
        plan.change(&address(n), &["delete"], volume, Value::Null, "", &[]);
    }
    Run::check(plan.finish())
}

fn waived(count: usize, scope: fn(usize) -> String) -> Run {
    let waiver = |n| format!("[[waiver]]\nrule = 'data-loss'\nreason = 'case {n}'\n{}\n", scope(n));
    deletes(count).with("--config", "planlens.toml", (0..count).map(waiver).collect())
}

pub fn waivers_by_address(count: usize) -> Run {
    waived(count, |n| format!("address = '{}'", address(n)))
}

pub fn waivers_by_pattern(count: usize) -> Run {
    waived(count, |n| format!("address = '*.team{n}.*'"))
}

pub fn blanket_waivers(count: usize) -> Run {
    waived(count, |n| format!("plan = ['plan', 'envs/{n}']"))
}

pub fn baseline_entries(count: usize) -> Run {
    let entries: Map<_, _> = (0..count).map(|n| (address(n), json!({"delete": "error"}))).collect();
    let baseline = json!({"baseline_version": 2, "plans": {"plan": {"data-loss": entries}}});
    deletes(count).with("--baseline", "baseline.json", baseline.to_string())
}
