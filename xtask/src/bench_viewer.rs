//! `cargo xtask bench-viewer`: the viewer's speed and size, beside conftest in the same run.

use std::path::PathBuf;

use anyhow::Result;

use crate::shell::{self, command};
use crate::{conda, dist, setup};

#[derive(clap::Args)]
pub struct Args {
    /// The folder with the Rego policy to time conftest on
    #[arg(long, value_parser = shell::existing_path)]
    conftest_policy: PathBuf,
    /// The plans to open, as JSON
    #[arg(required = true, value_parser = shell::existing_path)]
    plans: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    setup::node_packages()?;
    let (chromium, conftest) = (setup::chromium()?, conda::program("conftest")?);
    dist::run(&dist::Args::default())?;
    for plan in &args.plans {
        let mut measure = command("node", &["tests/browser/scale.js"]);
        shell::run(
            measure.args([&conftest, &args.conftest_policy, plan]).env("CHROMIUM", &chromium),
        )?;
    }
    Ok(())
}
