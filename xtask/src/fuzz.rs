//! `cargo xtask fuzz`: runs cargo-fuzz on each target, starting from the recorded plans.

use std::path::PathBuf;

use anyhow::Result;

use crate::shell::{self, cargo, command};

/// Each target, and the files that it starts from.
const TARGETS: [(&str, &[&str]); 6] = [
    ("json", &["tests/*/plan.json"]),
    ("text", &["tests/*.txt"]),
    ("stream", &[".fuzz/seeds/*.jsonl"]),
    ("saved", &["tests/*/tfplan"]),
    ("address", &[".fuzz/seeds/address"]),
    ("policy", &["examples/planlens.toml"]),
];

#[derive(clap::Args)]
pub struct Args {
    /// How long to run each target
    #[arg(long, default_value_t = 600)]
    seconds: u32,
    /// The targets to run [default: all]
    #[arg(value_parser = TARGETS.map(|(name, _)| name))]
    targets: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let fuzzer = cargo_fuzz()?;
    for (name, seeds) in TARGETS {
        if !args.targets.is_empty() && !args.targets.iter().any(|target| target == name) {
            continue;
        }
        let corpus = shell::target_dir()?.join("corpus").join(name);
        for seed in shell::output(command("git", &["ls-files"]).args(seeds))?.lines() {
            shell::write(corpus.join(seed.replace('/', "-")), shell::read(seed)?)?;
        }
        // Core has no unsafe code, and without a sanitizer the stable toolchain is enough.
        let mut run =
            command(&fuzzer, &["run", "--sanitizer", "none", "--codegen-units", "16", name]);
        run.env("CARGO_PROFILE_RELEASE_LTO", "off").env("CARGO_PROFILE_RELEASE_STRIP", "none");
        run.args(["--fuzz-dir", ".fuzz"]);
        let limits = ["--", "-timeout=20", "-max_len=40000", "-print_final_stats=1"];
        shell::run(run.arg(corpus).args(limits).arg(format!("-max_total_time={}", args.seconds)))?;
    }
    Ok(())
}

fn cargo_fuzz() -> Result<PathBuf> {
    let root = shell::target_dir()?.join("tools/cargo-fuzz");
    let program = shell::which("cargo-fuzz").unwrap_or_else(|| root.join("bin/cargo-fuzz"));
    if !program.is_file() {
        shell::run(cargo(&["install", "cargo-fuzz", "--locked", "--debug", "--root"]).arg(root))?;
    }
    Ok(program)
}
