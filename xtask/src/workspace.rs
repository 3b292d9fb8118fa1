//! Where things are in the repository and its build directory.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::Shell;

/// Moves to the root of the workspace that holds the current directory, and opens a shell there.
pub fn enter() -> Result<Shell> {
    let start = env::current_dir()?;
    let root = start.ancestors().find(|dir| dir.join("xtask/Cargo.toml").is_file());
    env::set_current_dir(root.context("run this inside the planlens repository")?)?;
    Ok(Shell::new()?)
}

/// Cargo's build directory, as an absolute path.
pub fn target_dir() -> Result<PathBuf> {
    let dir = env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
    Ok(std::path::absolute(dir)?)
}

/// Makes or empties a folder in the build directory, and returns its path.
pub fn fresh_dir(sh: &Shell, name: impl AsRef<Path>) -> Result<PathBuf> {
    let dir = target_dir()?.join(name);
    sh.remove_path(&dir)?;
    Ok(sh.create_dir(dir)?)
}

/// A Cargo profile and its folder in the build directory. `dev` overrides the one named.
pub fn profile(optimised: &str, dev: bool) -> (&str, &str) {
    if dev { ("dev", "debug") } else { (optimised, optimised) }
}

/// Parses a path argument, while the current directory is still the user's.
pub fn existing_path(path: &str) -> std::io::Result<PathBuf> {
    std::fs::canonicalize(path)
}
