//! `cargo xtask fuzz`: runs cargo-fuzz on each target, starting from the recorded plans.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::workspace;

/// Each target, and the files that it starts from.
const TARGETS: [(&str, &[&str]); 12] = [
    ("json", &["tests/*/plan.json"]),
    ("text", &["tests/*.txt"]),
    ("stream", &[".fuzz/seeds/*.jsonl"]),
    ("saved", &["tests/*/tfplan"]),
    ("address", &[".fuzz/seeds/address"]),
    ("policy", &["examples/planlens.toml"]),
    ("document", &[".fuzz/seeds/document"]),
    ("base", &[".fuzz/seeds/base.tf"]),
    ("report", &[".fuzz/seeds/*.report.json", "tests/released/*report*.json"]),
    ("versions", &[".fuzz/seeds/versions"]),
    ("log", &["tests/recover/not-recreated/apply.*", "tests/recover/*lock*/apply.*"]),
    ("units", &["tests/units/units.*", "tests/units/*/run.*"]),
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

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let fuzzer = cargo_fuzz(sh)?;
    for (name, seeds) in TARGETS {
        if !args.targets.is_empty() && !args.targets.iter().any(|target| target == name) {
            continue;
        }
        let corpus = workspace::target_dir()?.join("corpus").join(name);
        for seed in cmd!(sh, "git ls-files {seeds...}").read()?.lines() {
            sh.write_file(corpus.join(seed.replace('/', "-")), sh.read_binary_file(seed)?)?;
        }
        // Core has no unsafe code, and without a sanitizer the stable toolchain is enough.
        cmd!(
            sh,
            "{fuzzer} run --sanitizer none --codegen-units 16 --fuzz-dir .fuzz {name} {corpus}"
        )
        .args(["--", "-timeout=20", "-max_len=40000", "-print_final_stats=1"])
        .arg(format!("-max_total_time={}", args.seconds))
        .env("CARGO_PROFILE_RELEASE_LTO", "off")
        .env("CARGO_PROFILE_RELEASE_STRIP", "none")
        .run()?;
    }
    Ok(())
}

fn cargo_fuzz(sh: &Shell) -> Result<PathBuf> {
    let root = workspace::target_dir()?.join("tools/cargo-fuzz");
    let program = which::which("cargo-fuzz").unwrap_or_else(|_| root.join("bin/cargo-fuzz"));
    if !program.is_file() {
        cmd!(sh, "cargo install cargo-fuzz --locked --debug --root {root}").run()?;
    }
    Ok(program)
}
