use std::collections::{BTreeMap, BTreeSet};

use crate::report::{Op, OrderQuality, PlanReport, Standing, split_at};
use serde_json::{Value, json};

use super::{change, entry, replaced, report, wired};
use crate::tests::recorded::{case_file, cases_with, report_on};

type Waits = BTreeMap<String, Vec<String>>;

/// For each step, every operation that finishes before it.
fn closure(waits: &Waits) -> BTreeMap<&str, BTreeSet<&str>> {
    let is_operation = |id: &&str| !id.starts_with("join ");
    let earlier = |step| {
        let (mut found, mut todo) = (BTreeSet::new(), vec![step]);
        while let Some(next) = todo.pop() {
            todo.extend(waits[next].iter().map(String::as_str).filter(|id| found.insert(*id)));
        }
        (step, found.into_iter().filter(is_operation).collect())
    };
    waits.keys().map(String::as_str).filter(is_operation).map(earlier).collect()
}

fn waits(report: &PlanReport) -> Waits {
    report.steps.iter().map(|step| (step.id.clone(), step.after.clone())).collect()
}

#[test]
fn an_order_labelled_exact_is_terraforms_own() {
    for case in [cases_with("order", "order.json"), cases_with("cases", "order.json")].concat() {
        let truth: Waits =
            serde_json::from_slice(&std::fs::read(case.join("order.json")).unwrap()).unwrap();
        for form in ["tfplan", "plan.json"] {
            let report = report_on(std::fs::read(case.join(form)).unwrap());
            assert!(form != "tfplan" || report.order == OrderQuality::Exact, "{case:?}");
            if report.order == OrderQuality::Exact {
                assert_eq!(closure(&waits(&report)), closure(&truth), "{case:?} {form}");
            }
        }
    }
}

#[test]
fn json_is_exact_unless_something_is_hidden() {
    assert_eq!(report_on(case_file("mixed-ebs/plan.json")).order, OrderQuality::Exact);
    assert!(report_on(case_file("cascade/plan.json")).order_assumptions[0].contains("locals"));
}

/// A depends on B. Each row is A's actions, B's actions, and the steps from first to last.
#[test]
fn each_pair_of_actions_runs_in_terraforms_order() {
    for (a, b, expected) in [
        ("update", "update", "B+ A+"),
        ("update", "delete", "B- A+"),
        ("update", "delete create", "B- B+ A+"),
        ("update", "create delete", "B+ A+ B-"),
        ("delete", "update", "A- B+"),
        ("delete", "delete", "A- B-"),
        ("delete", "create delete", "A- B+ B-"),
        ("delete create", "update", "A- B+ A+"),
        ("delete create", "delete create", "A- B- B+ A+"),
        ("delete create", "create delete", "A- B+ A+ B-"),
        ("create delete", "update", "B+ A+ A-"),
        ("create delete", "create delete", "B+ A+ A- B-"),
    ] {
        let of = |address, actions: &str| {
            entry(address, json!({"actions": actions.split(' ').collect::<Value>()}))
        };
        let blocks =
            [("t.A", "x", if b == "delete" { &[][..] } else { &["t.B"] }), ("t.B", "x", &[])];
        let kept = &blocks[usize::from(a == "delete")..2 - usize::from(b == "delete")];
        let report =
            report(&[of("t.A", a), of("t.B", b)], wired(kept, &[("t.A", &["t.B"]), ("t.B", &[])]));
        let short = report.steps.iter().zip(1..).map(|(step, wave)| {
            assert_eq!(step.wave, wave, "{a} on {b} is not a single chain");
            format!(
                "{}{}",
                &step.id[step.id.len() - 1..],
                if step.op == Op::Delete { '-' } else { '+' }
            )
        });
        assert_eq!(short.collect::<Vec<_>>().join(" "), expected, "{a} on {b}");
    }
}

