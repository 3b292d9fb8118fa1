//! What depends on the terminal: colour, width, progress and complaints.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

use anstream::AutoStream;
use clap::ColorChoice;
use planlens_core::render::{Style, visible};

/// Longer lines are hard to read, however wide the window.
const WIDEST: usize = 120;
const NARROWEST: usize = 40;

/// Text wraps only on a terminal, so that a log can be searched line by line.
pub fn style(color: ColorChoice, uncapped: bool) -> Style {
    let is_terminal = io::stdout().is_terminal();
    // A Windows console acts on escapes only once it is asked to, which making this stream does.
    let _ = AutoStream::always_ansi(io::stdout());
    let color = match color {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto => AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
    };
    let columns = || {
        let measured = terminal_size::terminal_size().map(|(width, _)| usize::from(width.0));
        measured.or_else(|| variable("COLUMNS")?.parse().ok()).unwrap_or(100)
    };
    let width = is_terminal.then(|| columns().clamp(NARROWEST, WIDEST));
    Style { color, width, uncapped, ..Style::default() }
}

pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// Writes an error to standard error. If that fails, the exit code still tells.
pub fn complain(message: &str) {
    let lines: Vec<_> = message.lines().map(visible).collect();
    let _ = writeln!(io::stderr(), "error: {}", lines.join("\n  | "));
}

/// Writes a line to standard error, beside a result on standard output.
pub fn inform(line: &str) {
    let _ = writeln!(io::stderr(), "{}", visible(line));
}

/// A counter on standard error, shown only on a terminal and wiped when dropped.
pub struct Progress {
    done: AtomicUsize,
    total: usize,
    is_shown: bool,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let is_shown = total > 1
            && io::stderr().is_terminal()
            && variable("TERM").is_none_or(|name| name != "dumb");
        let progress = Self { done: AtomicUsize::new(0), total, is_shown };
        progress.show(&format!("checking {total} files"));
        progress
    }

    pub fn advance(&self) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        self.show(&format!("checked {done} of {} files", self.total));
    }

    fn show(&self, text: &str) {
        if self.is_shown {
            let _ = write!(io::stderr(), "\r\x1b[K{text}");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.show("");
    }
}
