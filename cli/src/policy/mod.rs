//! `planlens policy`: shows what is in force, and runs a policy's own tests.

mod test;

use std::io::Write;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use planlens_core::render::{self, Style, write_json};

use crate::args::{AnswerFormat, PolicyArgs};
use crate::{Failure, output, settings};

#[derive(Subcommand)]
pub enum PolicyCommand {
    /// Print what is in force, and which layer set it
    Show(ShowArgs),
    /// Run a policy against example plans with expected findings
    Test(test::TestArgs),
}

#[derive(Args)]
pub struct ShowArgs {
    /// What to print
    #[arg(short, long, default_value = "text")]
    format: AnswerFormat,
    #[command(flatten)]
    policy: PolicyArgs,
}

pub fn run(command: &PolicyCommand, style: &Style) -> Result<ExitCode, Failure> {
    match command {
        PolicyCommand::Show(args) => show(args, style).map(|()| ExitCode::SUCCESS),
        PolicyCommand::Test(args) => test::run(args),
    }
}

fn show(args: &ShowArgs, style: &Style) -> Result<(), Failure> {
    let overview = settings::policy_to_describe(&args.policy)?.overview();
    output::print(|out| match args.format {
        AnswerFormat::Text => out.write_all(render::policy_overview(&overview, style).as_bytes()),
        AnswerFormat::Json => write_json(&overview, out),
    })
}
