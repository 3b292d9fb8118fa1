//! What the tasks need on the machine. Each function installs it or says how to.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use which::which;
use xshell::{Shell, cmd};

/// The target of the viewer and the policy module.
pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

const OLDEST_NODE: [u32; 2] = [20, 19];

/// The standard library for a target.
pub fn rust_target(sh: &Shell, target: &str) -> Result<()> {
    if Path::new(&cmd!(sh, "rustc --print target-libdir --target {target}").read()?).is_dir() {
        return Ok(());
    }
    cmd!(sh, "rustup target add {target}")
        .run()
        .with_context(|| format!("Rust's standard library for {target} is missing"))
}

/// A component of the toolchain, given the Cargo subcommand that it provides.
pub fn rust_component(sh: &Shell, component: &str, subcommand: &str) -> Result<()> {
    if cmd!(sh, "cargo {subcommand} --version").read().is_ok() {
        return Ok(());
    }
    cmd!(sh, "rustup component add {component}")
        .run()
        .with_context(|| format!("{component} is missing"))
}

/// Chromium or Chrome. `CHROMIUM` names one that is not on PATH.
pub fn chromium(sh: &Shell) -> Result<PathBuf> {
    system_program(sh, "CHROMIUM", &["chromium", "chromium-browser", "google-chrome"], "chromium")
}

/// The WebDriver server for [`chromium`]. `CHROMEDRIVER` names one that is not on PATH.
pub fn chromedriver(sh: &Shell) -> Result<PathBuf> {
    system_program(sh, "CHROMEDRIVER", &["chromedriver"], "chromium-driver")
}

/// Firefox as Mozilla or Debian builds it. `FIREFOX` names one that is not on PATH.
pub fn firefox(sh: &Shell) -> Result<PathBuf> {
    system_program(sh, "FIREFOX", &["firefox-esr", "firefox"], "firefox-esr")
}

fn system_program(
    sh: &Shell,
    variable: &str,
    names: &[&str],
    debian_package: &str,
) -> Result<PathBuf> {
    let on_path = || names.iter().find_map(|name| which(name).ok());
    if let Some(path) = env::var_os(variable).map(PathBuf::from).or_else(on_path) {
        return Ok(path);
    }
    if which("apt-get").is_ok() && cmd!(sh, "id -u").read()? == "0" {
        cmd!(sh, "apt-get update -q").run()?;
        cmd!(sh, "apt-get install -y -q --no-install-recommends {debian_package}")
            .env("DEBIAN_FRONTEND", "noninteractive")
            .run()?;
    }
    on_path().with_context(|| {
        format!(
            "{} is not on PATH. Install it (on Debian: sudo apt-get install {debian_package}), \
             or set {variable} to its path",
            names[0]
        )
    })
}

/// Node.js, and the packages in `package-lock.json`.
pub fn node_packages(sh: &Shell) -> Result<()> {
    let oldest = format!("{}.{}", OLDEST_NODE[0], OLDEST_NODE[1]);
    let Ok(version) = cmd!(sh, "node --version").read() else {
        bail!("node is not on PATH. Install Node.js {oldest} or later, with npm");
    };
    let numbers = version.trim_start_matches('v').split('.').map_while(|n| n.parse::<u32>().ok());
    ensure!(numbers.ge(OLDEST_NODE), "Node.js {version} is too old. Install {oldest} or later");

    let wanted = sh.read_binary_file("package-lock.json")?;
    let installed = "node_modules/.installed-lock.json";
    if sh.read_binary_file(installed).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    cmd!(sh, "npm ci --no-audit --no-fund").run()?;
    Ok(sh.write_file(installed, wanted)?)
}
