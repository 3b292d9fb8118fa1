//! `planlens recover`: what an apply left broken, and the way on.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, ValueEnum, ValueHint};
use planlens_core::Log;
use planlens_core::render::{Recover, Style, write_json};

use crate::args::AnalysisArgs;
use crate::input::{Input, is_stdio};
use crate::{Failure, output, settings};

#[derive(Args)]
#[command(mut_arg("log", |flag| flag.hide(true)))]
pub struct RecoverArgs {
    /// The plan that was applied, in any form; or the log, if that is all you have
    #[arg(value_hint = ValueHint::FilePath)]
    plan: PathBuf,
    /// What the apply printed, as text or with -json, or - for standard input
    #[arg(value_name = "LOG", value_hint = ValueHint::FilePath, conflicts_with = "log")]
    output: Option<PathBuf>,
    /// What to print
    #[arg(short, long, default_value = "text")]
    format: RecoverFormat,
    #[command(flatten)]
    analysis: AnalysisArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum RecoverFormat {
    Text,
    Markdown,
    Json,
}

pub fn run(args: &RecoverArgs, style: &Style) -> Result<ExitCode, Failure> {
    let input = settings::only_input(&args.plan, &args.analysis)?;
    if is_stdio(&args.plan) && args.output.as_deref().is_some_and(is_stdio) {
        return Err("only one of the plan and the log can come from standard input".into());
    }
    let mut options = settings::options(&args.analysis)?;
    input.introduce(&mut options);
    let named = |error| format!("{}: {error}", input.name);
    let bytes = input.read().map_err(named)?;
    let given = args.output.as_deref().map(read_log).transpose()?.or(options.log.take());
    let alone = || Arc::new(Log { name: input.name.clone(), bytes: bytes.clone() });
    options.log = Some(given.unwrap_or_else(alone));
    let plans = planlens_core::check_plans(bytes, &options).map_err(named)?;
    let mut report = options.policy.conclude(plans, Vec::new());
    // What the policy has to say of its waivers is no help here.
    report.notices = report.plans.iter().flat_map(|plan| plan.notices.clone()).collect();
    let recover = Recover::of(&report);
    output::print(|out| match args.format {
        RecoverFormat::Text => out.write_all(recover.to_text(style).as_bytes()),
        RecoverFormat::Markdown => out.write_all(recover.to_markdown(style).as_bytes()),
        RecoverFormat::Json => write_json(&report, out),
    })?;
    Ok(ExitCode::from(u8::from(!recover.is_needless())))
}

pub fn read_log(path: &Path) -> Result<Arc<Log>, Failure> {
    let input = Input::new(path, None);
    let bytes = input.read().map_err(|error| format!("{}: {error}", input.name))?;
    Ok(Arc::new(Log { name: input.name, bytes }))
}
