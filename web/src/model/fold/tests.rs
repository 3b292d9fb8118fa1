use super::*;
use crate::model::fixtures::{recorded, replacing};

fn summary(index: &Index, folds: &Folds, pinned: Option<&str>) -> Vec<String> {
    let shown: Vec<bool> = index.resources.iter().map(|r| r.action.is_some()).collect();
    let folding = fold(index, &shown, folds, pinned.and_then(|key| index.resource_id(key)));
    let folded: usize = folding.units.iter().map(|unit| unit.members.len()).sum();
    assert_eq!(folded, index.plan().changes.len(), "every change is in exactly one unit");
    folding.units.iter().map(|unit| format!("{} {}", unit.address(), unit.members.len())).collect()
}

fn copies(count: usize, module: impl Fn(usize) -> String) -> Index {
    let addresses = (0..count).flat_map(|n| ["a.x", "b.y"].map(|block| join(&module(n), block)));
    replacing(addresses)
}

#[test]
fn a_small_plan_is_not_folded() {
    assert_eq!(summary(&recorded("cascade"), &Folds::default(), None).len(), 10);
}

#[test]
fn a_large_count_is_a_stack_that_opens_a_few_at_a_time() {
    let index = replacing((0..20).map(|n| format!("a.x[{n}]")));
    let mut folds = Folds::default();
    assert_eq!(summary(&index, &folds, None), ["a.x[*] 20"]);
    folds.open(Fold::Stack("a.x[*]".into()));
    assert_eq!(summary(&index, &folds, None)[5..], ["a.x[5] 1", "a.x[*] 14"]);
}

#[test]
fn module_instances_are_stacked_block_by_block() {
    let index = copies(5_000, |n| format!("module.m[\"{n}\"]"));
    assert_eq!(
        summary(&index, &Folds::default(), None),
        ["module.m[*].a.x 5000", "module.m[*].b.y 5000"]
    );
}

#[test]
fn separate_calls_with_the_same_blocks_are_stacked_only_in_a_large_plan() {
    let summary =
        |count| summary(&copies(count, |n| format!("module.team{n}")), &Folds::default(), None);
    assert_eq!(summary(10).len(), 20);
    assert_eq!(summary(500), ["module.team*.a.x 500", "module.team*.b.y 500"]);
}

#[test]
fn the_pinned_resource_brings_its_module_out_of_the_stack() {
    let index = copies(10, |n| format!("module.m[{n}]"));
    assert_eq!(
        summary(&index, &Folds::default(), Some("module.m[7].b.y")),
        ["module.m[*].a.x 9", "module.m[*].b.y 9", "module.m[7].a.x 1", "module.m[7].b.y 1"]
    );
}

#[test]
fn unlike_modules_close_when_there_are_too_many_units_and_open_on_request() {
    let index = replacing((0..300).map(|n| format!("module.m{}.t{n}.x", n % 3)));
    let mut folds = Folds::default();
    assert_eq!(summary(&index, &folds, None), ["module.m0 100", "module.m1 100", "module.m2 100"]);
    folds.open(Fold::Module("module.m1".into()));
    assert_eq!(summary(&index, &folds, None).len(), 102);
}

#[test]
fn a_flat_plan_is_stacked_by_type() {
    let index = replacing((0..10_000).map(|n| format!("t{}.r{n}", n % 2)));
    assert_eq!(summary(&index, &Folds::default(), None), ["t0.* 5000", "t1.* 5000"]);
}

#[test]
fn a_module_that_the_user_closed_stays_closed_around_the_pinned_resource() {
    let mut folds = Folds::default();
    folds.close("module.network".into());
    let units = summary(&recorded("cascade"), &folds, Some("module.network.aws_vpc.this"));
    assert!(units.contains(&"module.network 3".to_owned()), "{units:?}");
}
