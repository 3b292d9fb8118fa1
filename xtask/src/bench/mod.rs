//! `cargo xtask bench`: time and memory as ratios to conftest and to a bare serde_json pass, all
//! measured in one run.

mod comparing;
mod earlier;
mod shapes;
mod timing;

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use self::shapes::Shape;
use self::timing::{median_seconds, peak_bytes};
use crate::{conda, dist, workspace};

/// conftest needs about 30 times a plan's size in memory, so it is spared the largest ones.
const LARGEST_FOR_CONFTEST: u64 = 100_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// The command to time: `dist` is the static binary's build, and `release` is `cargo install`'s
    #[arg(long, default_value = "dist", value_parser = ["dist", "release"])]
    profile: String,
    /// The folder with the Rego policy to time conftest on
    #[arg(long, value_parser = workspace::existing_path, requires = "plans")]
    conftest_policy: Option<PathBuf>,
    /// A checkout of another version, whose command and module are timed on the first plan too
    #[arg(long, value_parser = workspace::existing_path, requires = "plans")]
    against: Option<PathBuf>,
    /// Time only the built-in shapes with this in their name, or `comparing`
    #[arg(long, conflicts_with = "plans")]
    shape: Option<String>,
    /// The plans to time, as JSON. Without any, the built-in awkward shapes are timed
    #[arg(value_parser = workspace::existing_path, requires = "conftest_policy")]
    plans: Vec<PathBuf>,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let profile = &args.profile;
    cmd!(sh, "cargo build --profile {profile} --bins --example parse_only").run()?;
    let built = workspace::target_dir()?.join(profile);
    println!("The native command is built with the `{profile}` profile.\n");
    match &args.conftest_policy {
        Some(policy) => compare(sh, &built, policy, &args.plans)?,
        None => time_shapes(sh, &built, args.shape.as_deref())?,
    }
    if args.plans.is_empty() && args.shape.as_ref().is_none_or(|it| it == comparing::NAME) {
        comparing::run(sh, &built)?;
    }
    match args.against.as_deref().zip(args.plans.first()) {
        Some((checkout, plan)) => earlier::run(sh, &built, checkout, plan),
        None => Ok(()),
    }
}

fn native<'a>(sh: &'a Shell, built: &Path, plan: &Path) -> Cmd<'a> {
    cmd!(sh, "{built}/planlens check --format json {plan}")
}

fn node<'a>(sh: &'a Shell, arguments: &[&str], plan: &Path) -> Cmd<'a> {
    // With this set, Node.js spends as long loading certificates as it does starting.
    cmd!(sh, "node {arguments...} {plan}").env_remove("NODE_EXTRA_CA_CERTS")
}

fn compare(sh: &Shell, built: &Path, policy: &Path, plans: &[PathBuf]) -> Result<()> {
    dist::policy_module(sh, false)?;
    let conftest = conda::program(sh, "conftest")?;
    let (mut commands, mut rows) = (Vec::new(), Vec::new());
    for plan in plans {
        let (size, first) = (plan.metadata()?.len(), commands.len());
        commands.extend([native(sh, built, plan), cmd!(sh, "{built}/examples/parse_only {plan}")]);
        if size <= LARGEST_FOR_CONFTEST {
            commands.extend([
                cmd!(sh, "{conftest} test --policy {policy} {plan}"),
                node(sh, &["examples/hosts/host.mjs", "dist/planlens_policy.wasm"], plan),
            ]);
        }
        rows.push((plan, size as f64, first..commands.len()));
    }
    let seconds = median_seconds(commands)?;
    println!(
        "| Plan | Size | Native | Peak memory ÷ size | ÷ serde_json pass | conftest | ÷ native | ÷ module, new process | ÷ module, later call |"
    );
    println!("{}|", "|---".repeat(9));
    for (plan, size, its_commands) in rows {
        let (times, bytes) = (&seconds[its_commands], peak_bytes(sh, native(sh, built, plan))?);
        let (ours, floor) = (times[0], times[1]);
        let mut against_conftest = "| | | |".to_owned();
        if let [_, _, theirs, module] = times {
            let later: f64 = node(sh, &["tests/node/later-calls.js"], plan).read()?.parse()?;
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

/// Linear work costs about 10 times as much at 10 times the size, and quadratic work 100 times.
fn time_shapes(sh: &Shell, built: &Path, only: Option<&str>) -> Result<()> {
    println!("| Shape | Count | Size | Time | Memory | Time at 10× | Memory at 10× |");
    println!("{}|", "|---".repeat(7));
    let chosen = shapes::SHAPES.iter().filter(|it| only.is_none_or(|part| it.name.contains(part)));
    for &Shape { name, count, make } in chosen {
        let prepare = |count: usize| -> Result<(Vec<String>, usize)> {
            let folder = format!("shapes/{}-{count}", name.replace([' ', ','], "-"));
            let (folder, run) = (workspace::target_dir()?.join(folder), make(count));
            sh.remove_path(&folder)?;
            for (file, content) in &run.files {
                sh.write_file(folder.join(file), content)?;
            }
            let arguments = run.arguments.split(' ');
            let arguments = arguments.map(|it| it.replace("{}", &folder.to_string_lossy()));
            let size = run.files.iter().map(|(_, content)| content.len()).sum();
            Ok((arguments.collect(), size))
        };
        let ((small, size), (large, _)) = (prepare(count)?, prepare(10 * count)?);
        let command = |arguments: &[String]| cmd!(sh, "{built}/planlens {arguments...}");
        let seconds = median_seconds([command(&small), command(&large)])?;
        let bytes = [peak_bytes(sh, command(&small))?, peak_bytes(sh, command(&large))?];
        println!(
            "| {name} | {count} | {:.1} MB | {:.2} s | {:.0} MB | {:.1}× | {:.1}× |",
            size as f64 / 1e6,
            seconds[0],
            bytes[0] / 1e6,
            seconds[1] / seconds[0],
            bytes[1] / bytes[0],
        );
    }
    Ok(())
}
