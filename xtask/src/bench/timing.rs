//! Times several commands against each other on a machine whose speed drifts.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::shell::command;

/// The commands take turns this many times, so that each gets its share of the quiet spells.
const ROUNDS: usize = 5;
const TURN: Duration = Duration::from_millis(1500);
const MOST_RUNS_IN_A_TURN: usize = 20;

/// Each command's median time in seconds, for the whole process. The best time would favour short
/// runs, which fit into a quiet spell more often.
pub fn median_seconds(commands: &mut [Command]) -> Result<Vec<f64>> {
    let mut samples = vec![Vec::new(); commands.len()];
    for _ in 0..ROUNDS {
        for (command, samples) in commands.iter_mut().zip(&mut samples) {
            // The first run of a turn brings memory and files back in, and is not counted.
            seconds(command)?;
            let began = Instant::now();
            for _ in (0..MOST_RUNS_IN_A_TURN).take_while(|_| began.elapsed() < TURN) {
                samples.push(seconds(command)?);
            }
        }
    }
    Ok(samples.into_iter().map(median).collect())
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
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
