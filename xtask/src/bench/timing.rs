//! Times several commands against each other on a machine whose speed drifts.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

/// The commands take turns this many times, so that each gets its share of the quiet spells.
const ROUNDS: usize = 5;
const TURN: Duration = Duration::from_millis(1500);
const MOST_RUNS_IN_A_TURN: usize = 20;

/// Each command's median time in seconds, for the whole process. The best time would favour short
/// runs, which fit into a quiet spell more often.
pub fn median_seconds<'a>(commands: impl IntoIterator<Item = Cmd<'a>>) -> Result<Vec<f64>> {
    let mut commands: Vec<_> = commands.into_iter().map(Command::from).collect();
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
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    ensure!(matches!(status.code(), Some(0 | 1)), "{command:?} failed ({status})");
    Ok(start.elapsed().as_secs_f64())
}

/// A command's peak resident memory in bytes.
pub fn peak_bytes(sh: &Shell, measured: Cmd<'_>) -> Result<f64> {
    let measured = Command::from(measured);
    let (program, arguments) = (measured.get_program(), measured.get_args());
    // A child's peak memory starts at its parent's, so a small program has to be the parent.
    let timed =
        cmd!(sh, "time --format=%M {program} {arguments...}").ignore_status().ignore_stdout();
    let printed = timed.read_stderr().context("measuring memory needs GNU time")?;
    let kibibytes: f64 = printed.lines().last().unwrap_or_default().parse()?;
    Ok(kibibytes * 1024.0)
}
