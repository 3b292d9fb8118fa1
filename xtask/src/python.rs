//! Python environments, made under `target/tools` when they are first needed.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::workspace;

/// An interpreter that has what the example host imports.
pub fn interpreter(sh: &Shell) -> Result<PathBuf> {
    let requirements = sh.read_file("examples/hosts/requirements.txt")?;
    Ok(environment(sh, "python", &requirements)?.join("python"))
}

/// Installs `requirements` in the named environment, and returns the folder of its programs.
pub fn environment(sh: &Shell, name: &str, requirements: &str) -> Result<PathBuf> {
    let folder = workspace::target_dir()?.join("tools").join(name);
    let (programs, installed) = (folder.join("bin"), folder.join(".installed"));
    if sh.read_file(&installed).is_ok_and(|installed| installed == requirements) {
        return Ok(programs);
    }
    cmd!(sh, "python3 -m venv --clear {folder}")
        .run()
        .context("install Python 3 with its venv module (on Debian: python3-venv)")?;
    let wanted = folder.join("requirements.txt");
    sh.write_file(&wanted, requirements)?;
    cmd!(sh, "{programs}/python -m pip install --quiet --disable-pip-version-check -r {wanted}")
        .run()?;
    std::fs::rename(wanted, installed)?;
    Ok(programs)
}
