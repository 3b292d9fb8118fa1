//! A Python environment with what the example host imports.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::shell::{self, command};

const REQUIREMENTS: &str = "examples/hosts/requirements.txt";

/// The environment's interpreter. It is made under `target/tools` when it is first needed.
pub fn interpreter() -> Result<PathBuf> {
    let environment = shell::target_dir()?.join("tools/python");
    let (python, installed) = (environment.join("bin/python"), environment.join(".installed"));
    let wanted = shell::read(REQUIREMENTS)?;
    if shell::read(&installed).is_ok_and(|installed| installed == wanted) {
        return Ok(python);
    }
    shell::run(command("python3", &["-m", "venv", "--clear"]).arg(&environment))
        .context("install Python 3 with its venv module (on Debian: python3-venv)")?;
    let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r"];
    shell::run(command(&python, &install).arg(REQUIREMENTS))?;
    shell::write(installed, wanted)?;
    Ok(python)
}
