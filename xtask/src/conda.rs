//! Pinned programs from conda-forge, installed under `target/tools` when they are first needed.

use std::path::PathBuf;

use anyhow::{Context, Result};
use which::which;
use xshell::{Shell, cmd};

use crate::workspace;

/// Each program's name and the package that holds it.
const PROGRAMS: &[(&str, &str)] = &[
    ("actionlint", "actionlint=1.7.12"),
    ("conftest", "conftest=0.68.0"),
    ("mypy", "mypy=2.3.0"),
    ("ruff", "ruff=0.16.9"),
    ("shellcheck", "shellcheck=0.11.0"),
    ("terraform", "terraform=1.15.5"),
    ("terragrunt", "terragrunt=1.0.6"),
    ("tofu", "opentofu=1.11.5"),
];

/// The path of a program: the one on PATH, or else the pinned one.
pub fn program(sh: &Shell, name: &str) -> Result<PathBuf> {
    which(name).or_else(|_| pinned(sh, name).with_context(|| format!("{name} is not on PATH")))
}

/// The path of a program's pinned version, whatever is on PATH.
pub fn pinned(sh: &Shell, name: &str) -> Result<PathBuf> {
    let (_, package) = PROGRAMS.iter().find(|(known, _)| *known == name).with_context(|| {
        let known: Vec<_> = PROGRAMS.iter().map(|(name, _)| *name).collect();
        format!("it is not one of {}", known.join(", "))
    })?;
    Ok(install(sh, package)?.join("bin").join(name))
}

/// Installs `NAME=VERSION` once and returns its prefix. A provider such as
/// `terraform-provider-aws=6.46.0` has a directory for `-plugin-dir` there, named `plugins`.
pub fn install(sh: &Shell, package: &str) -> Result<PathBuf> {
    let prefix = workspace::target_dir()?.join("tools").join(package.replace('=', "-"));
    let finished = prefix.join(".installed");
    if finished.is_file() {
        return Ok(prefix);
    }
    let installer = ["micromamba", "mamba", "conda"].into_iter().find_map(|name| which(name).ok());
    let installer = installer.with_context(|| {
        format!("install {package} yourself, or install micromamba so that this task can")
    })?;
    sh.remove_path(&prefix).context("cannot remove an interrupted installation")?;
    let channel = ["--override-channels", "-c", "conda-forge"];
    let create =
        cmd!(sh, "{installer} create --quiet --yes {channel...} --prefix {prefix} {package}");
    eprintln!("$ {create}");
    // Standard output is kept for the path that `cargo xtask tool` prints.
    eprint!("{}", create.read()?);
    sh.write_file(finished, "")?;
    Ok(prefix)
}
