//! Python environments, made under `target/tools` when they are first needed.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::shell::{self, command};

/// An interpreter that has what the example host imports.
pub fn interpreter() -> Result<PathBuf> {
    let requirements = shell::read_text("examples/hosts/requirements.txt")?;
    Ok(environment("python", &requirements)?.join("python"))
}

/// Installs `requirements` in the named environment, and returns the folder of its programs.
pub fn environment(name: &str, requirements: &str) -> Result<PathBuf> {
    let folder = shell::target_dir()?.join("tools").join(name);
    let (programs, installed) = (folder.join("bin"), folder.join(".installed"));
    if shell::read_text(&installed).is_ok_and(|installed| installed == requirements) {
        return Ok(programs);
    }
    shell::run(command("python3", &["-m", "venv", "--clear"]).arg(&folder))
        .context("install Python 3 with its venv module (on Debian: python3-venv)")?;
    let wanted = folder.join("requirements.txt");
    shell::write(&wanted, requirements)?;
    let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r"];
    shell::run(command(programs.join("python"), &install).arg(&wanted))?;
    std::fs::rename(wanted, installed)?;
    Ok(programs)
}
