//! The files of many jobs, in one folder.

use super::Run;

const PLAN: &str = include_str!("../../../../tests/cases/mixed-ebs/plan.json");
const REPORT: &str = include_str!("../../../../.fuzz/seeds/drifted.report.json");

pub fn plans(count: usize) -> Run {
    let files = (0..count).map(|n| (format!("unit{n}/plan.json"), PLAN.to_owned())).collect();
    Run { files, arguments: "check --format json {}".into() }
}

/// Two nights. In both, one job in ten has the same object drift as the others, and the rest their own.
pub fn reports(count: usize) -> Run {
    let report = |night: &str, n: usize| {
        let name = format!("log_group.app{}", if n.is_multiple_of(10) { 0 } else { n });
        (format!("{night}/job{n}.json"), REPORT.replace("log_group.app", &name))
    };
    let files = (0..count).flat_map(|n| [report("today", n), report("before", n)]).collect();
    Run { files, arguments: "summary --format json {}/today --since {}/before".into() }
}
