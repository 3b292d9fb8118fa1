//! `cargo xtask bench-viewer`: the viewer's speed and size, beside conftest in the same run.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{conda, dist, setup, workspace};

#[derive(clap::Args)]
pub struct Args {
    /// The folder with the Rego policy to time conftest on
    #[arg(long, value_parser = workspace::existing_path)]
    conftest_policy: PathBuf,
    /// The plans to open, as JSON
    #[arg(required = true, value_parser = workspace::existing_path)]
    plans: Vec<PathBuf>,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    setup::node_packages(sh)?;
    let (chromium, conftest) = (setup::chromium(sh)?, conda::program(sh, "conftest")?);
    dist::run(sh, &dist::Args::default())?;
    for plan in &args.plans {
        let policy = &args.conftest_policy;
        cmd!(sh, "node tests/browser/scale.js {conftest} {policy} {plan}")
            .env("CHROMIUM", &chromium)
            .run()?;
    }
    Ok(())
}