#[test]
fn a_failure_splits_the_steps_in_three() {
    let report = report_on(case_file("cascade/plan.json"));
    let failed = report
        .steps
        .iter()
        .position(|step| step.id == "delete module.app[\"a\"].aws_instance.this")
        .unwrap();
    let standings = split_at(&report.steps, failed);
    let standing =
        |id: &str| standings[report.steps.iter().position(|step| step.id == id).unwrap()];
    assert_eq!(
        standing("delete module.app[\"a\"].aws_volume_attachment.data"),
        Standing::DoneBefore
    );
    // The other copy's detachment hangs too, and its instance waits for that.
    assert_eq!(standing("delete module.app[\"b\"].aws_volume_attachment.data"), Standing::Failed);
    assert_eq!(standing("delete module.app[\"b\"].aws_instance.this"), Standing::NeverRun);
    let mut sound = report.steps.clone();
    sound.iter_mut().for_each(|step| step.fails = false);
    let other = sound.iter().position(|it| it.id == "delete module.app[\"b\"].aws_instance.this");
    assert_eq!(split_at(&sound, failed)[other.unwrap()], Standing::DoneRegardless);
    assert_eq!(standing("create module.network.aws_vpc.this"), Standing::NeverRun);
}

#[test]
fn each_findings_counts_are_those_of_the_split() {
    let mut compared = 0;
    for file in ["cascade/plan.json", "mixed-ebs/plan.json", "launch-config-in-use/plan.json"] {
        let report = report_on(case_file(file));
        for when in report.findings.iter().filter_map(|finding| finding.when.as_ref()) {
            let failed = report.steps.iter().position(|step| step.id == when.step).unwrap();
            let standings = split_at(&report.steps, failed);
            for (list, standing) in [
                (&when.done_before, Standing::DoneBefore),
                (&when.done_regardless, Standing::DoneRegardless),
                (&when.fail_too, Standing::Failed),
                (&when.never_run, Standing::NeverRun),
            ] {
                let steps = report.steps.iter().zip(&standings).filter(|(step, its)| {
                    **its == standing && step.op != Op::Join && step.id != when.step
                });
                let steps = Vec::from_iter(steps.map(|(step, _)| step));
                let deletes = steps.iter().filter(|step| step.op == Op::Delete).count();
                assert_eq!((list.count, list.deletes), (steps.len(), deletes), "{file}");
                assert_eq!(list.steps.len(), steps.len().min(5), "{file}");
                assert!(list.steps.iter().all(|id| steps.iter().any(|step| step.id == *id)));
                compared += 1;
            }
        }
    }
    assert!(compared >= 16, "{compared}");
}

#[test]
fn many_steps_waiting_for_many_cost_their_sum() {
    let instance = |block: &str, n: usize| {
        replaced(&format!("t.{block}[{n}]"), "1", "x", json!("a"), json!("b"))
    };
    let changes: Vec<_> = (0..300).flat_map(|n| [instance("a", n), instance("b", n)]).collect();
    let addresses: Vec<_> =
        changes.iter().map(|change| change["address"].as_str().unwrap()).collect();
    let state: Vec<_> = addresses
        .iter()
        .map(|a| (*a, if a.starts_with("t.b") { &["t.a"][..] } else { &[] }))
        .collect();
    let report = report(&changes, wired(&[("t.a", "x", &[]), ("t.b", "x", &["t.a"])], &state));
    assert_eq!(report.steps.last().unwrap().wave, 4);
    assert!(report.steps.iter().map(|step| step.after.len()).sum::<usize>() < 10 * changes.len());
}

#[test]
fn a_chain_ten_thousand_deep_needs_no_stack() {
    let addresses: Vec<String> = (0..10_000).map(|n| format!("t.n{n}")).collect();
    let names: Vec<&str> = addresses.iter().map(String::as_str).collect();
    let previous = |n: usize| &names[n.saturating_sub(1)..n];
    let new = |n| if n == 0 { json!("edited") } else { Value::Null };
    let changes: Vec<_> =
        (0..names.len()).map(|n| replaced(names[n], "1", "x", json!("a"), new(n))).collect();
    let blocks: Vec<_> = (0..names.len()).map(|n| (names[n], "x", previous(n))).collect();
    let state: Vec<_> = (0..names.len()).map(|n| (names[n], previous(n))).collect();
    let wiring = wired(&blocks, &state);
    let small_stack = std::thread::Builder::new().stack_size(512 << 10);
    let report = small_stack.spawn(move || report(&changes, wiring)).unwrap().join().unwrap();
    assert_eq!(change(&report, "t.n9999").root_causes, ["t.n0"]);
    assert_eq!(report.steps.last().unwrap().wave, 20_000);
}
