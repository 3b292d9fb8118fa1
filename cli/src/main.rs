//! The `planlens` command: flags, files and exit codes. All analysis is in `planlens-core`.

mod args;
mod base;
mod batch;
mod check;
mod compare;
mod discover;
mod explain;
mod fix;
mod init;
mod input;
mod inspect;
mod layer_order;
mod logs;
mod output;
mod policy;
mod policy_files;
mod recover;
mod repository;
mod settings;
mod source;
mod summary;
mod surroundings;
mod terminal;
mod units;
mod write;

use std::io::Write;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches};

use args::{Cli, Command};

/// Why the command could not do its job, in words for the user.
type Failure = Box<dyn std::error::Error>;

const COULD_NOT_ANALYSE: u8 = 2;

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    planlens_allocator::return_memory_soon();
    run(&Cli::command().get_matches()).unwrap_or_else(|failure| {
        terminal::complain(&failure.to_string());
        ExitCode::from(COULD_NOT_ANALYSE)
    })
}

fn run(matches: &ArgMatches) -> Result<ExitCode, Failure> {
    layer_order::check(matches)?;
    let cli = Cli::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
    // A WASI program starts in `/`, so its host names the user's folder.
    #[cfg(target_os = "wasi")]
    std::env::var_os("PWD").map(std::env::set_current_dir).transpose()?;
    let style = terminal::style(cli.color, cli.all);
    match cli.command {
        Command::Check(args) => return check::run(args, style),
        Command::Compare(args) => return compare::run(&args, style),
        Command::Fix(args) => return fix::run(&args),
        Command::Recover(args) => return recover::run(&args, &style),
        Command::Policy(command) => return policy::run(&command, &style),
        Command::Summary(args) => return summary::run(&args, style),
        Command::Why(args) => inspect::why(&args, &style)?,
        Command::Order(args) => inspect::order(&args, &style)?,
        Command::Init(args) => init::run(&args)?,
        Command::Explain(args) => explain::run(&args, &style)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "planlens", &mut script);
            output::print(|out| out.write_all(&script))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
