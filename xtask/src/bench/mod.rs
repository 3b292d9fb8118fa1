//! `cargo xtask bench`: time and memory as ratios to conftest and to a bare serde_json pass, all
//! measured in one run.

mod shapes;
mod timing;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use self::timing::{median_seconds, peak_bytes};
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

pub fn run(args: &Args) -> Result<()> {
    shell::run(&mut cargo(&["build", "--release", "--bins", "--examples"]))?;
    match &args.conftest_policy {
        Some(policy) => compare(policy, &args.plans),
        None => time_shapes(),
    }
}

fn built(program: &str, arguments: &[&str], plan: &Path) -> Result<Command> {
    let mut built = command(shell::target_dir()?.join("release").join(program), arguments);
    built.arg(plan);
    Ok(built)
}

fn native(plan: &Path) -> Result<Command> {
    built("planlens", &["check", "--format", "json"], plan)
}

fn node(arguments: &[&str], plan: &Path) -> Command {
    let mut node = command("node", arguments);
    // With this set, Node.js spends as long loading certificates as it does starting.
    node.arg(plan).env_remove("NODE_EXTRA_CA_CERTS");
    node
}

fn compare(policy: &Path, plans: &[PathBuf]) -> Result<()> {
    dist::policy_module(false)?;
    let conftest = conda::program("conftest")?;
    let (mut commands, mut rows) = (Vec::new(), Vec::new());
    for plan in plans {
        let (size, first) = (plan.metadata()?.len(), commands.len());
        commands.extend([native(plan)?, built("examples/parse_only", &[], plan)?]);
        if size <= LARGEST_FOR_CONFTEST {
            let mut theirs = command(&conftest, &["test", "--policy"]);
            theirs.args([policy, plan]);
            commands.extend([
                theirs,
                node(&["examples/hosts/host.mjs", "dist/planlens_policy.wasm"], plan),
            ]);
        }
        rows.push((plan, size as f64, first..commands.len()));
    }
    let seconds = median_seconds(&mut commands)?;
    println!(
        "| Plan | Size | Native | Peak memory ÷ size | ÷ serde_json pass | conftest | ÷ native | ÷ module, new process | ÷ module, later call |"
    );
    println!("{}|", "|---".repeat(9));
    for (plan, size, its_commands) in rows {
        let (times, bytes) = (&seconds[its_commands], peak_bytes(&native(plan)?)?);
        let (ours, floor) = (times[0], times[1]);
        let mut against_conftest = "| | | |".to_owned();
        if let [_, _, theirs, module] = times {
            let later: f64 =
                shell::output(&mut node(&["tests/node/later-calls.js"], plan))?.parse()?;
            let [native, module, later] = [ours, *module, later].map(|seconds| theirs / seconds);
            against_conftest =
                format!("{theirs:.2} s | {native:.1}× | {module:.1}× | {later:.1}× |");
        }
        println!(
            "| {} | {:.2} MB | {ours:.3} s, {:.0} MB | {:.1}× | {:.1}× | {against_conftest}",
            plan.file_name().unwrap_or_default().display(),
            size / 1e6,
            bytes / 1e6,
            bytes / size,
            ours / floor,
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
        let write = |size: usize| -> Result<PathBuf> {
            let path =
                shell::target_dir()?.join(format!("shapes/{}-{size}", name.replace(' ', "-")));
            shell::write(&path, make(size)).map(|()| path)
        };
        let (plan, larger) = (write(SHAPE_SIZE)?, write(4 * SHAPE_SIZE)?);
        let seconds = median_seconds(&mut [native(&plan)?, native(&larger)?])?;
        println!(
            "| {name} | {:.1} MB | {:.2} s | {:.0} MB | {:.1}× |",
            plan.metadata()?.len() as f64 / 1e6,
            seconds[0],
            peak_bytes(&native(&plan)?)? / 1e6,
            seconds[1] / seconds[0],
        );
    }
    Ok(())
}
