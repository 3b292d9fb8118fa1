//! A plan that is cut or mangled never panics, and is never taken for a smaller, safe one.

use crate::report::Verdict;
use crate::{Options, check};

use super::*;

fn passes(input: &[u8]) -> bool {
    check(input, &Options::default()).is_ok_and(|report| report.verdict == Verdict::Pass)
}

/// A part may pass for whole only if it has every change and every value of the whole.
fn assert_is_not_taken_for_whole(part: &[u8], whole: &Plan) {
    let Ok(plans) = read(part) else { return };
    if plans.iter().all(|plan| blocking(plan).is_empty()) {
        let planned = |plan: &Plan| -> Vec<_> {
            let changed = plan.resources.iter().filter(|r| r.is_created() || r.is_destroyed());
            changed.map(|r| (r.address.clone(), r.action, r.after.clone())).collect()
        };
        assert!(planned(&plans[0]) == planned(whole), "{}", String::from_utf8_lossy(part));
    }
}

#[test]
fn no_start_or_end_of_a_plan_is_taken_for_the_whole() {
    let stream = include_str!("recorded/nested-stream.jsonl");
    for input in [REPLACEMENT, flat::PLAN, nested::DRIFT, stream].map(str::as_bytes) {
        let whole = plan(input);
        for at in (0..input.len()).step_by(input.len() / 2000 + 1) {
            assert_is_not_taken_for_whole(&input[..at], &whole);
            assert_is_not_taken_for_whole(&input[at..], &whole);
        }
    }
}

#[test]
fn cutting_a_blocked_plan_never_makes_it_pass() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut blocked = 0;
    for file in ["plan.txt", "plan.json"] {
        for input in cases_with(&[file]).iter().map(|case| bytes(case, file)) {
            if passes(&input) {
                continue;
            }
            blocked += 1;
            for at in std::iter::repeat_with(|| random.usize(..input.len())).take(25) {
                assert!(!passes(&input[..at]), "{}", String::from_utf8_lossy(&input[..at]));
            }
        }
    }
    assert!(blocked >= 20, "only {blocked} plans were blocked to begin with");
}

#[test]
fn mangled_text_never_panics_and_never_passes_with_a_change_lost() {
    let pieces =
        ["é", "\"", "{", "}", "[", "\n", "\r", "\x1b[", " -> ", ":", ".", "***", "\\", "│", " "];
    let samples = [
        REPLACEMENT,
        flat::PLAN,
        logs::OLD_LOG,
        include_str!("recorded/nested-coloured.txt"),
        include_str!("recorded/failed-apply-opentofu.txt"),
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for sample in samples {
        let expected = changes(&plan(sample)).len();
        for _ in 0..300 {
            let mut input = sample.as_bytes().to_vec();
            for _ in 0..random.usize(1..6) {
                let start = random.usize(..input.len());
                let end = (start + random.usize(..20)).min(input.len());
                input.splice(start..end, random.choice(pieces).unwrap().bytes());
            }
            if passes(&input) {
                let found: usize = plans(&input).iter().map(|plan| changes(plan).len()).sum();
                assert!(found >= expected, "{}", String::from_utf8_lossy(&input));
            }
        }
    }
}
