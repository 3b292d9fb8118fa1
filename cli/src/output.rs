//! Where reports go: standard output and files.

use std::fs::File;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use planlens_core::Report;
use planlens_core::render::{self, Format, Style};

use crate::input::is_stdio;
use crate::{Failure, terminal};

const BUFFER_BYTES: usize = 256 << 10;
/// Half of what GitHub accepts, since the step may write more.
const STEP_SUMMARY_BYTES: usize = 512 << 10;

/// One format and its destination, written `FORMAT=FILE`.
#[derive(Clone)]
pub struct Output {
    pub format: Format,
    pub path: PathBuf,
}

impl FromStr for Output {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('=') {
            Some((format, path)) if !path.is_empty() => {
                Ok(Self { format: format.parse()?, path: path.into() })
            }
            _ => Err("expected FORMAT=FILE, such as markdown=comment.md".into()),
        }
    }
}

impl Output {
    pub fn write(&self, report: &Report, style: &Style) -> Result<(), Failure> {
        if is_stdio(&self.path) {
            return print(|out| render::write(report, self.format, style, out));
        }
        let style = Style { color: false, width: None, ..style.clone() };
        save(&self.path, File::create(&self.path), |out| {
            render::write(report, self.format, &style, out)
        })
    }
}

/// Adds the report to the summary of the GitHub Actions step, if this is one.
pub fn append_step_summary(report: &Report) -> Result<(), Failure> {
    let Some(path) = terminal::variable("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let style = Style { max_bytes: Some(STEP_SUMMARY_BYTES), ..Style::default() };
    let file = File::options().create(true).append(true).open(&path);
    save(Path::new(&path), file, |out| render::write(report, Format::Markdown, &style, out))
}

/// Writes to a file that was just opened, and names it in any error.
fn save(
    path: &Path,
    file: io::Result<File>,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<(), Failure> {
    file.and_then(|file| buffered(file, write))
        .map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}

/// Writes to standard output. A reader that has left, such as `head`, is no failure.
pub fn print(
    write: impl FnOnce(&mut BufWriter<StdoutLock<'static>>) -> io::Result<()>,
) -> Result<(), Failure> {
    match buffered(io::stdout().lock(), write) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write to standard output: {error}").into())
        }
        _ => Ok(()),
    }
}

fn buffered<W: Write>(
    destination: W,
    write: impl FnOnce(&mut BufWriter<W>) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, destination);
    write(&mut out)?;
    out.flush()
}
