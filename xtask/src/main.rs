//! Build automation, run as `cargo xtask COMMAND`.

mod bench;
mod bench_viewer;
mod bundle;
mod catalog;
mod conda;
mod differential;
mod dist;
mod fuzz;
mod lint;
mod npm;
mod package_tests;
mod prove;
mod python;
mod release;
mod serve;
mod setup;
mod test;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Builds, serves, tests and lints planlens.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Put the viewer, the example plans and the policy module in dist/
    Dist(dist::Args),
    /// Build the viewer and serve it on localhost
    Serve(serve::Args),
    /// Pack the npm package, and print the tarball's path
    Npm(npm::Args),
    /// Build the static binary for this machine and its checksum, and print their folder
    Release(release::Args),
    /// Run the tests
    Test(test::Args),
    /// Check formatting, lints and types
    Lint(lint::Args),
    /// Rebuild the catalog's generated layer from the real providers or their docs
    Catalog(catalog::Args),
    /// Compare the step order with real Terraform's and OpenTofu's, on random configurations
    Differential(differential::Args),
    /// Time the command and the module, beside conftest and a bare serde_json pass
    Bench(bench::Args),
    /// Fuzz the readers, the address parser, the policy file and the comparison with a base
    Fuzz(fuzz::Args),
    /// Time the viewer on large plans, beside conftest
    BenchViewer(bench_viewer::Args),
    /// Prove `planlens fix` with real Terraform, the AWS provider and an emulator
    ProveFixes(prove::Args),
    /// Print the path of a program, after installing its pinned version if it is not on PATH
    Tool {
        /// The program, such as tofu, terraform or conftest
        name: String,
    },
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    let sh = &workspace::enter()?;
    match task {
        Task::Dist(args) => dist::run(sh, &args),
        Task::Serve(args) => serve::run(sh, &args),
        Task::Npm(args) => npm::run(sh, &args),
        Task::Release(args) => release::run(sh, &args),
        Task::Test(args) => test::run(sh, &args),
        Task::Lint(args) => lint::run(sh, &args),
        Task::Catalog(args) => catalog::run(sh, &args),
        Task::Differential(args) => differential::run(sh, &args),
        Task::Bench(args) => bench::run(sh, &args),
        Task::Fuzz(args) => fuzz::run(sh, &args),
        Task::BenchViewer(args) => bench_viewer::run(sh, &args),
        Task::ProveFixes(args) => prove::run(sh, &args),
        Task::Tool { name } => conda::program(sh, &name).map(|path| println!("{}", path.display())),
    }
}
