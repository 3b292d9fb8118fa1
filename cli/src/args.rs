//! The command line. Help and completions are made from these definitions.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};
use planlens_core::policy::{Date, FailOn};
use planlens_core::render::Format;

use crate::compare::CompareArgs;
use crate::fix::FixArgs;
use crate::init::InitArgs;
use crate::output::Output;
use crate::policy::PolicyCommand;
use crate::recover::RecoverArgs;
use crate::summary::SummaryArgs;
use crate::units::UnitArgs;

const AFTER_HELP: &str = "\
Start with:
  terraform plan -out tfplan && planlens check tfplan

Exit code: 0 passed, 1 blocked, 2 could not analyse.";

#[derive(Parser)]
#[command(name = "planlens", bin_name = "planlens", version, about, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// When to colour text
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    pub color: ColorChoice,
    /// Show long lists in full
    #[arg(long, global = true, display_order = 100)]
    pub all: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Say what plans destroy and where they will fail, and pass or block them
    Check(CheckArgs),
    /// Tell whether a plan does only what a reviewed one did
    Compare(CompareArgs),
    /// Trace one change back to the edit behind it
    Why(WhyArgs),
    /// Show the order of the apply's steps
    Order(PlanArgs),
    /// Print the fixes for a plan's findings as a diff, or write them
    Fix(FixArgs),
    /// After an apply that failed, say what is broken and what to do
    Recover(RecoverArgs),
    /// Sum up the reports of many jobs: drift, unapplied changes, failures, and what is new
    Summary(SummaryArgs),
    /// Write a starter policy, and a pipeline file for the repository's CI
    Init(InitArgs),
    /// Show the policy in force, or test it
    #[command(subcommand)]
    Policy(PolicyCommand),
    /// Describe a rule or a resource type, or list the rules
    Explain(ExplainArgs),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct CheckArgs {
    /// Plans in any form, folders of plans, or - for standard input (the default)
    #[arg(value_name = "FILE|DIR", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,
    /// What to print
    #[arg(short, long, default_value = "text", value_parser = format_parser())]
    pub format: Format,
    /// Also write a format to a file; may be repeated
    #[arg(short, long, value_name = "FORMAT=FILE")]
    pub output: Vec<Output>,
    /// The root module's folder in the repository, for annotations [default: --source, or the plan's]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub root: Option<String>,
    /// The file to annotate when a finding's line is not known
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub anchor: Option<String>,
    /// The most bytes of Markdown to write [default: what a GitHub comment holds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1000..))]
    pub max_bytes: Option<u32>,
    /// How many plans to check at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<std::num::NonZeroUsize>,
    #[command(flatten)]
    pub units: UnitArgs,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

/// One plan to look into.
#[derive(Args)]
pub struct PlanArgs {
    /// A plan in any form, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    /// What to print
    #[arg(short, long, default_value = "text")]
    pub format: AnswerFormat,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Args)]
pub struct WhyArgs {
    #[command(flatten)]
    pub plan: PlanArgs,
    /// A resource instance, or a block for its instances
    pub address: String,
}

#[derive(Args)]
pub struct ExplainArgs {
    /// A rule's id, or a resource type
    #[arg(value_name = "RULE|TYPE")]
    pub name: Option<String>,
    /// What to print
    #[arg(short, long, default_value = "text")]
    pub format: AnswerFormat,
    #[command(flatten)]
    pub layers: LayerArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum AnswerFormat {
    Text,
    Json,
}

/// The flags of every subcommand that reads a plan.
#[derive(Args)]
pub struct AnalysisArgs {
    /// The plan's name in the report and for waivers [default: its path]
    #[arg(long)]
    pub name: Option<String>,
    /// The root module's folder, which gives findings a file and line without a saved plan
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub source: Option<PathBuf>,
    /// The root module's folder as it was before the change, to name the edits behind the plan
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub base: Option<PathBuf>,
    /// The same from Git: the branch or commit that the change started from
    #[arg(long, value_name = "REF", conflicts_with = "base")]
    pub base_ref: Option<String>,
    /// What the plan's apply printed, which gives each step its status
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub log: Option<PathBuf>,
    /// Show unchanged values, and those of a saved plan that are not known to be harmless
    #[arg(long)]
    pub show_values: bool,
    #[command(flatten)]
    pub policy: PolicyArgs,
}

impl AnalysisArgs {
    /// For a subcommand that holds several plans against each other.
    pub fn hide_if_of_one_plan(flag: clap::Arg) -> clap::Arg {
        match flag.get_id().as_str() {
            "name" | "source" | "base" | "base_ref" | "log" => flag.hide(true),
            _ => flag,
        }
    }

