//! `cargo xtask release`: a static Linux binary with the viewer built in, and its checksum.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::workspace::Profile;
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
    let profile = Profile::DIST.unless_dev(dev);
    // Only the final link needs the flag, so every dependency is shared with an ordinary build.
    cmd!(sh, "cargo rustc --locked -p planlens --bin planlens")
        .arg(profile.flag())
        .args(["--", "-C", "target-feature=+crt-static"])
        .envs([dist::viewer_variable()?])
        .run()?;

    let out = workspace::fresh_dir(sh, "release-files")?;
    let name = format!("planlens-{ARCH}-linux");
    sh.copy_file(
        workspace::target_dir()?.join(profile.folder()).join("planlens"),
        out.join(&name),
    )?;
    let _inside = sh.push_dir(&out);
    sh.write_file(format!("{name}.sha256"), cmd!(sh, "sha256sum {name}").read()? + "\n")?;
    Ok(out)
}
