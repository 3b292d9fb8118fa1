//! `planlens compare`: whether the current plans do only what the reviewed ones did.

use std::collections::{HashMap, HashSet};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueHint};
use planlens_core::compare::{Depth, Outcome, Snapshot, compare};
use planlens_core::render::{Format, Style, write_comparison};
use planlens_core::report::{InputError, PlanReport, SkipReason, Skipped};
use planlens_core::{Error, ErrorCode, Options};

use crate::args::{AnalysisArgs, format_among};
use crate::discover::{self, Tally};
use crate::input::{Expectation, Input, describe, is_stdio};
use crate::output::{self, Output, Read};
use crate::{Failure, batch, settings, terminal};

#[derive(Args)]
#[command(
    after_help = "Exit code: 0 nothing but what was reviewed, 1 more or other, 2 cannot tell.",
    mut_args(AnalysisArgs::hide_if_of_one_plan)
)]
pub struct CompareArgs {
    /// What was reviewed: a plan in any form, a JSON report, a folder of either, or -
    #[arg(value_hint = ValueHint::AnyPath)]
    reviewed: PathBuf,
    /// What would be applied, in any of the same forms; may be several
    #[arg(required = true, value_hint = ValueHint::AnyPath)]
    current: Vec<PathBuf>,
    /// Compare only addresses and actions, as for one environment against another
    #[arg(long)]
    shape: bool,
    /// What to print
    #[arg(short, long, default_value = "text", value_parser = format_among(&Format::OF_COMPARISON))]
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
    args.analysis.refuse_those_of_one_plan()?;
    let reviewed = std::slice::from_ref(&args.reviewed);
    if reviewed.iter().chain(&args.current).filter(|path| is_stdio(path)).count() > 1 {
        return Err("only one input can be standard input".into());
    }
    if args.output.iter().any(|output| !Format::OF_COMPARISON.contains(&output.format)) {
        return Err("--output takes text, json or markdown here".into());
    }
    let options = settings::options(&args.analysis)?;
    let (mut inputs, reviewed_tally) = find(reviewed);
    let (current_inputs, current_tally) = find(&args.current);
    let middle = inputs.len();
    inputs.extend(current_inputs);
    let mut reads = settings::files_read(&args.analysis, &options);
    reads.extend(inputs.iter().map(|input| Read::new("plan", &input.path)));
    output::refuse_overwrites(&args.output, &reads)?;

    let mut readings = batch::each(&inputs, &options, None, read);
    let current = side(&args.current, &inputs[middle..], readings.split_off(middle), current_tally);
    let reviewed = side(reviewed, &inputs[..middle], readings, reviewed_tally);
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
fn find(paths: &[PathBuf]) -> (Vec<Input>, Tally) {
    let plans = discover::inputs(paths);
    let has_plan = plans.0.iter().any(|input| input.expectation == Expectation::Plan);
    if has_plan { plans } else { discover::inputs_or_reports(paths) }
}

fn read(input: &Input, options: &mut Options) -> Reading {
    input.introduce(options);
    let reading = input.read().and_then(|bytes| Snapshot::read(bytes, options));
    reading.map_err(|error| InputError { source: input.name.clone(), error })
}

/// All that some files and folders hold, without second forms of one plan.
fn side(paths: &[PathBuf], inputs: &[Input], readings: Vec<Reading>, mut tally: Tally) -> Snapshot {
    let apart = |reading: Reading| match reading {
        Ok((reports, snapshot)) => (Ok(reports), Some(snapshot)),
        Err(failure) => (Err(failure), None),
    };
    let (outcomes, snapshots): (_, Vec<_>) = readings.into_iter().map(apart).unzip();
    tally.add(inputs, outcomes);
    let folders: Vec<_> = paths.iter().filter(|path| discover::is_folder(path)).collect();
    folders.iter().for_each(|folder| tally.require_a_plan_in(folder));
    refuse_unlike_copies(inputs, &snapshots, &mut tally);
    settings::announce(&Vec::from_iter(Skipped::notices(&tally.skipped)));
    let mut whole = Snapshot::of_errors(tally.errors);
    let mut judged = tally.judged.iter().peekable();
    for (input, snapshot) in inputs.iter().zip(snapshots) {
        let Some((_, snapshot)) = judged.next_if_eq(&&input.path).zip(snapshot) else { continue };
        match (paths, folders.first().and_then(|it| input.path.strip_prefix(it).ok())) {
            ([_], Some(inside)) => whole.add_file(&inside.to_string_lossy(), snapshot),
            _ => whole.append(snapshot),
        }
    }
    std::mem::forget(tally.plans);
    whole
}

/// A second form is recognised by its report, so one from another run may differ in a secret.
fn refuse_unlike_copies(inputs: &[Input], snapshots: &[Option<Snapshot>], tally: &mut Tally) {
    let copies = tally.skipped.iter().filter(|it| it.reason == SkipReason::Copy);
    let copies: HashSet<&Path> = copies.map(|it| Path::new(&it.source)).collect();
    let read =
        || inputs.iter().zip(snapshots).filter_map(|(input, it)| Some((input, it.as_ref()?)));
    let mut kept: HashMap<_, Vec<&Snapshot>> = HashMap::new();
    for (input, snapshot) in read().filter(|(input, _)| !copies.contains(&*input.path)) {
        kept.entry(input.path.parent()).or_default().push(snapshot);
    }
    for (input, copy) in read().filter(|(input, _)| copies.contains(&*input.path)) {
        let mut beside = kept.get(&input.path.parent()).into_iter().flatten();
        if beside.all(|it| compare(it, copy, Depth::Values).outcome == Outcome::Different) {
            let message =
                "it has other values than the plan beside it; remove the older of the two";
            let error = Error::new(ErrorCode::Unsupported, message);
            tally.errors.push(InputError { source: input.name.clone(), error });
        }
    }
}
