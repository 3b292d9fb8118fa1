//! One file or standard input, read within the size limit and analysed.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use planlens_core::limits::MAX_INPUT_BYTES;
use planlens_core::report::{InputError, PlanReport};
use planlens_core::source::Base;
use planlens_core::{Error, ErrorCode, Options, Report};

use crate::repository;

/// Something to analyse.
pub struct Input {
    pub path: PathBuf,
    /// Its name in the report.
    pub name: String,
    pub expectation: Expectation,
    /// Its root module before the change.
    pub base: Option<Arc<Base>>,
}

/// Why an input is taken for a plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expectation {
    /// The user named it. All the others were found in a folder.
    Given,
    /// It starts as a plan does.
    Plan,
    /// Its name says that it is one.
    ByName,
    /// It has some of a plan's words, so it may well be something else.
    Guess,
    /// It has them, and is a manual or a program.
    Quotation,
}

/// What an input holds.
pub enum Opened {
    /// Plans, which have now been analysed.
    Plans(Vec<PlanReport>),
    /// A report that was saved earlier.
    Report(Report),
}

impl Input {
    pub fn new(path: &Path, name: Option<&str>) -> Self {
        let own_name = if is_stdio(path) { "stdin".into() } else { path.to_string_lossy() };
        Self {
            path: path.into(),
            name: name.unwrap_or(&own_name).into(),
            expectation: Expectation::Given,
            base: None,
        }
    }

    pub fn read(&self) -> Result<Vec<u8>, Error> {
        if is_stdio(&self.path) { read_stdin() } else { read_file(&self.path) }
    }

    /// Says in `options` what it is called and where it lies. A name stands in for its path.
    pub fn introduce(&self, options: &mut Options) {
        options.source.clone_from(&self.name);
        options.base.clone_from(&self.base);
        let is_renamed = self.name != Self::new(&self.path, None).name;
        let paths = if is_renamed { Vec::new() } else { repository::paths_of(&self.path) };
        let root = repository::root_for(&paths).filter(|_| !is_renamed);
        options.whereabouts.repository = root.as_deref().map(repository::text);
        options.whereabouts.paths = paths.iter().map(|path| repository::text(path)).collect();
    }

    /// Analyses it under `options`, to which it is introduced.
    pub fn analyse(&self, options: &mut Options) -> Result<Vec<PlanReport>, InputError> {
        self.introduce(options);
        self.read()
            .inspect(|bytes| grow_memory_for(bytes))
            .and_then(|bytes| planlens_core::check_plans(bytes, options))
            .map_err(|error| InputError { source: self.name.clone(), error })
    }

    /// [`Input::analyse`], for a subcommand that takes JSON reports as well as plans.
    pub fn open(&self, options: &mut Options) -> Result<Opened, InputError> {
        let opened = self.read().and_then(|bytes| {
            if let Some(saved) = planlens_core::read_report(&self.name, &bytes) {
                return saved.map(Opened::Report);
            }
            self.introduce(options);
            grow_memory_for(&bytes);
            planlens_core::check_plans(bytes, options).map(Opened::Plans)
        });
        opened.map_err(|error| InputError { source: self.name.clone(), error })
    }
}

/// WebAssembly's memory is slow to grow in many small steps, so it is claimed at once and given back.
fn grow_memory_for(plan: &[u8]) {
    if cfg!(target_os = "wasi") {
        let mut room = Vec::<u8>::new();
        // The estimate errs high, so the analysis may fit even when this does not.
        let _ = room.try_reserve_exact(planlens_core::read::footprint(plan));
        std::hint::black_box(room);
    }
}

pub fn is_stdio(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn describe(failure: &InputError) -> String {
    format!("{}: {}", failure.source, failure.error)
}

pub fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let file = File::open(path).map_err(unreadable)?;
    let metadata = file.metadata().map_err(unreadable)?;
    if metadata.is_dir() {
        return Err(Error::new(ErrorCode::Unreadable, "it is a folder, and a file is needed"));
    }
    read_within_limit(file, metadata.len())
}

fn read_stdin() -> Result<Vec<u8>, Error> {
    if io::stdin().is_terminal() {
        let message = "no plan was given; name a file, or pipe in `terraform show -json PLAN`";
        return Err(Error::new(ErrorCode::Empty, message));
    }
    read_within_limit(io::stdin().lock(), 0)
}

fn read_within_limit(reader: impl Read, known_size: u64) -> Result<Vec<u8>, Error> {
    let limit = MAX_INPUT_BYTES as u64;
    let too_large = || {
        let message = format!("it is larger than the limit of {} MiB", limit >> 20);
        Error::new(ErrorCode::TooLarge, message)
    };
    if known_size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(known_size as usize).map_err(|error| unreadable(error.into()))?;
    let mut reader = reader.take(limit);
    reader.read_to_end(&mut bytes).map_err(unreadable)?;
    match reader.limit() == 0 && reader.into_inner().read(&mut [0]).map_err(unreadable)? > 0 {
        true => Err(too_large()),
        false => Ok(bytes),
    }
}

pub fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::OutOfMemory => {
            Error::new(ErrorCode::TooLarge, "there is not enough memory to read it")
        }
        _ => Error::new(ErrorCode::Unreadable, format!("it cannot be read: {error}")),
    }
}
