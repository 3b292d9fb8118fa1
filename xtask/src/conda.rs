//! Pinned programs from conda-forge, installed under `target/tools` when they are first needed.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::shell::{self, command};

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
pub fn program(name: &str) -> Result<PathBuf> {
    match shell::which(name) {
        Some(path) => Ok(path),
        None => pinned(name).with_context(|| format!("{name} is not on PATH")),
    }
}

/// The path of a program's pinned version, whatever is on PATH.
pub fn pinned(name: &str) -> Result<PathBuf> {
    let (_, package) = PROGRAMS.iter().find(|(known, _)| *known == name).with_context(|| {
        let known: Vec<_> = PROGRAMS.iter().map(|(name, _)| *name).collect();
        format!("it is not one of {}", known.join(", "))
    })?;
    Ok(install(package)?.join("bin").join(name))
}

/// Installs `NAME=VERSION` once and returns its prefix. A provider such as
/// `terraform-provider-aws=6.46.0` has a directory for `-plugin-dir` there, named `plugins`.
pub fn install(package: &str) -> Result<PathBuf> {
    let prefix = shell::target_dir()?.join("tools").join(package.replace('=', "-"));
    let finished = prefix.join(".installed");
    if finished.is_file() {
        return Ok(prefix);
    }
    let installer = ["micromamba", "mamba", "conda"].into_iter().find_map(shell::which);
    let installer = installer.with_context(|| {
        format!("install {package} yourself, or install micromamba so that this task can")
    })?;
    if prefix.exists() {
        fs::remove_dir_all(&prefix).context("cannot remove an interrupted installation")?;
    }
    let arguments = ["create", "--quiet", "--yes", "--override-channels", "-c", "conda-forge"];
    let mut create = command(installer, &arguments);
    // Standard output is kept for the path that `cargo xtask tool` prints.
    shell::run(create.arg("--prefix").arg(&prefix).arg(package).stdout(std::io::stderr()))?;
    File::create(finished)?;
    Ok(prefix)
}
