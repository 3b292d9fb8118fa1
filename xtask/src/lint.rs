//! `cargo xtask lint`: formatting, lints and types, for every language in the repository.

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;

use crate::setup::{self, WASM_TARGET};
use crate::shell::{self, cargo, command};
use crate::{conda, python};

#[derive(clap::Args)]
pub struct Args {
    /// The languages to check [default: all]
    languages: Vec<Language>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    /// rustfmt, and Clippy for this machine and for wasm32
    Rust,
    /// Prettier, ESLint and tsc
    Javascript,
    /// Ruff and mypy
    Python,
    /// ShellCheck
    Shell,
}

pub fn run(args: &Args) -> Result<()> {
    let all = Language::value_variants();
    for language in if args.languages.is_empty() { all } else { &args.languages } {
        match language {
            Language::Rust => rust()?,
            Language::Javascript => javascript()?,
            Language::Python => python()?,
            Language::Shell => check("shellcheck", &[], &files(&["*.sh", ".ci/run"])?)?,
        }
    }
    Ok(())
}

fn rust() -> Result<()> {
    setup::rust_component("rustfmt", "fmt")?;
    setup::rust_component("clippy", "clippy")?;
    setup::rust_target(WASM_TARGET)?;
    shell::run(&mut cargo(&["fmt", "--all", "--check"]))?;
    let wasm_packages = ["-p", "planlens-web", "-p", "planlens-policy", "--target", WASM_TARGET];
    for scope in [&["--workspace"][..], &wasm_packages] {
        shell::run(cargo(&["clippy", "--all-targets"]).args(scope).args(["--", "-D", "warnings"]))?;
    }
    Ok(())
}

fn javascript() -> Result<()> {
    setup::node_packages()?;
    shell::run(&mut command("npm", &["run", "--silent", "lint"]))
}

fn python() -> Result<()> {
    let sources = files(&["*.py"])?;
    check("ruff", &["check", "--no-cache"], &sources)?;
    check("ruff", &["format", "--check", "--no-cache"], &sources)?;
    let packages_of = format!("--python-executable={}", python::interpreter()?.display());
    check("mypy", &["--strict", "--cache-dir", "target/mypy", &packages_of], &sources)
}

fn check(program: &str, arguments: &[&str], files: &[String]) -> Result<()> {
    if files.is_empty() {
        eprintln!("There are no files for {program} to check.");
        return Ok(());
    }
    shell::run(command(conda::program(program)?, arguments).args(files))
}

/// The files that match, committed or not, but not ignored.
fn files(patterns: &[&str]) -> Result<Vec<String>> {
    let mut list = command("git", &["ls-files", "--cached", "--others", "--exclude-standard"]);
    let listed = shell::output(list.args(patterns))?;
    Ok(listed.lines().filter(|path| Path::new(path).is_file()).map(str::to_owned).collect())
}
