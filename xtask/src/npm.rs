//! `cargo xtask npm`: the npm package, as a tarball.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::shell::{self, cargo, command};
use crate::{dist, setup};

const SOURCE: &str = "policy-wasm/npm";
const WASI_TARGET: &str = "wasm32-wasip1";

const FROM_DIST: [&str; 6] = [
    "planlens_policy.wasm",
    "planlens-report.html",
    "planlens-viewer.d.ts",
    "planlens-viewer.js",
    "planlens-viewer.wasm",
    "planlens-worker.js",
];

#[derive(clap::Args)]
pub struct Args {
    /// Build quickly, without optimising
    #[arg(long)]
    dev: bool,
}

pub fn run(args: &Args) -> Result<()> {
    setup::node_packages()?;
    dist::run(&dist::Args { dev: args.dev, viewer_only: false })?;
    println!("{}", pack(args.dev)?.display());
    Ok(())
}

/// Packs what is in `dist/` with the command, and returns the tarball's path.
pub fn pack(dev: bool) -> Result<PathBuf> {
    let out = shell::empty_dir(shell::target_dir()?.join("npm"))?;
    let package = out.join("package");
    shell::run(&mut command("npm", &["run", "--silent", "types"]))?;
    for folder in ["bin", "lib"] {
        copy_files(&Path::new(SOURCE).join(folder), &package.join(folder))?;
    }
    copy_files(Path::new("schemas"), &package.join("schemas"))?;
    for name in FROM_DIST {
        shell::copy(Path::new(dist::DIR).join(name), package.join("dist").join(name))?;
    }
    shell::copy(compile_command(dev)?, package.join("dist/planlens-command.wasm"))?;
    for name in ["package.json", "README.md"] {
        shell::copy(Path::new(SOURCE).join(name), package.join(name))?;
    }
    shell::copy("LICENSE", package.join("LICENSE"))?;

    // The package takes its version from the workspace, so the two cannot differ.
    let version = concat!("version=", env!("CARGO_PKG_VERSION"));
    shell::run(command("npm", &["pkg", "set", version]).current_dir(&package))?;
    let mut pack = command("npm", &["pack", "--loglevel=error", "--pack-destination", ".."]);
    Ok(out.join(shell::output(pack.current_dir(package))?))
}

fn compile_command(dev: bool) -> Result<PathBuf> {
    setup::rust_target(WASI_TARGET)?;
    let (profile, directory) = shell::profile("module", dev);
    let mut build = cargo(&["build", "--locked", "-p", "planlens", "--target", WASI_TARGET]);
    shell::run(build.args(["--profile", profile]))?;
    Ok(shell::target_dir()?.join(WASI_TARGET).join(directory).join("planlens.wasm"))
}

fn copy_files(from: &Path, to: &Path) -> Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        shell::copy(entry.path(), to.join(entry.file_name()))?;
    }
    Ok(())
}
