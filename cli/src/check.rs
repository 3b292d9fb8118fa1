//! `planlens check`: one verdict for all the inputs, written in each format asked for.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use planlens_core::render::{self, Format, Style};
use planlens_core::report::Skipped;
use planlens_core::{Options, Report};

use crate::args::CheckArgs;
use crate::input::{Input, describe};
use crate::output::{self, Output, Read};
use crate::{Failure, base, batch, discover, logs, settings, terminal, units};

/// The viewer as a single page. It is empty unless the build was given one.
const VIEWER: &str = include_str!(concat!(env!("OUT_DIR"), "/page.html"));

pub fn run(mut args: CheckArgs, style: Style) -> Result<ExitCode, Failure> {
    if args.inputs.is_empty() {
        args.inputs.push("-".into());
    }
    let wants = |format| args.format == format || args.output.iter().any(|o| o.format == format);
    let source_folder = || {
        let folder = args.analysis.source.as_ref().filter(|folder| !folder.has_root())?;
        Some(folder.display().to_string())
    };
    let style = Style {
        page_template: (wants(Format::Html) && !VIEWER.is_empty()).then(|| VIEWER.into()),
        root: args.root.clone().or_else(source_folder),
        anchor: args.anchor.clone(),
        max_bytes: args.max_bytes.map(|bytes| bytes as usize),
        ..style
    };
    let (options, notices) = settings::options_and_notices(&args.analysis)?;
    let mut report = analyse(&args, &options)?;
    report.notices.extend(notices);
    let style = Style { earlier_baseline: Some(options.policy.baseline()), ..style };

    let printed = print(&report, &args, &style);
    let saved: Vec<_> = args.output.iter().map(|output| output.write(&report, &style)).collect();
    saved.into_iter().try_fold(printed?, |(), result| result)?;

    if wants(Format::Github) {
        output::append_step_summary(&report)?;
    }

    let code = match report.exit_code() {
        // Atlantis reads the verdict from the text, and lets nobody approve a step that failed.
        1 if args.format == Format::Atlantis => 0,
        code => code,
    };
    // The process is about to end, and freeing a large report takes a noticeable time.
    std::mem::forget(report);
    Ok(ExitCode::from(code))
}

fn analyse(args: &CheckArgs, options: &Options) -> Result<Report, Failure> {
    let units = args.units.read(&args.inputs)?;
    let (mut inputs, mut tally) = discover::inputs(&args.inputs);
    units::leave_out(args.units.files(), &mut inputs, &mut tally);
    discover::leave_out_outputs(&args.output, &mut inputs, &mut tally);
    let bases = base::configuration::give(&args.analysis, args.root.as_deref(), &mut inputs)?;
    let mut reads = settings::files_read(&args.analysis, options);
    reads.extend(inputs.iter().map(|input| Read::new("plan", &input.path)));
    reads.extend(bases.files.into_iter().map(|path| Read::new("source file", path)));
    reads.extend(args.units.files().map(|path| Read::new("list of units", path)));
    output::refuse_overwrites(&args.output, &reads)?;
    if let Some(name) = &args.analysis.name {
        inputs.iter_mut().for_each(|input| input.name.clone_from(name));
    }

    tally.add(&inputs, batch::each(&inputs, options, args.jobs, Input::analyse));
    if args.analysis.name.is_some() && tally.judged.len() > 1 {
        return Err("--name names one plan, and there are several".into());
    }
    for folder in args.inputs.iter().filter(|path| discover::is_folder(path)) {
        tally.require_a_plan_in(folder);
    }

    let unjoined = logs::join(&mut tally.plans, &inputs, options);
    let on_units = units.apply(&options.policy, &mut tally);

    let mut report = options.policy.conclude(tally.plans, tally.errors);
    report.notices.extend(unjoined.into_iter().chain(on_units));
    report.notices.extend(Skipped::notices(&tally.skipped));
    report.notices.extend(bases.notices);
    report.skipped = tally.skipped;
    Ok(report)
}

fn print(report: &Report, args: &CheckArgs, style: &Style) -> Result<(), Failure> {
    let lone_failure = match (args.inputs.as_slice(), report.errors.as_slice()) {
        ([path], [failure]) if !discover::is_folder(path) && !failure.is_missing() => Some(failure),
        _ => None,
    };
    let is_on_screen = args.format == Format::Text && io::stdout().is_terminal();
    if lone_failure.is_some() || !is_on_screen {
        report.errors.iter().for_each(|failure| terminal::complain(&describe(failure)));
    }
    match (lone_failure, args.format) {
        (Some(_), Format::Text) => Ok(()),
        (Some(failure), Format::Json) => {
            output::print(|out| render::write_error(&failure.error, out))
        }
        (_, format) => Output { format, path: "-".into() }.write(report, style),
    }
}
