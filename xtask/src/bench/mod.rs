//! `cargo xtask bench`: time and memory as ratios to conftest and to a bare serde_json pass, all
//! measured in one run.

mod shapes;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, cargo, command};
use crate::{conda, dist};

/// conftest needs about 30 times a plan's size in memory, so it is spared the largest ones.
const LARGEST_FOR_CONFTEST: u64 = 100_000_000;
const SHAPE_SIZE: usize = 10_000;

#[derive(clap::Args)]
pub struct Args {
    /// The folder with the Rego policy to time conftest on
    #[arg(long, value_parser = shell::existing_path, requires = "plans")]
    conftest_policy: Option<PathBuf>,
    /// The plans to time, as JSON. Without any, the built-in awkward shapes are timed
    #[arg(value_parser = shell::existing_path, requires = "conftest_policy")]
    plans: Vec<PathBuf>,
}

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    bytes: f64,
}

pub fn run(args: &Args) -> Result<()> {
    shell::run(&mut cargo(&["build", "--release", "--bins", "--examples"]))?;
    match &args.conftest_policy {
        Some(policy) => compare(policy, &args.plans),
        None => time_shapes(),
    }
}

/// The best of as many runs as fit in a few seconds, and at least two.
fn seconds(command: &mut Command) -> Result<f64> {
    let (began, mut best) = (Instant::now(), f64::MAX);
    for _ in (0..30).take_while(|run| *run < 2 || began.elapsed().as_secs() < 4) {
        let start = Instant::now();
        let status = command.stdout(Stdio::null()).status()?;
        ensure!(matches!(status.code(), Some(0 | 1)), "{command:?} failed ({status})");
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok(best)
}

fn native(plan: &Path) -> Result<Cost> {
    let mut check =
        command(shell::target_dir()?.join("release/planlens"), &["check", "--format", "json"]);
    check.arg(plan);
    // A child's peak memory starts at its parent's, so a small program has to be the parent.
    let mut timed = command("time", &["--format=%M"]);
    timed.arg(check.get_program()).args(check.get_args()).stdout(Stdio::null());
    let printed = timed.output().context("measuring memory needs GNU time")?.stderr;
    let kibibytes: f64 =
        String::from_utf8_lossy(&printed).lines().last().unwrap_or_default().parse()?;
    Ok(Cost { seconds: seconds(&mut check)?, bytes: kibibytes * 1024.0 })
}

fn compare(policy: &Path, plans: &[PathBuf]) -> Result<()> {
    dist::run(&dist::Args::default())?;
    let conftest = conda::program("conftest")?;
    println!(
        "| Plan | Size | Native | Peak memory ÷ size | ÷ serde_json pass | conftest ÷ native | conftest ÷ module |"
    );
    println!("|---|---|---|---|---|---|---|");
    for plan in plans {
        let (size, ours) = (plan.metadata()?.len(), native(plan)?);
        let floor = seconds(
            command(shell::target_dir()?.join("release/examples/parse_only"), &[]).arg(plan),
        )?;
        let mut against_conftest = "| |".to_owned();
        if size <= LARGEST_FOR_CONFTEST {
            let theirs = seconds(command(&conftest, &["test", "--policy"]).args([policy, plan]))?;
            let module = seconds(
                command("node", &["examples/hosts/host.mjs", "dist/planlens_policy.wasm"])
                    .arg(plan),
            )?;
            against_conftest = format!("{:.1}× | {:.1}× |", theirs / ours.seconds, theirs / module);
        }
        println!(
            "| {} | {:.2} MB | {:.3} s, {:.0} MB | {:.1}× | {:.1}× | {against_conftest}",
            plan.file_name().unwrap_or_default().display(),
            size as f64 / 1e6,
            ours.seconds,
            ours.bytes / 1e6,
            ours.bytes / size as f64,
            ours.seconds / floor,
        );
    }
    Ok(())
}

/// Linear work takes about 4 times as long at 4 times the size, and quadratic work 16 times.
fn time_shapes() -> Result<()> {
    println!(
        "| Shape | Size at {SHAPE_SIZE} | Time | Memory | Time at 4 times the size |\n|---|---|---|---|---|"
    );
    for (name, make) in shapes::SHAPES {
        let time = |size: usize| -> Result<(usize, Cost)> {
            let (plan, path) = (
                make(size),
                shell::target_dir()?.join(format!("shapes/{}-{size}", name.replace(' ', "-"))),
            );
            let length = plan.len();
            shell::write(&path, plan)?;
            Ok((length, native(&path)?))
        };
        let ((length, cost), (_, larger)) = (time(SHAPE_SIZE)?, time(4 * SHAPE_SIZE)?);
        let (megabytes, growth) = (length as f64 / 1e6, larger.seconds / cost.seconds);
        println!(
            "| {name} | {megabytes:.1} MB | {:.2} s | {:.0} MB | {growth:.1}× |",
            cost.seconds,
            cost.bytes / 1e6
        );
    }
    Ok(())
}