    pub fn refuse_those_of_one_plan(&self) -> Result<(), &'static str> {
        let has_path = [&self.source, &self.base, &self.log].iter().any(|path| path.is_some());
        match has_path || self.name.is_some() || self.base_ref.is_some() {
            true => {
                Err("--name, --source, --log and the base describe one plan; give them to its \
                         `planlens check`")
            }
            false => Ok(()),
        }
    }
}

/// Which files make up the policy.
#[derive(Args, Clone, Default)]
pub struct LayerArgs {
    /// The policy; may be repeated, the organisation's first [default: the nearest planlens.toml]
    #[arg(short, long, value_name = "FILE", help_heading = "Policy")]
    pub config: Vec<PathBuf>,
    /// An organisation's policy, under the one that is named or found; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Policy")]
    pub central: Vec<PathBuf>,
    /// Do not search for a planlens.toml
    #[arg(long, conflicts_with = "config", help_heading = "Policy")]
    pub no_config: bool,
}

/// The policy's files, and the flags that lie over them.
#[derive(Args, Default)]
pub struct PolicyArgs {
    #[command(flatten)]
    pub layers: LayerArgs,
    /// Read the policy and the baseline from this commit or branch [default: in a pull request's
    /// job, a policy that is searched for is the base branch's]
    #[arg(long, value_name = "REF", help_heading = "Policy")]
    pub policy_ref: Option<String>,
    /// Search the checkout for the policy, even in a pull request's job
    #[arg(long, conflicts_with = "policy_ref", help_heading = "Policy")]
    pub policy_from_checkout: bool,
    /// The lowest severity that blocks [default: the policy's, or error]
    #[arg(long, value_name = "LEVEL", value_parser = fail_on_parser(), help_heading = "Policy")]
    pub fail_on: Option<FailOn>,
    /// Waive a rule or a blocking caveat for this run; may be repeated
    #[arg(long, value_name = "RULE[:PATTERN]", help_heading = "Policy")]
    pub allow: Vec<String>,
    /// Accept the findings in this file, made by --output baseline=FILE
    #[arg(long, value_name = "FILE", help_heading = "Policy")]
    pub baseline: Option<PathBuf>,
    /// The date against which waivers expire [default: today in UTC]
    #[arg(long, value_name = "YYYY-MM-DD", help_heading = "Policy")]
    pub today: Option<Date>,
    /// The repository, for rules and waivers that go by it [default: the CI job's, or origin's]
    #[arg(long, value_name = "OWNER/NAME", help_heading = "Policy")]
    pub repository: Option<String>,
}

impl PolicyArgs {
    /// Whether a flag names a policy, or changes what blocks.
    pub fn is_given(&self) -> bool {
        let LayerArgs { config, central, .. } = &self.layers;
        !(config.is_empty() && central.is_empty() && self.allow.is_empty())
            || self.fail_on.is_some()
            || self.baseline.is_some()
    }

    /// These files as they are on disk, even in a pull request's job.
    pub fn of_checkout(layers: &LayerArgs) -> Self {
        Self { layers: layers.clone(), policy_from_checkout: true, ..Self::default() }
    }
}

pub fn format_names(among: &'static [Format]) -> impl Iterator<Item = &'static str> {
    Format::ALL.iter().filter(|(it, ..)| among.contains(it)).map(|(_, name, _)| *name)
}

/// For a subcommand that has only some of the formats.
pub fn format_among(formats: &'static [Format]) -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(format_names(formats)).try_map(|name| name.parse::<Format>())
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let values = Format::ALL.iter().map(|(_, name, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Format>())
}

fn fail_on_parser() -> impl TypedValueParser<Value = FailOn> {
    PossibleValuesParser::new(["error", "warning", "never"])
        .try_map(|name| serde_json::from_value::<FailOn>(name.into()))
}
