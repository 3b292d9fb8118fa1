//! `cargo xtask release`: a static Linux binary with the viewer built in, and its checksum.

use std::env::consts::{ARCH, OS};
use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};

use crate::dist;
use crate::shell::{self, cargo, command};

#[derive(clap::Args)]
pub struct Args {
    /// Build quickly, without optimising
    #[arg(long)]
    dev: bool,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(OS == "linux", "the static binary is built on Linux; here, use `cargo install`");
    dist::run(&dist::Args { dev: args.dev, viewer_only: true })?;
    println!("{}", build(args.dev)?.display());
    Ok(())
}

/// Builds the binary around the page in `dist/`, and returns the folder of files to publish.
pub fn build(dev: bool) -> Result<PathBuf> {
    let (profile, directory) = shell::profile("release", dev);
    let page = path::absolute(Path::new(dist::DIR).join("planlens-report.html"))?;
    // Only the final link needs the flag, so every dependency is shared with an ordinary build.
    let mut build = cargo(&["rustc", "--locked", "-p", "planlens", "--bin", "planlens"]);
    build.args(["--profile", profile, "--", "-C", "target-feature=+crt-static"]);
    shell::run(build.env("PLANLENS_REPORT_TEMPLATE", page))?;

    let target = shell::target_dir()?;
    let out = shell::empty_dir(target.join("release-files"))?;
    let name = format!("planlens-{ARCH}-linux");
    shell::copy(target.join(directory).join("planlens"), out.join(&name))?;
    let checksum = shell::output(command("sha256sum", &[&name]).current_dir(&out))?;
    shell::write(out.join(format!("{name}.sha256")), checksum + "\n")?;
    Ok(out)
}
