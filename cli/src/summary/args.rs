//! The flags of `planlens summary`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use planlens_core::render::{Format, SUMMARY_FORMATS};
use planlens_core::summary::Trigger;

use crate::Failure;
use crate::args::{AnalysisArgs, format_among, format_names};
use crate::output::Output;

#[derive(Args)]
#[command(
    mut_arg("fail_on", |flag| flag.long("block-on")),
    mut_args(AnalysisArgs::hide_if_of_one_plan)
)]
pub struct SummaryArgs {
    /// JSON reports or plans, folders of them, or - for standard input
    #[arg(required = true, value_name = "FILE|DIR", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,
    /// The reports or plans of an earlier run, to mark what is new
    #[arg(long, num_args = 1.., value_name = "FILE|DIR", value_hint = ValueHint::AnyPath)]
    pub since: Vec<PathBuf>,
    /// The jobs that must report: a path or folder a line, or Terragrunt's run report; may be
    /// repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub expect: Vec<PathBuf>,
    /// What fails the run, besides a job that failed or is missing
    #[arg(long = "fail-on", value_name = "WHAT", value_delimiter = ',', default_value = "blocked")]
    fail_when: Vec<FailWhen>,
    /// What to print
    #[arg(short, long, default_value = "text", value_parser = format_among(&SUMMARY_FORMATS))]
    pub format: Format,
    /// Also write a format to a file; may be repeated
    #[arg(short, long, value_name = "FORMAT=FILE", value_parser = parse_output)]
    pub output: Vec<Output>,
    /// The most bytes of Markdown to write [default: what a GitHub comment holds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1000..))]
    pub max_bytes: Option<u32>,
    /// How many files to read at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FailWhen {
    /// A plan that its policy blocks
    Blocked,
    /// Anything changed outside Terraform
    Drift,
    /// A change that waits to be applied
    Unapplied,
    /// Anything that the run of --since did not have
    New,
    /// Nothing else
    Never,
}

impl SummaryArgs {
    /// What fails the run. Flags that cannot be used together are refused here.
    pub fn triggers(&self) -> Result<Vec<Trigger>, Failure> {
        self.analysis.refuse_those_of_one_plan()?;
        if self.fail_when.contains(&FailWhen::New) && self.since.is_empty() {
            return Err("--fail-on new needs --since, with the earlier run's reports".into());
        }
        let trigger = |when: &FailWhen| match when {
            FailWhen::Blocked => Some(Trigger::Blocked),
            FailWhen::Drift => Some(Trigger::Drift),
            FailWhen::Unapplied => Some(Trigger::Unapplied),
            FailWhen::New => Some(Trigger::New),
            FailWhen::Never => None,
        };
        Ok(self.fail_when.iter().filter_map(trigger).collect())
    }
}

fn parse_output(text: &str) -> Result<Output, String> {
    let output: Output = text.parse()?;
    let refusal = || {
        format!(
            "a summary's formats are {}",
            Vec::from_iter(format_names(&SUMMARY_FORMATS)).join(", ")
        )
    };
    SUMMARY_FORMATS.contains(&output.format).then_some(output).ok_or_else(refusal)
}
