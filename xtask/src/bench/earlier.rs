//! One plan's time and memory, against those of another version of planlens.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::timing::{median_seconds, peak_bytes};
use super::{native, node};

pub fn run(sh: &Shell, built: &Path, checkout: &Path, plan: &Path) -> Result<()> {
    let theirs = checkout.join("target");
    {
        let _there = (sh.push_dir(checkout), sh.push_env("CARGO_TARGET_DIR", &theirs));
        cmd!(sh, "cargo build --release").run()?;
        cmd!(sh, "cargo xtask dist").run()?;
    }
    let their_module = checkout.join("dist/planlens_policy.wasm");
    let modules = ["dist/planlens_policy.wasm", &*their_module.to_string_lossy()].map(String::from);
    let commands = || {
        let hosted = modules.each_ref().map(|it| node(sh, &["examples/hosts/host.mjs", it], plan));
        [native(sh, built, plan), native(sh, &theirs.join("release"), plan)]
            .into_iter()
            .chain(hosted)
    };
    let seconds = median_seconds(commands())?;
    let bytes = commands().map(|it| peak_bytes(sh, it)).collect::<Result<Vec<_>>>()?;
    println!("\n| {} | Time | ÷ theirs | Memory | ÷ theirs |", plan.display());
    println!("{}|", "|---".repeat(5));
    for (row, ours) in [("Native", 0), ("Module, new process", 2)] {
        println!(
            "| {row} | {:.3} s | {:.1}× | {:.0} MB | {:.1}× |",
            seconds[ours],
            seconds[ours] / seconds[ours + 1],
            bytes[ours] / 1e6,
            bytes[ours] / bytes[ours + 1],
        );
    }
    Ok(())
}
