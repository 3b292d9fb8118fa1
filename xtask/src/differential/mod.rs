//! `cargo xtask differential`: plans random configurations with real Terraform and OpenTofu, and
//! compares their own apply graph with the order that planlens derives.

mod compare;
mod generate;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Output;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::{conda, workspace};

#[derive(clap::Args)]
pub struct Args {
    /// The first seed
    #[arg(long, default_value_t = 1000)]
    first: u64,
    /// How many seeds to run. Even ones use Terraform, odd ones OpenTofu
    #[arg(long, default_value_t = 300)]
    seeds: u64,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    cmd!(sh, "cargo build --package planlens").run()?;
    let tools = [conda::program(sh, "terraform")?, conda::program(sh, "tofu")?];
    let target = workspace::target_dir()?;
    let (mut tally, mut failures) = (BTreeMap::<&str, usize>::new(), 0);
    for seed in args.first..args.first + args.seeds {
        let trial = Trial {
            sh,
            tool: &tools[usize::from(seed % 2 == 1)],
            planlens: target.join("debug/planlens"),
            dir: workspace::fresh_dir(sh, format!("differential/{seed}"))?,
        };
        match trial.plan(seed).and_then(|()| trial.compare()) {
            Ok(outcomes) => {
                outcomes.into_iter().for_each(|outcome| *tally.entry(outcome).or_default() += 1);
                sh.remove_path(&trial.dir)?;
            }
            Err(error) => {
                println!("{}: {error:#}", trial.dir.display());
                failures += 1;
            }
        }
    }
    tally.iter().for_each(|(outcome, count)| println!("{count:5}  {outcome}"));
    println!("{} passed, {failures} failed", args.seeds - failures);
    ensure!(failures == 0, "planlens disagrees with the real graph");
    Ok(())
}

struct Trial<'a> {
    sh: &'a Shell,
    tool: &'a Path,
    planlens: PathBuf,
    dir: PathBuf,
}

impl Trial<'_> {
    fn attempt(&self, program: &Path, arguments: &[&str]) -> Result<Output> {
        let _inside = self.sh.push_dir(&self.dir);
        let command = self.sh.cmd(program).args(arguments).env("CHECKPOINT_DISABLE", "1");
        Ok(command.ignore_status().output()?)
    }

    fn terraform(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = self.attempt(self.tool, arguments)?;
        ensure!(
            output.status.success(),
            "{arguments:?} failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(output.stdout)
    }

    /// Applies the first configuration and plans the second. A plan with a cycle is still saved.
    fn plan(&self, seed: u64) -> Result<()> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let scenario = generate::Scenario::new(&mut rng);
        let write = |after| -> Result<()> {
            scenario
                .files(after)
                .try_for_each(|(path, text)| self.sh.write_file(self.dir.join(path), text))?;
            self.terraform(&["get"]).map(drop)
        };
        write(false)?;
        self.terraform(&["apply", "-auto-approve", "-no-color"])?;
        write(true)?;
        let mode = if rng.u8(..12) == 0 { "-destroy" } else { "-input=false" };
        let planned = self.attempt(self.tool, &["plan", "-no-color", "-out=tfplan", mode])?;
        ensure!(
            planned.status.success() || is_cycle(&planned),
            "{}",
            String::from_utf8_lossy(&planned.stderr)
        );
        let json = self.terraform(&["show", "-json", "tfplan"])?;
        Ok(self.sh.write_file(self.dir.join("plan.json"), json)?)
    }

    fn report(&self, file: &str) -> Result<Value> {
        let output = self.attempt(&self.planlens, &["check", "--format", "json", file])?;
        let mut report: Value = serde_json::from_slice(&output.stdout)
            .with_context(|| format!("no report on {file}"))?;
        Ok(report["plans"][0].take())
    }

    /// The saved plan's order must be exact. The JSON's may be wrong only if it says `inferred`.
    fn compare(&self) -> Result<Vec<&'static str>> {
        let (saved, json) = (self.report("tfplan")?, self.report("plan.json")?);
        let planned: Value =
            serde_json::from_slice(&self.sh.read_binary_file(self.dir.join("plan.json"))?)?;
        let graph = self.attempt(self.tool, &["graph", "-no-color", "-plan=tfplan"])?;
        if planned["errored"] == true {
            ensure!(
                saved["verdict"] == "blocked" && json["verdict"] == "blocked",
                "an errored plan passes"
            );
            return Ok(vec!["no graph: planning failed, and both forms are blocked"]);
        }
        if is_cycle(&graph) {
            ensure!(reports_cycle(&saved), "the apply has a cycle that is not reported");
            return Ok(vec!["no graph: a cycle, reported from the saved plan"]);
        }
        ensure!(graph.status.success(), "{}", String::from_utf8_lossy(&graph.stderr));
        ensure!(
            !reports_cycle(&saved) && !reports_cycle(&json),
            "a cycle is reported, but there is none"
        );
        let steps = compare::planned_steps(&planned);
        let truth = compare::of_graph(&String::from_utf8_lossy(&graph.stdout), &steps);
        let fault = |report: &Value| {
            let (listed, pairs) = compare::of_report(report);
            let missing = truth.difference(&pairs).next().map(|(a, b)| format!("misses {a} < {b}"));
            let invented =
                pairs.difference(&truth).next().map(|(a, b)| format!("invents {a} < {b}"));
            (listed != steps).then(|| "lists other steps".to_owned()).or(missing).or(invented)
        };
        if let Some(fault) = fault(&saved) {
            bail!("the saved plan's order {fault}");
        }
        ensure!(saved["order"] == "exact", "the saved plan's order is not labelled exact");
        let from_json = match (fault(&json), json["order"] == "exact") {
            (Some(fault), true) => bail!("the JSON's order is labelled exact, but {fault}"),
            (Some(_), false) => "JSON: wrong, labelled inferred",
            (None, false) => "JSON: right, labelled inferred",
            (None, true) => "JSON: right, labelled exact",
        };
        Ok(vec!["saved plan: right, labelled exact", from_json])
    }
}

fn is_cycle(output: &Output) -> bool {
    String::from_utf8_lossy(&output.stderr).contains("Cycle:")
}

fn reports_cycle(report: &Value) -> bool {
    let mut findings = report["findings"].as_array().into_iter().flatten();
    findings.any(|finding| {
        finding["rule"] == "leftover" && finding["message"].to_string().contains("cycle")
    })
}
