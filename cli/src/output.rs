//! Where reports go: standard output and files.

use std::fs::File;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use planlens_core::policy::Baseline;
use planlens_core::render::{self, Format, Style};
use planlens_core::{Report, SettingsFile};

use crate::input::{is_stdio, read_file};
use crate::write::{self, Destination, FileId};
use crate::{Failure, terminal};

const BUFFER_BYTES: usize = 256 << 10;
/// Half of what GitHub accepts, since the step may write more.
const STEP_SUMMARY_BYTES: usize = 512 << 10;

type Render<'a> = &'a dyn Fn(&Style, &mut dyn Write) -> io::Result<()>;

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
        let is_file = matches!(Destination::of(&self.path), Ok(Destination::File(_)));
        let replaced = is_file.then(|| self.earlier_baseline()).flatten();
        let earlier_baseline = replaced.or(style.earlier_baseline.clone());
        self.write_with(&Style { earlier_baseline, ..style.clone() }, &|style, mut out| {
            render::write(report, self.format, style, &mut out)
        })
    }

    /// Writes whatever `render` gives. Only standard output gets colour and wrapping.
    pub fn write_with(&self, style: &Style, render: Render<'_>) -> Result<(), Failure> {
        let plain = Style { color: false, width: None, ..style.clone() };
        let style = if is_stdio(&self.path) { style } else { &plain };
        let cannot = |error| cannot_write(&self.path, error);
        match Destination::of(&self.path).map_err(cannot)? {
            Destination::Stdout => print(|out| render(style, out)),
            Destination::Stderr => {
                buffered(io::stderr().lock(), |out| render(style, out)).map_err(cannot)
            }
            Destination::Stream => append(&self.path, |out| render(style, out)),
            Destination::File(_) => {
                let mut content = Vec::new();
                render(style, &mut content).map_err(cannot)?;
                write::files(&[(&self.path, &content)])
            }
        }
    }

    /// The baseline that is about to be replaced, whose entries for other plans are to be kept.
    fn earlier_baseline(&self) -> Option<Arc<Baseline>> {
        let size = self.path.metadata().map_or(0, |file| file.len());
        if self.format != Format::Baseline || size == 0 {
            return None;
        }
        let file = read_file(&self.path).map(|bytes| SettingsFile { name: None, bytes });
        let baseline = file.and_then(|file| file.to_baseline()).ok();
        if baseline.is_none() {
            let name = self.path.display();
            terminal::inform(&format!(
                "{name} cannot be read as a baseline, so nothing of it is kept"
            ));
        }
        baseline.map(Arc::new)
    }

    /// Whether it replaces the file at `path`, by whatever name.
    pub fn replaces(&self, path: &Path) -> bool {
        let path = if is_stdio(path) { Path::new("/dev/stdin") } else { path };
        matches!(Destination::of(&self.path), Ok(Destination::File(_)))
            && FileId::of(&self.path).is_some_and(|own| FileId::of(path) == Some(own))
    }
}

/// A file that the run reads.
pub struct Read {
    /// What it is to the run, such as `policy`.
    pub role: &'static str,
    pub path: PathBuf,
    /// The format whose output is meant to take its place.
    pub renewed_by: Option<Format>,
}

impl Read {
    pub fn new(role: &'static str, path: impl Into<PathBuf>) -> Self {
        Self { role, path: path.into(), renewed_by: None }
    }
}

/// Refuses outputs that would replace what the run reads, what it prints, or each other.
pub fn refuse_overwrites(outputs: &[Output], reads: &[Read]) -> Result<(), Failure> {
    for (position, output) in outputs.iter().enumerate() {
        let others = outputs[..position].iter().filter(|other| !is_stdio(&other.path));
        let others = others.map(|other| ("other output", other.path.as_path()));
        let kept = reads.iter().filter(|read| read.renewed_by != Some(output.format));
        let mut files = kept.map(|read| (read.role, read.path.as_path())).chain(others).chain([
            ("file that takes standard output,", Path::new("/dev/stdout")),
            ("file that takes standard error,", Path::new("/dev/stderr")),
        ]);
        if let Some((role, _)) = files.find(|(_, path)| output.replaces(path)) {
            let path = output.path.display();
            return Err(format!("--output would overwrite the {role} {path}").into());
        }
    }
    Ok(())
}

/// Adds the report to the summary of the GitHub Actions step, if this is one.
pub fn append_step_summary(report: &Report) -> Result<(), Failure> {
    let Some(path) = terminal::variable("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let style = Style { max_bytes: Some(STEP_SUMMARY_BYTES), ..Style::default() };
    append(Path::new(&path), |out| render::write(report, Format::Markdown, &style, out))
}

fn append(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<(), Failure> {
    let file = File::options().create(true).append(true).open(path);
    file.and_then(|file| buffered(file, write)).map_err(|error| cannot_write(path, error))
}

fn cannot_write(path: &Path, error: io::Error) -> Failure {
    format!("cannot write {}: {error}", path.display()).into()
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
