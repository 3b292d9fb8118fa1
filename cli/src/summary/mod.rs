//! `planlens summary`: the reports or plans of many jobs as one page.

mod args;
mod gather;

use std::process::ExitCode;

use planlens_core::render::{Style, write_summary};
use planlens_core::summary::Summary;

pub use self::args::SummaryArgs;
use self::gather::Files;
use crate::output::{self, Output, Read};
use crate::{Failure, settings, units};

pub fn run(args: &SummaryArgs, style: Style) -> Result<ExitCode, Failure> {
    let fail_on = args.triggers()?;
    let (options, notices) = settings::options_and_notices(&args.analysis)?;
    let files = Files::find(&args.inputs, args);
    let earlier = (!args.since.is_empty()).then(|| files.earlier(args)).transpose()?;
    let mut reads = settings::files_read(&args.analysis, &options);
    reads.extend([&files].into_iter().chain(&earlier).flat_map(Files::reads));
    reads.extend(args.expect.iter().map(|path| Read::new("list of units", path)));
    output::refuse_overwrites(&args.output, &reads)?;

    let mut run = files.read(&options, args);
    run.notices.extend(notices);
    let mut earlier = earlier.map(|files| files.read(&options, args));
    for path in &args.expect {
        let list = units::read_list("--expect", path)?;
        run.expect(&list, &units::layout(path, &args.inputs));
        earlier.iter_mut().for_each(|it| it.recognise(&list, &units::layout(path, &args.since)));
    }
    let summary = Summary::new(run, earlier, &fail_on);

    let style = Style { max_bytes: args.max_bytes.map(|bytes| bytes as usize), ..style };
    let printed = Output { format: args.format, path: "-".into() };
    let write = |output: &Output| {
        output.write_with(&style, &|style, out| write_summary(&summary, output.format, style, out))
    };
    // One that cannot be written does not keep the others from it.
    let written: Vec<_> = [&printed].into_iter().chain(&args.output).map(write).collect();
    written.into_iter().collect::<Result<(), _>>()?;
    Ok(ExitCode::from(summary.exit_code()))
}
