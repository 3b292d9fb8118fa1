//! What the fuzz targets share.

use std::collections::HashSet;

use planlens_core::render::{self, Format, Style};
use planlens_core::report::Verdict;
use planlens_core::{Options, check};

/// Analyses an input, checks what must hold for any report, and writes it in one of the formats.
pub fn analyse(input: &[u8], options: &Options) {
    let Ok(report) = check(input, options) else { return };
    for plan in &report.plans {
        assert!(
            plan.verdict == Verdict::Blocked || plan.caveats.iter().all(|caveat| !caveat.blocks)
        );
        let mut listed = HashSet::new();
        for step in &plan.steps {
            assert!(
                step.after.iter().all(|earlier| listed.contains(earlier)),
                "the steps form a cycle"
            );
            listed.insert(&step.id);
        }
    }
    let (format, ..) = Format::ALL[input.len() % Format::ALL.len()];
    render::write(&report, format, &Style::default(), &mut std::io::sink())
        .expect("a sink takes everything");
}
