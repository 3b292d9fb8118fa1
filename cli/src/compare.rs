//! `planlens compare`: whether the current plans do only what the reviewed ones did.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use planlens_core::Options;
use planlens_core::compare::{Depth, Snapshot, compare};
use planlens_core::render::{Format, Style, write_comparison};
use planlens_core::report::{InputError, PlanReport, Skipped};

use crate::args::AnalysisArgs;
use crate::discover::{self, Tally};
use crate::input::{Expectation, Input, describe, is_stdio};
use crate::output::{self, Output, Read};
use crate::{Failure, batch, settings, terminal};

#[derive(Args)]
#[command(
    after_help = "Exit code: 0 nothing but what was reviewed, 1 more or other, 2 cannot tell."
)]
pub struct CompareArgs {
    /// What was reviewed: a plan in any form, a JSON report, a folder of either, or -
    #[arg(value_hint = ValueHint::AnyPath)]
    reviewed: PathBuf,
    /// What would be applied, in any of the same forms
    #[arg(value_hint = ValueHint::AnyPath)]
    current: PathBuf,
    /// Compare only addresses and actions, as for one environment against another
    #[arg(long)]
    shape: bool,
    /// What to print
    #[arg(short, long, default_value = "text", value_parser = format_parser())]
    format: Format,
    /// Also write a format to a file; may be repeated
    #[arg(short, long, value_name = "FORMAT=FILE")]
    output: Vec<Output>,
    /// The most bytes of Markdown to write [default: what a GitHub comment holds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1000..))]
    max_bytes: Option<u32>,
    #[command(flatten)]
    analysis: AnalysisArgs,
}

type Reading = Result<(Vec<PlanReport>, Snapshot), InputError>;

pub fn run(args: &CompareArgs, style: Style) -> Result<ExitCode, Failure> {
    if is_stdio(&args.reviewed) && is_stdio(&args.current) {
        return Err("only one of the two can be standard input".into());
    }
    if args.output.iter().any(|output| !Format::OF_COMPARISON.contains(&output.format)) {
        return Err("--output takes text, json or markdown here".into());
    }
    let options = settings::options(&args.analysis)?;
    let (mut inputs, reviewed_tally) = find(&args.reviewed);
    let (current_inputs, current_tally) = find(&args.current);
    let middle = inputs.len();
    inputs.extend(current_inputs);
    let mut reads = settings::files_read(&args.analysis, &options);
    reads.extend(inputs.iter().map(|input| Read::new("plan", &input.path)));
    output::refuse_overwrites(&args.output, &reads)?;

    let mut readings = batch::each(&inputs, &options, None, read);
    let current = side(&args.current, &inputs[middle..], readings.split_off(middle), current_tally);
    let reviewed = side(&args.reviewed, &inputs[..middle], readings, reviewed_tally);
    let comparison =
        compare(&reviewed, &current, if args.shape { Depth::Shape } else { Depth::Values });
    // The process is about to end, and freeing large plans takes a noticeable time.
    std::mem::forget((reviewed, current));

    let style = Style { max_bytes: args.max_bytes.map(|bytes| bytes as usize), ..style };
    if args.format != Format::Text || !std::io::stdout().is_terminal() {
        comparison.errors.iter().for_each(|failure| terminal::complain(&describe(failure)));
    }
    let printed = Output { format: args.format, path: "-".into() };
    for output in [&printed].into_iter().chain(&args.output) {
        output.write_with(&style, &|style, out| {
            write_comparison(&comparison, output.format, style, out)
        })?;
    }
    Ok(ExitCode::from(comparison.exit_code()))
}

/// A folder's plans, or its reports if it has no plan.
fn find(path: &Path) -> (Vec<Input>, Tally) {
    let paths = [path.to_owned()];
    let plans = discover::inputs(&paths);
    let has_plan = plans.0.iter().any(|input| input.expectation == Expectation::Plan);
    if has_plan { plans } else { discover::inputs_or_reports(&paths) }
}

fn read(input: &Input, options: &mut Options) -> Reading {
    input.introduce(options);
    let reading = input.read().and_then(|bytes| Snapshot::read(bytes, options));
    reading.map_err(|error| InputError { source: input.name.clone(), error })
}

/// All that a file or a folder holds, without second forms of one plan.
fn side(path: &Path, inputs: &[Input], mut readings: Vec<Reading>, mut tally: Tally) -> Snapshot {
    if !discover::is_folder(path) {
        return match readings.pop() {
            Some(Ok((reports, snapshot))) => {
                std::mem::forget(reports);
                snapshot
            }
            failed => Snapshot::of_errors(Vec::from_iter(failed.and_then(Result::err))),
        };
    }
    let apart = |reading: Reading| match reading {
        Ok((reports, snapshot)) => (Ok(reports), Some(snapshot)),
        Err(failure) => (Err(failure), None),
    };
    let (outcomes, snapshots): (_, Vec<_>) = readings.into_iter().map(apart).unzip();
    tally.add(inputs, outcomes);
    tally.require_a_plan_in(path);
    settings::announce(&Vec::from_iter(Skipped::notices(&tally.skipped)));
    let mut whole = Snapshot::of_errors(tally.errors);
    let mut judged = tally.judged.iter().peekable();
    for (input, snapshot) in inputs.iter().zip(snapshots) {
        if let Some((_, snapshot)) = judged.next_if_eq(&&input.path).zip(snapshot) {
            let inside = input.path.strip_prefix(path).unwrap_or(&input.path);
            whole.add_file(&inside.to_string_lossy(), snapshot);
        }
    }
    whole
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["text", "json", "markdown"]).try_map(|name| name.parse::<Format>())
}
