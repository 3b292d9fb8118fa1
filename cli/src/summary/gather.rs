//! Finds and reads the files of one run.

use std::collections::HashSet;
use std::path::PathBuf;

use planlens_core::Options;
use planlens_core::report::Skipped;
use planlens_core::summary::Run;

use super::SummaryArgs;
use crate::discover::{self, Tally, is_folder};
use crate::input::{Input, Opened, is_stdio};
use crate::output::Read;
use crate::{Failure, batch, units};

pub struct Files<'a> {
    paths: &'a [PathBuf],
    inputs: Vec<Input>,
    tally: Tally,
    /// The first night has no earlier one.
    may_be_empty: bool,
}

impl<'a> Files<'a> {
    pub fn find(paths: &'a [PathBuf], args: &SummaryArgs) -> Self {
        let (mut inputs, mut tally) = discover::inputs_or_reports(paths);
        discover::leave_out_outputs(&args.output, &mut inputs, &mut tally);
        units::leave_out(&args.expect, &mut inputs, &mut tally);
        Self { paths, inputs, tally, may_be_empty: false }
    }

    /// The files of the run before this one.
    pub fn earlier(&self, args: &'a SummaryArgs) -> Result<Self, Failure> {
        if let Some(path) = args.since.iter().find(|path| !is_stdio(path) && !path.exists()) {
            let advice = "on the first night, give an empty folder";
            return Err(format!("--since {}: it does not exist; {advice}", path.display()).into());
        }
        let earlier = Self { may_be_empty: true, ..Self::find(&args.since, args) };
        let real = |input: &Input| input.path.canonicalize().unwrap_or_else(|_| input.path.clone());
        let own: HashSet<_> = self.inputs.iter().map(real).collect();
        match earlier.inputs.iter().find(|input| own.contains(&real(input))) {
            Some(both) => {
                Err(format!("{} is in both runs; keep --since apart from the inputs", both.name)
                    .into())
            }
            None => Ok(earlier),
        }
    }

    pub fn reads(&self) -> impl Iterator<Item = Read> {
        self.inputs.iter().map(|input| Read::new("input", &input.path))
    }

    pub fn read(self, options: &Options, args: &SummaryArgs) -> Run {
        let Self { paths, inputs, mut tally, may_be_empty } = self;
        let mut run = Run::default();
        if let [only] = paths {
            run.folder = is_folder(only).then(|| only.display().to_string());
        }
        let opened = batch::each(&inputs, options, args.jobs, Input::open);
        let has_reports = opened.iter().any(|it| matches!(it, Ok(Opened::Report(_))));
        run.notices.extend((has_reports && args.analysis.policy.is_given()).then(|| {
            "reports keep their verdicts, so the policy's flags count only for plans; give them to \
             each job's `planlens check`"
                .to_owned()
        }));
        let (mut plans, mut outcomes) = (Vec::new(), Vec::new());
        for (input, opened) in inputs.into_iter().zip(opened) {
            outcomes.push(match opened {
                Ok(Opened::Report(report)) => {
                    run.add_report(&input.name, report);
                    tally.judged.push(input.path);
                    continue;
                }
                Ok(Opened::Plans(plans)) => Ok(plans),
                Err(failure) => Err(failure),
            });
            plans.push(input);
        }
        tally.add(&plans, outcomes);
        for folder in paths.iter().filter(|path| !may_be_empty && is_folder(path)) {
            tally.require_a_plan_in(folder);
        }
        run.add_checked(options.policy.conclude(tally.plans, tally.errors));
        run.notices.extend(Skipped::notices(&tally.skipped));
        run
    }
}
