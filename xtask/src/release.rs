//! `cargo xtask release`: a static Linux binary with the viewer built in, and its checksum.

use std::env::consts::{ARCH, OS};
use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{dist, workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Build quickly, without optimising
    #[arg(long)]
    dev: bool,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    ensure!(OS == "linux", "the static binary is built on Linux; here, use `cargo install`");
    dist::run(sh, &dist::Args { dev: args.dev, viewer_only: true })?;
    println!("{}", build(sh, args.dev)?.display());
    Ok(())
}

/// Builds the binary around the page in `dist/`, and returns the folder of files to publish.
pub fn build(sh: &Shell, dev: bool) -> Result<PathBuf> {
    let (profile, directory) = workspace::profile("release", dev);
    let page = path::absolute(Path::new(dist::DIR).join("planlens-report.html"))?;
    // Only the final link needs the flag, so every dependency is shared with an ordinary build.
    cmd!(sh, "cargo rustc --locked -p planlens --bin planlens --profile {profile}")
        .args(["--", "-C", "target-feature=+crt-static"])
        .env("PLANLENS_REPORT_TEMPLATE", page)
        .run()?;

    let out = workspace::fresh_dir(sh, "release-files")?;
    let name = format!("planlens-{ARCH}-linux");
    sh.copy_file(workspace::target_dir()?.join(directory).join("planlens"), out.join(&name))?;
    let _inside = sh.push_dir(&out);
    sh.write_file(format!("{name}.sha256"), cmd!(sh, "sha256sum {name}").read()? + "\n")?;
    Ok(out)
}
