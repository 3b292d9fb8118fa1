//! The `package` suite: planlens as it is installed, in the tools that it is used with.

use std::env::{self, consts::OS};
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell};

use crate::{conda, npm, python, release, workspace};

const PROGRAMS: [&str; 5] = ["actionlint", "conftest", "shellcheck", "terragrunt", "tofu"];

/// Installs what the suite runs, and returns the folders to search. An error lists all that lacks.
pub fn install_programs(sh: &Shell) -> Result<Vec<PathBuf>> {
    ensure!(OS == "linux", "the package suite needs Linux; name the other suites to run them");
    let (mut folders, mut missing) = (Vec::new(), Vec::new());
    for found in
        PROGRAMS.into_iter().map(|name| conda::program(sh, name)).chain([python::interpreter(sh)])
    {
        match found {
            Ok(program) => folders.extend(program.parent().map(PathBuf::from)),
            Err(error) => missing.push(format!("{error:#}")),
        }
    }
    ensure!(missing.is_empty(), "the package suite cannot run:\n  {}", missing.join("\n  "));
    Ok(folders)
}

/// Builds what is shipped, and runs `tests` on it.
pub fn run(sh: &Shell, tests: Cmd<'_>) -> Result<()> {
    // The static build and `cargo install` both take the built command's place, so it steps aside.
    let built = workspace::target_dir()?.join("debug/planlens");
    let kept = workspace::fresh_dir(sh, "reference")?.join("planlens");
    fs::rename(&built, &kept)?;
    let outcome = build_and_test(sh, tests.env("PLANLENS", &kept));
    fs::rename(kept, built)?;
    outcome
}

/// The command is left unoptimised, since optimising it twice would take longer than all the tests.
fn build_and_test(sh: &Shell, tests: Cmd<'_>) -> Result<()> {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(env::split_paths(&inherited).chain(install_programs(sh)?))?;
    tests
        .env("PATH", path)
        .env("PYTHON", python::interpreter(sh)?)
        .env("CARGO_TARGET_DIR", workspace::target_dir()?)
        .env("PLANLENS_TARBALL", npm::pack(sh, true)?)
        .env("PLANLENS_RELEASE", release::build(sh, true)?)
        .run()?;
    Ok(())
}
