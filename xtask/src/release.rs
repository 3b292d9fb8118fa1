//! `cargo xtask release`: the binary for this machine with the viewer built in, and its checksum.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::PathBuf;

use anyhow::Result;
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
    dist::run(sh, &dist::Args { dev: args.dev, viewer_only: true })?;
    println!("{}", build(sh, args.dev)?.display());
    Ok(())
}

/// Builds the binary around the page in `dist/`, and returns the folder of files to publish.
pub fn build(sh: &Shell, dev: bool) -> Result<PathBuf> {
    let profile = Profile::DIST.unless_dev(dev);
    // On macOS a program has to link the system's library as it runs.
    let linking: &[&str] =
        if OS == "macos" { &[] } else { &["--", "-C", "target-feature=+crt-static"] };
    // Only the final link needs the flag, so every dependency is shared with an ordinary build.
    cmd!(sh, "cargo rustc --locked -p planlens --bin planlens")
        .arg(profile.flag())
        .args(linking)
        .envs([dist::viewer_variable()?])
        .run()?;

    let out = workspace::fresh_dir(sh, "release-files")?;
    let name = format!("planlens-{ARCH}-{OS}{EXE_SUFFIX}");
    let built =
        workspace::target_dir()?.join(profile.folder()).join(format!("planlens{EXE_SUFFIX}"));
    sh.copy_file(built, out.join(&name))?;
    let _inside = sh.push_dir(&out);
    let checksum = match OS {
        "macos" => cmd!(sh, "shasum -a 256 {name}"),
        // On Windows, Git's shell has it.
        _ => cmd!(sh, "sha256sum {name}"),
    };
    sh.write_file(format!("{name}.sha256"), checksum.read()? + "\n")?;
    Ok(out)
}
