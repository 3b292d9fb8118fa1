//! `planlens check`: one verdict for all the inputs, written in each format asked for.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use planlens_core::render::{self, Format, Style};
use planlens_core::report::InputError;
use planlens_core::{Error, ErrorCode, Options, Report};

use crate::args::CheckArgs;
use crate::input::{Input, describe};
use crate::output::{self, Output, Read};
use crate::{Failure, batch, discover, page_template, settings, terminal};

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
        page_template: wants(Format::Html).then(page_template::find).transpose()?,
        root: args.root.clone().or_else(source_folder),
        anchor: args.anchor.clone(),
        max_bytes: args.max_bytes.map(|bytes| bytes as usize),
        ..style
    };
    let (options, notices) = settings::options_and_notices(&args.analysis)?;
    let mut report = analyse(&args, &options)?;
    report.notices.extend(notices);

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
    let (mut inputs, mut errors) = discover::inputs(&args.inputs);
    // A report left in the folder by the last run is no input, but a plan under its name is.
    inputs.retain(|input| {
        let is_output = args.output.iter().any(|output| output.replaces(&input.path));
        !(input.is_guess && is_output) || input.analyse(&mut Options::default()).is_ok()
    });
    let mut reads = settings::files_read(&args.analysis, options);
    reads.extend(inputs.iter().map(|input| Read::new("plan", &input.path)));
    output::refuse_overwrites(&args.output, &reads)?;
    match (&args.analysis.name, inputs.as_mut_slice()) {
        (Some(name), [only]) => only.name.clone_from(name),
        (Some(_), [_, _, ..]) => return Err("--name names one plan, and there are several".into()),
        _ => {}
    }

    let jobs = args.jobs.or_else(|| std::thread::available_parallelism().ok());
    let results = batch::analyse(&inputs, options, jobs.map_or(1, usize::from));
    let (mut plans, mut skipped, mut tried) = (Vec::new(), Vec::new(), Vec::new());
    for (input, result) in inputs.iter().zip(results) {
        match result {
            Err(failure) if input.is_guess && failure.error.code == ErrorCode::NotAPlan => {
                skipped.push(input);
                continue;
            }
            Err(failure) => errors.push(failure),
            Ok(report) => plans.extend(report.plans),
        }
        tried.push(input.path.as_path());
    }
    let is_barren = |folder: &&PathBuf| !tried.iter().any(|path| path.starts_with(folder));
    let folders = args.inputs.iter().filter(|path| discover::is_folder(path));
    errors.extend(folders.filter(is_barren).map(|folder| no_plans_in(folder)));

    let mut report = options.policy.conclude(plans, errors);
    report.notices.extend(skipped_notice(&skipped));
    Ok(report)
}

fn no_plans_in(folder: &Path) -> InputError {
    let message = "this folder holds no plan: no plan JSON, and no file with `plan` in its name";
    InputError {
        source: folder.display().to_string(),
        error: Error::new(ErrorCode::Empty, message),
    }
}

fn skipped_notice(skipped: &[&Input]) -> Option<String> {
    let first = &skipped.first()?.name;
    Some(match skipped.len() {
        1 => format!("skipped {first}, which is not a plan"),
        count => format!("skipped {count} JSON files that are not plans, such as {first}"),
    })
}

fn print(report: &Report, args: &CheckArgs, style: &Style) -> Result<(), Failure> {
    let lone_failure = match (args.inputs.as_slice(), report.errors.as_slice()) {
        ([path], [failure]) if !discover::is_folder(path) => Some(failure),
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
