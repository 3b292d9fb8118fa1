//! What the tasks need on the machine. Each function installs it or says how to.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::shell::{self, command};

/// The target of the viewer and the policy module.
pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

const OLDEST_NODE: [u32; 2] = [20, 19];

/// The standard library for a target.
pub fn rust_target(target: &str) -> Result<()> {
    let query = ["--print", "target-libdir", "--target", target];
    if Path::new(&shell::output(&mut command("rustc", &query))?).is_dir() {
        return Ok(());
    }
    shell::run(&mut command("rustup", &["target", "add", target]))
        .with_context(|| format!("Rust's standard library for {target} is missing"))
}

/// A component of the toolchain, given the Cargo subcommand that it provides.
pub fn rust_component(component: &str, subcommand: &str) -> Result<()> {
    if shell::output(&mut shell::cargo(&[subcommand, "--version"])).is_ok() {
        return Ok(());
    }
    shell::run(&mut command("rustup", &["component", "add", component]))
        .with_context(|| format!("{component} is missing"))
}

/// Chromium or Chrome. `CHROMIUM` names one that is not on PATH.
pub fn chromium() -> Result<PathBuf> {
    system_program("CHROMIUM", &["chromium", "chromium-browser", "google-chrome"], "chromium")
}

/// The WebDriver server for [`chromium`]. `CHROMEDRIVER` names one that is not on PATH.
pub fn chromedriver() -> Result<PathBuf> {
    system_program("CHROMEDRIVER", &["chromedriver"], "chromium-driver")
}

fn system_program(variable: &str, names: &[&str], debian_package: &str) -> Result<PathBuf> {
    let on_path = || names.iter().copied().find_map(shell::which);
    if let Some(path) = env::var_os(variable).map(PathBuf::from).or_else(on_path) {
        return Ok(path);
    }
    if shell::which("apt-get").is_some() && is_root() {
        shell::run(&mut command("apt-get", &["update", "-q"]))?;
        let install = ["install", "-y", "-q", "--no-install-recommends", debian_package];
        shell::run(command("apt-get", &install).env("DEBIAN_FRONTEND", "noninteractive"))?;
    }
    on_path().with_context(|| {
        format!(
            "{} is not on PATH. Install it (on Debian: sudo apt-get install {debian_package}), \
             or set {variable} to its path",
            names[0]
        )
    })
}

fn is_root() -> bool {
    shell::output(&mut command("id", &["-u"])).is_ok_and(|id| id == "0")
}

/// Node.js, and the packages in `package-lock.json`.
pub fn node_packages() -> Result<()> {
    let oldest = format!("{}.{}", OLDEST_NODE[0], OLDEST_NODE[1]);
    let Ok(version) = shell::output(&mut command("node", &["--version"])) else {
        bail!("node is not on PATH. Install Node.js {oldest} or later, with npm");
    };
    let numbers = version.trim_start_matches('v').split('.').map_while(|n| n.parse::<u32>().ok());
    ensure!(numbers.ge(OLDEST_NODE), "Node.js {version} is too old. Install {oldest} or later");

    let wanted = shell::read("package-lock.json")?;
    let installed = "node_modules/.installed-lock.json";
    if shell::read(installed).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    shell::run(&mut command("npm", &["ci", "--no-audit", "--no-fund"]))?;
    shell::write(installed, wanted)
}
