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
    /// Another build's dist folder, whose first screen is timed too, taking turns
    #[arg(long, value_name = "DIST", value_parser = workspace::existing_path)]
    beside: Option<PathBuf>,
    /// The plans to open, as JSON
    #[arg(required = true, value_parser = workspace::existing_path)]
    plans: Vec<PathBuf>,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    setup::node_packages(sh)?;
    let (chromium, conftest) = (setup::chromium(sh)?, conda::program(sh, "conftest")?);
    dist::run(sh, &dist::Args::default())?;
    for plan in &args.plans {
        let (policy, beside) = (&args.conftest_policy, &args.beside);
        cmd!(sh, "node tests/browser/scale.js {conftest} {policy} {plan} {beside...}")
            .env("CHROMIUM", &chromium)
            .run()?;
    }
    Ok(())
}
