//! A report that is read back, and all that can then be done with it.

#![no_main]

use std::io::sink;

use planlens_core::compare::{Depth, Outcome, Snapshot, compare};
use planlens_core::read_report;
use planlens_core::render::{self, Format, SUMMARY_FORMATS, Style};
use planlens_core::summary::{Run, Summary};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(Ok(report)) = read_report("job.json", input) else { return };
    let style = Style::default();
    // A baseline needs what only a fresh analysis has, and says so.
    let (format, ..) = Format::ALL[input.len() % Format::ALL.len()];
    let _ = render::write(&report, format, &style, &mut sink());

    let snapshot = Snapshot::of_report(&report);
    let comparison = compare(&snapshot, &snapshot, Depth::Shape);
    assert_ne!(comparison.outcome, Outcome::Different, "a report differs from itself");
    let comparison = compare(&snapshot, &snapshot, Depth::Values);
    let format = Format::OF_COMPARISON[input.len() % Format::OF_COMPARISON.len()];
    render::write_comparison(&comparison, format, &style, &mut sink()).expect("it has this format");

    let run = || {
        let mut run = Run::default();
        run.add_report("job.json", report.clone());
        run
    };
    let summary = Summary::new(run(), Some(run()), &[]);
    let format = SUMMARY_FORMATS[input.len() % SUMMARY_FORMATS.len()];
    render::write_summary(&summary, format, &style, &mut sink()).expect("it has this format");
});
