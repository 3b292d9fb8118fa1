//! Times several commands against each other on a machine whose speed drifts.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::shell::command;

/// The commands take turns this many times, so that each gets its share of the quiet spells.
const ROUNDS: usize = 5;
const TURN: Duration = Duration::from_millis(1500);
const MOST_RUNS_IN_A_TURN: usize = 20;

/// Each command's best time in seconds, for the whole process.
pub fn best_seconds(commands: &mut [Command]) -> Result<Vec<f64>> {
    let mut best = vec![f64::MAX; commands.len()];
    for _ in 0..ROUNDS {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            let began = Instant::now();
            // The first run of a turn also pays to bring memory and files back in.
            for _ in (0..MOST_RUNS_IN_A_TURN).take_while(|run| *run < 2 || began.elapsed() < TURN) {
                *best = best.min(seconds(command)?);
            }
        }
    }
    Ok(best)
}

fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).status()?;
    ensure!(matches!(status.code(), Some(0 | 1)), "{command:?} failed ({status})");
    Ok(start.elapsed().as_secs_f64())
}

/// A command's peak resident memory in bytes.
pub fn peak_bytes(measured: &Command) -> Result<f64> {
    // A child's peak memory starts at its parent's, so a small program has to be the parent.
    let mut timed = command("time", &["--format=%M"]);
    timed.arg(measured.get_program()).args(measured.get_args()).stdout(Stdio::null());
    let printed = timed.output().context("measuring memory needs GNU time")?.stderr;
    let kibibytes: f64 =
        String::from_utf8_lossy(&printed).lines().last().unwrap_or_default().parse()?;
    Ok(kibibytes * 1024.0)
}
