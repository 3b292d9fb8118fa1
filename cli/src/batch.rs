//! Analyses many inputs at once, and gives the results in the inputs' order.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use planlens_core::Options;

use crate::input::Input;
use crate::terminal::Progress;

/// As much as the main thread usually has, so that nesting limits hold on every thread.
const STACK_BYTES: usize = 8 << 20;

/// The calling thread works too, and so does it all where there are no threads, as under WASI.
/// Without a number of `jobs`, there is one for each core.
pub fn each<T: Send>(
    inputs: &[Input],
    options: &Options,
    jobs: Option<NonZeroUsize>,
    analyse: fn(&Input, &mut Options) -> T,
) -> Vec<T> {
    let jobs = jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
    let next = AtomicUsize::new(0);
    let progress = Progress::new(inputs.len());
    let work = || {
        let mut options = options.clone();
        let mut results = Vec::new();
        loop {
            let position = next.fetch_add(1, Ordering::Relaxed);
            let Some(input) = inputs.get(position) else { return results };
            results.push((position, analyse(input, &mut options)));
            progress.advance();
        }
    };
    let mut results = thread::scope(|scope| {
        let spawn =
            |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
        let workers: Vec<_> = (1..jobs.min(inputs.len())).map_while(spawn).collect();
        let mut results = work();
        for worker in workers {
            results.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(position, _)| *position);
    results.into_iter().map(|(_, result)| result).collect()
}
