//! `cargo xtask npm`: the npm package, as a tarball.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::workspace::Profile;
use crate::{dist, setup, workspace};

const SOURCE: &str = "policy-wasm/npm";
const WASI_TARGET: &str = "wasm32-wasip1";

const FROM_DIST: [&str; 5] = [
    "planlens_policy.wasm",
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

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    setup::node_packages(sh)?;
    dist::run(sh, &dist::Args { dev: args.dev, viewer_only: false })?;
    println!("{}", pack(sh, args.dev)?.display());
    Ok(())
}

/// Packs what is in `dist/` with the command, and returns the tarball's path.
pub fn pack(sh: &Shell, dev: bool) -> Result<PathBuf> {
    let out = workspace::fresh_dir(sh, "npm")?;
    let package = out.join("package");
    cmd!(sh, "npm run --silent types").run()?;
    let source = Path::new(SOURCE);
    for folder in [&source.join("bin"), &source.join("lib"), Path::new("schemas")] {
        let copy = package.join(folder.file_name().unwrap_or_default());
        copy_into(sh, sh.read_dir(folder)?, &copy)?;
    }
    copy_into(sh, FROM_DIST.map(|name| Path::new(dist::DIR).join(name)), &package.join("dist"))?;
    sh.copy_file(compile_command(sh, dev)?, package.join("dist/planlens-command.wasm"))?;
    copy_into(
        sh,
        [source.join("package.json"), source.join("README.md"), "LICENSE".into()],
        &package,
    )?;

    let _inside = sh.push_dir(package);
    // The package takes its version from the workspace, so the two cannot differ.
    let version = env!("CARGO_PKG_VERSION");
    cmd!(sh, "npm pkg set version={version}").run()?;
    Ok(out.join(cmd!(sh, "npm pack --loglevel=error --pack-destination ..").read()?))
}

fn compile_command(sh: &Shell, dev: bool) -> Result<PathBuf> {
    setup::rust_target(sh, WASI_TARGET)?;
    let profile = Profile::MODULE.unless_dev(dev);
    cmd!(sh, "cargo build --locked -p planlens --target {WASI_TARGET}")
        .arg(profile.flag())
        .envs([dist::viewer_variable()?])
        .run()?;
    Ok(workspace::target_dir()?.join(WASI_TARGET).join(profile.folder()).join("planlens.wasm"))
}

fn copy_into(sh: &Shell, files: impl IntoIterator<Item = PathBuf>, folder: &Path) -> Result<()> {
    sh.create_dir(folder)?;
    Ok(files.into_iter().try_for_each(|file| sh.copy_file(file, folder))?)
}
