//! `cargo xtask lint`: formatting, lints and types, for every language in the repository.

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::setup::{self, WASM_TARGET};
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

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let all = Language::value_variants();
    for language in if args.languages.is_empty() { all } else { &args.languages } {
        match language {
            Language::Rust => rust(sh)?,
            Language::Javascript => javascript(sh)?,
            Language::Python => python(sh)?,
            Language::Shell => check(sh, "shellcheck", &[], &files(sh, &["*.sh", ".ci/run"])?)?,
        }
    }
    Ok(())
}

fn rust(sh: &Shell) -> Result<()> {
    setup::rust_component(sh, "rustfmt", "fmt")?;
    setup::rust_component(sh, "clippy", "clippy")?;
    setup::rust_target(sh, WASM_TARGET)?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    // rustfmt does not follow the modules that the rules' registry declares in a macro.
    let rules =
        cmd!(sh, "git ls-files --cached --others --exclude-standard core/src/rules").read()?;
    let rules = rules.lines();
    cmd!(sh, "rustfmt --check {rules...}").run()?;
    let wasm_packages = ["-p", "planlens-web", "-p", "planlens-policy", "--target", WASM_TARGET];
    for scope in [&["--workspace"][..], &wasm_packages] {
        cmd!(sh, "cargo clippy --all-targets {scope...} -- -D warnings").run()?;
    }
    Ok(())
}

fn javascript(sh: &Shell) -> Result<()> {
    setup::node_packages(sh)?;
    Ok(cmd!(sh, "npm run --silent lint").run()?)
}

fn python(sh: &Shell) -> Result<()> {
    let sources = files(sh, &["*.py"])?;
    check(sh, "ruff", &["check", "--no-cache"], &sources)?;
    check(sh, "ruff", &["format", "--check", "--no-cache"], &sources)?;
    let packages_of = format!("--python-executable={}", python::interpreter(sh)?.display());
    // Several folders have a `record.py`, so a module is named by its path.
    let flags = ["--strict", "--explicit-package-bases", "--cache-dir=target/mypy", &packages_of];
    check(sh, "mypy", &flags, &sources)
}

fn check(sh: &Shell, program: &str, arguments: &[&str], files: &[String]) -> Result<()> {
    if files.is_empty() {
        eprintln!("There are no files for {program} to check.");
        return Ok(());
    }
    Ok(sh.cmd(conda::program(sh, program)?).args(arguments).args(files).run()?)
}

/// The files that match, committed or not, but not ignored.
fn files(sh: &Shell, patterns: &[&str]) -> Result<Vec<String>> {
    let listed =
        cmd!(sh, "git ls-files --cached --others --exclude-standard {patterns...}").read()?;
    Ok(listed.lines().filter(|path| Path::new(path).is_file()).map(str::to_owned).collect())
}
