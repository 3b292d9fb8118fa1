//! `cargo xtask prove-fixes`: runs what `planlens fix` writes through real Terraform and the real
//! AWS provider, against the emulator moto.

mod proof;
mod sandbox;

use std::path::PathBuf;
use std::sync::Mutex;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use self::proof::{PROOFS, Proof};
use crate::{conda, python, workspace};

const MOTO: &str = "moto[server]==5.2.7";

#[derive(clap::Args)]
pub struct Args {
    /// Run only the proofs whose name contains one of these
    names: Vec<String>,
    /// The version of the AWS provider
    #[arg(long, default_value = "6.46.0")]
    provider: String,
    /// How many proofs to run at once
    #[arg(long, default_value = "2")]
    jobs: std::num::NonZeroUsize,
    /// Run the one named proof here, inside its network namespace
    #[arg(long, hide = true)]
    isolated: bool,
}

/// The programs that a proof runs.
struct Tools {
    planlens: PathBuf,
    terraform: PathBuf,
    provider: PathBuf,
    moto: PathBuf,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    if args.isolated {
        let proof = PROOFS.iter().find(|proof| args.names == [proof.name()]);
        return proof.context("no such proof")?.run(sh, &install(sh, args)?);
    }
    let is_wanted = |proof: &&Proof| {
        args.names.is_empty() || args.names.iter().any(|name| proof.name().contains(name))
    };
    let proofs: Vec<_> = PROOFS.iter().filter(is_wanted).collect();
    ensure!(!proofs.is_empty(), "no proof has such a name");
    for (program, package) in [("unshare", "util-linux"), ("ip", "iproute2"), ("git", "git")] {
        which::which(program).with_context(|| format!("the proofs need Linux with {package}"))?;
    }
    cmd!(sh, "cargo build --package planlens").run()?;
    install(sh, args)?;

    let (queue, failed) = (Mutex::new(proofs.iter()), Mutex::new(Vec::new()));
    thread::scope(|scope| {
        for _ in 0..args.jobs.get() {
            scope.spawn(|| {
                while let Some(proof) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                    let outcome = isolate(proof, args);
                    println!("{}: {}", proof.name(), outcome.as_deref().unwrap_or("FAILED"));
                    if let (Err(_), Ok(mut failed)) = (outcome, failed.lock()) {
                        failed.push(proof.name());
                    }
                }
            });
        }
    });
    let failed = failed.into_inner()?;
    ensure!(failed.is_empty(), "these fixes are not proven: {}", failed.join(", "));
    println!("All {} fixes are proven.", proofs.len());
    Ok(())
}

/// Runs a proof in a network namespace of its own, where there is nothing but loopback.
fn isolate(proof: &Proof, args: &Args) -> Result<String> {
    let (sh, xtask) = (Shell::new()?, env::current_exe()?);
    let child = cmd!(sh, "unshare --net --map-root-user {xtask} prove-fixes --isolated");
    Ok(child.args([proof.name(), "--provider", &args.provider]).read()?)
}

fn install(sh: &Shell, args: &Args) -> Result<Tools> {
    Ok(Tools {
        planlens: workspace::target_dir()?.join("debug/planlens"),
        terraform: conda::pinned(sh, "terraform")?,
        provider: conda::install(sh, &format!("terraform-provider-aws={}", args.provider))?,
        moto: python::environment(sh, "moto", MOTO)?.join("moto_server"),
    })
}
